"""The interface of every similarity measure."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import ClassVar, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from genrespark.text.batch import Tokens

Documents = TypeVar("Documents", bound=Tokens)


class Measure(ABC, Generic[Documents]):
    """How much each document resembles each target.

    A measure is fitted by its constructor and then pickled to the executors, so it keeps arrays
    only, and never the documents it was fitted on.
    """

    needs_tags: ClassVar[bool] = False
    """Whether its documents must be `Tagged`, all with one tagset."""
    needs_pool: ClassVar[bool] = True
    """Whether it looks at `pool`. If not, that may be empty."""

    @abstractmethod
    def __init__(self, targets: Sequence[Documents], pool: Documents, seed: int) -> None:
        """Fit to one sample per target. `pool` is the pool, or a random sample of it."""

    @abstractmethod
    def score(self, documents: Documents) -> NDArray[np.float64]:
        """Shape (documents, targets): higher is more alike, and NaN is too short to judge.

        A document's score does not depend on the others in its batch.
        """

    def score_whole(self, pool: Documents) -> NDArray[np.float64]:
        """`score` for a whole pool at once, which lets a measure weigh documents against others."""
        return self.score(pool)
