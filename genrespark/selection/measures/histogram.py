"""`histogram`: distance in the space of Feldman et al.'s classifier."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from genrespark.features.histogram import WINDOW, window_statistics
from genrespark.features.symbols import Symbols
from genrespark.model.projection import Projection
from genrespark.selection.measures.base import Measure
from genrespark.selection.measures.distance import judged
from genrespark.text.batch import Tagged


class Histogram(Measure[Tagged]):
    """Minus the Euclidean distance to a target's mean, in the leading principal components."""

    needs_tags = True

    def __init__(self, targets: Sequence[Tagged], pool: Tagged, seed: int) -> None:
        self.symbols = Symbols.for_tagset(pool.tagset)
        own = [judged(self._statistics(target), "target") for target in targets]
        self.projection = Projection.fit(np.vstack([judged(self._statistics(pool), "pool"), *own]))
        self.centres = self.projection.transform(np.array([rows.mean(axis=0) for rows in own]))

    def score(self, documents: Tagged) -> NDArray[np.float64]:
        points = self.projection.transform(self._statistics(documents))
        return -np.linalg.norm(points[:, None] - self.centres, axis=2)

    def _statistics(self, documents: Tagged) -> NDArray[np.float64]:
        size = len(self.symbols.names)
        statistics = window_statistics(self.symbols.of(documents), documents.offsets, size=size)
        statistics[np.diff(documents.offsets) < WINDOW] = np.nan
        return statistics
