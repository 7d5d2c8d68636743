"""`random`: the baseline."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from genrespark.selection.measures.base import Measure
from genrespark.text.batch import Tokens


class Random(Measure[Tokens]):
    """Every document ties, which leaves the order to the seeded fingerprints."""

    needs_pool = False

    def __init__(self, targets: Sequence[Tokens], pool: Tokens, seed: int) -> None:
        self.targets = len(targets)

    def score(self, documents: Tokens) -> NDArray[np.float64]:
        return np.zeros((len(documents), self.targets))
