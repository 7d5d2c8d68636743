"""`topics`: distance between LDA topic distributions (Rehbein and Bildhauer's Exp03)."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from genrespark.features.topics import TopicModel
from genrespark.selection.measures.base import Measure
from genrespark.selection.measures.distance import judged, manhattan
from genrespark.text.batch import Tokens


class Topics(Measure[Tokens]):
    """Topics are learned from the pool and the targets. A target is one merged document."""

    def __init__(self, targets: Sequence[Tokens], pool: Tokens, seed: int) -> None:
        self.model = TopicModel([pool, *targets], seed=seed)
        merged = [self.model.distributions(target, merged=True) for target in targets]
        self.centres = np.concatenate([judged(centre, "target") for centre in merged])

    def score(self, documents: Tokens) -> NDArray[np.float64]:
        return -manhattan(self.model.distributions(documents), self.centres)
