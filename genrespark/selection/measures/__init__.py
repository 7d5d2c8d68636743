"""Similarity measures, one a module, by the names that `--method` takes."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from genrespark.selection.measures.base import Measure

METHODS = (
    "match",
    "moore-lewis",
    "pos-ngram",
    "surface",
    "topics",
    "grammar",
    "histogram",
    "random",
)


def measure_named(method: str) -> "type[Measure[Any]]":
    """The class `AB` in the module `a_b` is the method `a-b`."""
    module = import_module(f"{__name__}.{method.replace('-', '_')}")
    return getattr(module, method.title().replace("-", ""))
