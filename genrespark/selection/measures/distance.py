"""Measures that compare a document's feature vector with the mean vector of a target."""

from abc import abstractmethod
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from genrespark.errors import GenresparkError
from genrespark.selection.measures.base import Documents, Measure


def judged(vectors: NDArray[np.float64], what: str) -> NDArray[np.float64]:
    """The rows of the documents that were long enough to have features."""
    vectors = vectors[np.isfinite(vectors).all(axis=1)]
    if len(vectors) == 0:
        raise GenresparkError(
            f"Every document of the {what} is too short for this method. Try --method match."
        )
    return vectors


def manhattan(vectors: NDArray[np.float64], centres: NDArray[np.float64]) -> NDArray[np.float64]:
    """The distance from each vector to each centre: shape (vectors, centres)."""
    return np.column_stack([np.abs(vectors - centre).sum(axis=1) for centre in centres])


class Nearest(Measure[Documents]):
    """Minus the Manhattan distance, with each feature in units of its deviation in the pool."""

    def __init__(self, targets: Sequence[Documents], pool: Documents, seed: int) -> None:
        deviations = judged(self.features(pool), "pool").std(axis=0)
        self.units = np.where(deviations > 1e-9, deviations, np.inf)
        means = [judged(self.features(target), "target").mean(axis=0) for target in targets]
        self.centres = np.array(means) / self.units

    @abstractmethod
    def features(self, documents: Documents) -> NDArray[np.float64]:
        """Shape (documents, features); NaN where a document is too short."""

    def score(self, documents: Documents) -> NDArray[np.float64]:
        return -manhattan(self.features(documents) / self.units, self.centres)
