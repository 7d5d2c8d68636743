"""`match`: take, again and again, the document with most of what the selection still lacks."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from genrespark.selection.fingerprints import token_fingerprints
from genrespark.selection.matching.wants import Wants
from genrespark.selection.measures.base import Measure
from genrespark.text.batch import Tokens


class Match(Measure[Tokens]):
    """`score` judges documents one by one, to narrow a pool down for the greedy order."""

    def __init__(self, targets: Sequence[Tokens], pool: Tokens, seed: int) -> None:
        self.seed = seed
        self.wants = [Wants(target, pool) for target in targets]

    def score(self, documents: Tokens) -> NDArray[np.float64]:
        return np.column_stack([wants.promise(documents) for wants in self.wants])

    def score_whole(self, pool: Tokens) -> NDArray[np.float64]:
        ties = token_fingerprints(pool, self.seed)
        return np.column_stack(
            [wants.greedy_scores(wants.offers(pool), ties) for wants in self.wants]
        )
