"""`histogram`: distance in the space of Feldman et al.'s classifier."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from genrespark.features.histogram import WINDOW, window_statistics
from genrespark.features.symbols import Symbols
from genrespark.selection.measures.distance import Nearest, judged
from genrespark.text.batch import Tagged

SMALLEST_VARIANCE = 0.01
"""Of a principal component that is kept, as a share of the largest."""


class Histogram(Nearest[Tagged]):
    """Minus the Euclidean distance in the leading components of the pool's window statistics."""

    needs_tags = True

    def __init__(self, targets: Sequence[Tagged], pool: Tagged, seed: int) -> None:
        self.symbols = Symbols.for_tagset(pool.tagset)
        super().__init__(targets, pool, seed)
        standardised = judged(self.features(pool), "pool") / self.units
        variances, axes = np.linalg.eigh(np.cov(standardised, rowvar=False, bias=True))
        self.axes = axes[:, variances >= SMALLEST_VARIANCE * variances.max()]

    def features(self, documents: Tagged) -> NDArray[np.float64]:
        size = len(self.symbols.names)
        statistics = window_statistics(self.symbols.of(documents), documents.offsets, size=size)
        statistics[np.diff(documents.offsets) < WINDOW] = np.nan
        return statistics

    def score(self, documents: Tagged) -> NDArray[np.float64]:
        offsets = (self.features(documents) / self.units)[:, None] - self.centres
        # einsum, unlike a matrix product, rounds a row the same way in any batch.
        return -np.linalg.norm(np.einsum("dtf,fc->dtc", offsets, self.axes), axis=2)
