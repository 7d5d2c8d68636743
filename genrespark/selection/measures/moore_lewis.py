"""`moore-lewis`: cross-entropy under a model of the pool, less that under one of the target."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from genrespark.features.sequences import Vocabulary
from genrespark.selection.kneser_ney import KneserNey
from genrespark.selection.measures.base import Measure
from genrespark.text.batch import Tokens

ORDER = 3


class _Contrast:
    """Two models on the target's vocabulary, trained on as much text as each other."""

    def __init__(self, target: Tokens, pool: Tokens, seed: int) -> None:
        self.vocabulary = Vocabulary.of(target, min_count=2)
        shuffled = np.random.default_rng(seed).permutation(len(pool))
        enough = np.searchsorted(np.cumsum(np.diff(pool.offsets)[shuffled]), len(target.ids)) + 1
        general = self.vocabulary.encode(pool).take(shuffled[:enough])
        size = len(self.vocabulary)
        self.inside = KneserNey(self.vocabulary.encode(target), size=size, order=ORDER)
        self.outside = KneserNey(general, size=size, order=ORDER)

    def score(self, documents: Tokens) -> NDArray[np.float64]:
        text = self.vocabulary.encode(documents)
        return self.inside.mean_log_probabilities(text) - self.outside.mean_log_probabilities(text)


class MooreLewis(Measure[Tokens]):
    def __init__(self, targets: Sequence[Tokens], pool: Tokens, seed: int) -> None:
        self.contrasts = [_Contrast(target, pool, seed) for target in targets]

    def score(self, documents: Tokens) -> NDArray[np.float64]:
        return np.column_stack([contrast.score(documents) for contrast in self.contrasts])
