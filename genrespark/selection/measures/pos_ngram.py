"""`pos-ngram`: perplexity under a model of the target's tags (Rehbein and Bildhauer's Exp01)."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from genrespark.selection.kneser_ney import KneserNey
from genrespark.selection.measures.base import Measure
from genrespark.selection.ngrams import Sequences
from genrespark.text.batch import Tagged

ORDER = 3


def _tags(documents: Tagged) -> Sequences:
    return Sequences(documents.tags.astype(np.int32), documents.offsets)


class PosNgram(Measure[Tagged]):
    """Minus the perplexity of a document's tags."""

    needs_tags = True
    needs_pool = False

    def __init__(self, targets: Sequence[Tagged], pool: Tagged, seed: int) -> None:
        self.models = [
            KneserNey(_tags(target), size=len(target.tagset), order=ORDER) for target in targets
        ]

    def score(self, documents: Tagged) -> NDArray[np.float64]:
        tags = _tags(documents)
        means = np.column_stack([model.mean_log_probabilities(tags) for model in self.models])
        return -np.exp(-means)
