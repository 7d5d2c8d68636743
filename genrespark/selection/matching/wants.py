"""The n-grams that a target wants, and how many of them a document has."""

import numpy as np
from numpy.typing import NDArray

from genrespark.features.sequences import Sequences, Vocabulary
from genrespark.kernels import kernel
from genrespark.selection.matching.greedy import (
    COUNT_BITS,
    MAX_COUNT,
    Offers,
    pick_all,
)
from genrespark.selection.matching.prose import ProseTest, Reading
from genrespark.selection.matching.shingles import repeats, shingles
from genrespark.selection.ngrams import NgramIndex
from genrespark.text.batch import Tokens
from genrespark.text.word_types import MIXED, WordTypes

ORDER_WEIGHTS = (2, 1, 0.5)
"""The worth of words, pairs and triples."""
SEED_TOKENS = 100_000
"""A selection starts as if it held so many tokens of average pool text."""
LENGTH_PADDING = 20
"""Added to each document's tokens, so that one lucky phrase does not make a short one the best."""
_TYPICAL_TOKENS, _TYPICAL_LIKENESS = 2_000_000, 0.3
_FREE_OVERLAP = 0.1


class Wants:
    """One target's words, pairs and triples of words, each with a worth."""

    def __init__(self, target: Tokens, pool: Tokens) -> None:
        self.vocabulary = Vocabulary.of(target)
        text = self.vocabulary.encode(target)
        self.index = index = NgramIndex(text, size=len(self.vocabulary), order=len(ORDER_WEIGHTS))
        self.prose = ProseTest(self._read(target), index)
        runs = shingles(target).symbols
        self.overlap = _FREE_OVERLAP + 1 - (len(np.unique(runs)) + 1) / (len(runs) + 1)

        # As in Kneser-Ney smoothing, variety of contexts predicts new text better than frequency.
        contexts = np.bincount(index.suffixes[index.suffixes >= 0], minlength=len(index))
        documents = np.bincount(self.offers(target).ngrams.symbols >> COUNT_BITS, None, len(index))
        weights = np.repeat(ORDER_WEIGHTS, np.diff(index.bounds))
        self.worth = (weights * np.where(contexts > 0, contexts, documents)).astype(np.float32)

        found = index.find(self.vocabulary.encode(pool))
        pool_rates = np.bincount(found[found >= 0], minlength=len(index)) / max(len(found), 1)
        self.stock = (1 + SEED_TOKENS * pool_rates).astype(np.float32)
        own_rates = index.counts / len(text.symbols)
        typical_rates = pool_rates + _TYPICAL_LIKENESS * (own_rates - pool_rates)
        self._typical_gains = (self.worth / (1 + _TYPICAL_TOKENS * typical_rates)).astype("f4")

    def promise(self, documents: Tokens) -> NDArray[np.float64]:
        """Each document's gain per token for a typical selection; negative if it is not prose."""
        _, nodes, repeated, _ = reading = self._read(documents)
        gains = np.empty(len(documents))
        _sum_gains(nodes, repeated, documents.offsets, self._typical_gains, gains)
        gains /= _costs(documents)
        return np.where(self.prose.passes(reading), gains, -1 / (1 + gains))

    def offers(self, documents: Tokens) -> Offers:
        _, nodes, repeated, _ = reading = self._read(documents)
        entries, bounds = np.empty(nodes.size, np.int32), np.zeros(len(documents) + 1, np.int64)
        places = np.full(len(self.index), -1)
        _count(nodes, repeated, documents.offsets, places, entries, bounds)
        ngrams = Sequences(entries[: bounds[-1]].copy(), bounds)
        return Offers(ngrams, shingles(documents), _costs(documents), self.prose.passes(reading))

    def greedy_scores(
        self, offers: Offers, fingerprints: NDArray[np.uint64], exact_share: float = 1
    ) -> NDArray[np.float64]:
        """Each document's gain per token at its turn; negative for near-copies and lists.

        `fingerprints` break ties. The order is exact for the first `exact_share` of the text.
        """
        wants, turns = np.column_stack([self.worth, self.stock]), np.argsort(fingerprints)
        return pick_all(offers, turns, wants, self.overlap, exact_share * offers.costs.sum())

    def _read(self, documents: Tokens) -> Reading:
        text = self.vocabulary.encode(documents)
        alphabetic = documents.types.column(_is_alphabetic).take(documents.ids)
        return Reading(text, self.index.find(text), repeats(documents), alphabetic)


def _is_alphabetic(types: WordTypes, first: int) -> NDArray[np.bool_]:
    return types.table["shape"][first:] <= MIXED


def _costs(documents: Tokens) -> NDArray[np.float64]:
    return np.diff(documents.offsets) + float(LENGTH_PADDING)


@kernel
def _sum_gains(
    nodes: NDArray[np.int32],
    repeated: NDArray[np.bool_],
    offsets: NDArray[np.int64],
    gains: NDArray[np.float32],
    out: NDArray[np.float64],
) -> None:
    for document in range(len(out)):
        total = 0.0
        for at in range(offsets[document], offsets[document + 1]):
            if not repeated[at]:
                for length in range(len(ORDER_WEIGHTS)):
                    total += gains[max(nodes[at, length], 0)]  # node 0, any other word, gains 0
        out[document] = total


@kernel
def _count(
    nodes: NDArray[np.int32],
    repeated: NDArray[np.bool_],
    offsets: NDArray[np.int64],
    places: NDArray[np.int64],
    entries: NDArray[np.int32],
    bounds: NDArray[np.int64],
) -> None:
    used = 0
    for document in range(len(offsets) - 1):
        for at in range(offsets[document], offsets[document + 1]):
            for node in nodes[at]:
                if node <= 0 or repeated[at]:
                    break
                if places[node] < bounds[document]:
                    places[node], entries[used] = used, node << COUNT_BITS
                    used += 1
                entries[places[node]] += entries[places[node]] & MAX_COUNT < MAX_COUNT
        bounds[document + 1] = used
