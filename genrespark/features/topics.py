"""Latent Dirichlet allocation by variational inference (Blei, Ng and Jordan).

Fitting and inference share one compiled step, which is what lets a whole pool be scored.
"""

from collections.abc import Sequence

import numba
import numpy as np
from numpy.typing import NDArray

from genrespark.errors import GenresparkError
from genrespark.features.sequences import Sequences, Vocabulary, joined
from genrespark.text.batch import Tokens
from genrespark.text.word_types import MIXED

TOPICS = 100
STOP_WORDS = 100
"""So many of the commonest words are left out, whatever the language."""
MAX_VOCABULARY = 10_000
PASSES = 15
_MAX_STEPS, _SETTLED = 50, 1e-3


def _content_words(samples: Sequence[Tokens]) -> Vocabulary:
    words = [sample.types.table[["lower", "shape"]][sample.ids] for sample in samples]
    alphabetic = np.concatenate([part["lower"][part["shape"] <= MIXED] for part in words])
    hashes, counts = np.unique(alphabetic, return_counts=True)
    commonest = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts > 1)]
    if len(commonest) == 0:
        raise GenresparkError(
            "No word occurs twice, so there are no topics to learn. Give more text."
        )
    return Vocabulary(hashes[commonest[min(STOP_WORDS, len(commonest) // 10) :][:MAX_VOCABULARY]])


class TopicModel:
    """Topics of the lower-cased words of `samples`, with both priors at 1 / `topics`."""

    def __init__(self, samples: Sequence[Tokens], *, topics: int = TOPICS, seed: int = 0) -> None:
        self.vocabulary = _content_words(samples)
        text = joined(map(self.vocabulary.encode, samples))
        random = np.random.default_rng(seed)
        self.counts = random.gamma(100, 0.01, (len(self.vocabulary), topics))
        """How often each word came from each topic, plus the prior. Row 0 is unused."""
        # Topics that start from a document each part in a few passes; noise alone takes dozens.
        starts = text.take(random.integers(len(text.offsets) - 1, size=topics))
        np.add.at(
            self.counts, (starts.symbols, np.repeat(range(topics), np.diff(starts.offsets))), 1
        )
        for _ in range(PASSES):
            self._weights = _word_weights(self.counts)
            self.counts = np.full_like(self.counts, 1 / topics)
            _infer(*text, self._weights, self.counts)
        self._weights = _word_weights(self.counts)

    def distributions(self, documents: Tokens, *, merged: bool = False) -> NDArray[np.float64]:
        """Each document's shares of the topics, or one row for them all if `merged`.

        A document with no word of the vocabulary has NaN.
        """
        symbols, offsets = self.vocabulary.encode(documents)
        text = Sequences(symbols, offsets[[0, -1]] if merged else offsets)
        return _infer(*text, self._weights, np.empty((0, 0)))


_compiled = numba.njit(
    cache=True, nogil=True, error_model="numpy", fastmath={"reassoc", "contract"}
)


@_compiled
def _exp_digamma(x: float) -> float:
    """By the recurrence up to 2 and above, and the asymptotic series from there."""
    y = x + 1.5
    return (y + 1 / (24 * y) - 37 / (5760 * y * y * y)) * np.exp(-1 / x - 1 / (x + 1))


@_compiled
def _word_weights(counts: NDArray[np.float64]) -> NDArray[np.float32]:
    """exp E[log p(word | topic)], scaled to sum to 1 for each word so that 32 bits hold it."""
    weights = np.zeros(counts.shape, np.float32)
    totals = np.array([_exp_digamma(total) for total in counts[1:].sum(axis=0)])
    for word in range(1, len(counts)):
        row = np.array([_exp_digamma(count) for count in counts[word]]) / totals
        # The floor keeps products out of the denormal range, where arithmetic is slow.
        weights[word] = np.maximum(row / row.sum(), 1e-15)
    return weights


@_compiled
def _infer(
    symbols: NDArray[np.int32],
    offsets: NDArray[np.int64],
    weights: NDArray[np.float32],
    word_counts: NDArray[np.float64],
) -> NDArray[np.float64]:
    """Topic shares per document. Adds the words' expected topics to `word_counts`, if any."""
    topics = weights.shape[1]
    shares = np.full((len(offsets) - 1, topics), np.nan)
    seen, words = np.zeros(len(weights), np.float32), np.empty(len(weights), np.int32)
    mixture, pull = np.empty(topics, np.float32), np.empty(topics, np.float32)
    scales = np.empty(len(weights), np.float32)
    for document in range(len(shares)):
        distinct = length = 0
        for word in symbols[offsets[document] : offsets[document + 1]]:
            if word:
                words[distinct] = word
                distinct += seen[word] == 0
                seen[word] += 1
                length += 1
        if length == 0:
            continue

        counts = np.ones(topics)
        for _ in range(_MAX_STEPS):
            for topic in range(topics):
                mixture[topic], pull[topic] = max(_exp_digamma(counts[topic]), 1e-15), 0
            for word in words[:distinct]:
                total = np.float32(0)
                for topic in range(topics):
                    total += mixture[topic] * weights[word, topic]
                scales[word] = scale = seen[word] / total
                for topic in range(topics):
                    pull[topic] += scale * weights[word, topic]
            moved = 0.0
            for topic in range(topics):
                count = 1 / topics + mixture[topic] * pull[topic]
                moved += abs(count - counts[topic])
                counts[topic] = count
            if moved < _SETTLED * length:
                break

        shares[document] = counts / counts.sum()
        for word in words[:distinct]:
            seen[word] = 0
            for topic in range(word_counts.shape[1]):
                word_counts[word, topic] += scales[word] * mixture[topic] * weights[word, topic]
    return shares
