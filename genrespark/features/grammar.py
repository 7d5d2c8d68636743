"""40 rates of grammatical features per 1,000 tokens, after Biber and COReX."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from genrespark.errors import GenresparkError
from genrespark.features.flags import WordLists, rates
from genrespark.features.grammar_rules import RULES, Rule
from genrespark.kernels import kernel
from genrespark.text.batch import Tagged

NAMES = tuple(RULES)


def _bits(conditions: Sequence[bool]) -> np.uint64:
    return np.uint64(sum(1 << bit for bit, holds in enumerate(conditions) if holds))


class _Language:
    def __init__(self, rules: Sequence[Rule], *, before: int, after: int) -> None:
        """`before` and `after` say how far from a token a `near` word may stand."""
        self.rules, self.before, self.after = rules, before, after
        self.words = WordLists([rule.words for rule in rules])
        self.neighbours = WordLists([rule.near for rule in rules])

    def flags(self, documents: Tagged) -> NDArray[np.uint64]:
        by_tag = np.array(
            [
                _bits([not rule.tags or tag in rule.tags.split() for rule in self.rules])
                for tag in documents.tagset
            ]
        )
        flags = self.words.flags(documents) | _bits([not rule.words for rule in self.rules])
        flags &= by_tag[documents.tags]
        pending = _bits([bool(rule.near) for rule in self.rules])
        offered = self.neighbours.flags(documents)
        _require_neighbours(flags, pending, offered, documents.sentences, self.before, self.after)
        return flags


_ENGLISH = _Language([english for english, _ in RULES.values()], before=3, after=0)
_GERMAN = _Language([german for _, german in RULES.values()], before=15, after=2)


def grammar_features(documents: Tagged) -> NDArray[np.float64]:
    """Shape (documents, 40), as in `NAMES`; NaN for an empty document."""
    if "VVFIN" in documents.tagset:
        language = _GERMAN
    elif {"VBD", "VBZ", "VBP"} & set(documents.tagset):
        language = _ENGLISH
    else:
        raise GenresparkError(
            "The grammar features are defined for Penn and STTS tags, and the tagger has neither "
            f"({' '.join(documents.tagset[:8])} ...). The method pos-ngram takes any tags."
        )
    return rates(language.flags(documents), documents.offsets, len(NAMES))


@kernel
def _require_neighbours(
    flags: NDArray[np.uint64],
    pending: np.uint64,
    offered: NDArray[np.uint64],
    sentences: NDArray[np.int64],
    before: int,
    after: int,
) -> None:
    """Clear the `pending` bits of `flags` that no other token within reach has in `offered`."""
    for sentence in range(len(sentences) - 1):
        start, stop = sentences[sentence], sentences[sentence + 1]
        for at in range(start, stop):
            if flags[at] & pending:
                kept = ~pending
                for other in range(max(start, at - before), min(stop, at + after + 1)):
                    if other != at:
                        kept |= offered[other]
                flags[at] &= kept
