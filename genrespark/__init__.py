"""Filter and select language-model training text by genre, on Spark.

Importing the package loads nothing heavy and starts nothing.
"""

import os
from typing import TYPE_CHECKING, Any

from genrespark.errors import GenresparkError

if TYPE_CHECKING:
    from genrespark.api import Model

__version__ = "0.1.0"
__all__ = ["GenresparkError", "Model", "load"]


def load(path: str | os.PathLike[str] | None = None) -> "Model":
    """A model from a file written by `train`, or the packaged model of English web genres."""
    from genrespark.api import Model, open_model

    return Model(open_model(path))


def __getattr__(name: str) -> Any:
    if name == "Model":
        from genrespark.api import Model

        return Model
    raise AttributeError(f"module 'genrespark' has no attribute {name!r}")
