"""Whether a text is in the language of the training data, and is running text at all."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from genrespark.kernels import kernel
from genrespark.text.batch import Tokens
from genrespark.text.hashing import HashIndex
from genrespark.text.word_types import MIXED, WordTypes

SAMPLE = 256
"""Tokens looked at in each document, evenly spaced."""
LIST_SIZES = (2000, 50)
"""Other languages and code lack the common words; lists of links lack the very commonest."""

_OF_MEDIAN = (0.45, 0.2)
_REJECTED_AT_MOST = 0.02
_NOT_A_WORD = 1


@kernel
def _sample(
    ids: NDArray[np.uint32], spans: NDArray[np.int64], values: NDArray, out: NDArray
) -> None:
    for document in range(len(spans)):
        own = ids[spans[document, 0] : spans[document, 1]]
        for at in range(min(len(own), SAMPLE)):
            out[document, at] = values[own[np.uint64(at * max(len(own), SAMPLE) // SAMPLE)]]


def _sampled(batch: Tokens, spans: NDArray[np.int64], values: NDArray) -> NDArray:
    """(documents, `SAMPLE`) of a value per word type, with 0 past the end of a short document."""
    out = np.zeros((len(spans), SAMPLE), values.dtype)
    _sample(batch.ids.view(np.uint32), spans, values, out)
    return out


def _word_hashes(types: WordTypes, first: int) -> NDArray[np.uint64]:
    table = types.table[first:]
    return np.where((table["shape"] <= MIXED) & (table["length"] > 1), table["lower"], _NOT_A_WORD)


def sample_words(batch: Tokens, spans: NDArray[np.int64]) -> NDArray[np.uint64]:
    """What `Familiarity.fit` learns from."""
    return _sampled(batch, spans, batch.types.column(_word_hashes))


@dataclass(frozen=True, eq=False)
class Familiarity:
    """A text is familiar if enough of its tokens are among the commonest training words."""

    words: NDArray[np.uint64]
    """Hashes, commonest first."""
    least_shares: NDArray[np.float64]
    """One for each of `LIST_SIZES`."""

    @classmethod
    def fit(cls, samples: NDArray[np.uint64]) -> "Familiarity":
        ordered = np.sort(samples, axis=1)
        first = np.diff(ordered, axis=1, prepend=np.uint64(0)) != 0
        words, documents = np.unique(ordered[first & (ordered != _NOT_A_WORD)], return_counts=True)
        # A word in few documents would make those look more familiar than unseen ones can.
        size = min(LIST_SIZES[0], np.count_nonzero(documents > 3))
        listed = cls(words[np.argsort(-documents, kind="stable")[:size]], np.zeros(2))
        shares = listed.shares(listed.levels(samples))
        usual = np.median(shares, axis=0) * _OF_MEDIAN
        return cls(listed.words, np.minimum(usual, np.quantile(shares, _REJECTED_AT_MOST, axis=0)))

    @cached_property
    def _index(self) -> HashIndex:
        return HashIndex(self.words)

    def levels(self, hashes: NDArray[np.uint64]) -> NDArray[np.uint8]:
        """0 for no token, 1 for an unlisted one, and 1 more for each list that has it."""
        rank = self._index.find(hashes.ravel()).reshape(hashes.shape)
        return (hashes != 0).astype(np.uint8) + (rank >= 0) + ((rank >= 0) & (rank < LIST_SIZES[1]))

    def sample_levels(self, batch: Tokens, spans: NDArray[np.int64]) -> NDArray[np.uint8]:
        """`levels(sample_words(...))`, with each word looked up only once."""
        return _sampled(batch, spans, batch.types.column(self._describe))

    def _describe(self, types: WordTypes, first: int) -> NDArray[np.uint8]:
        return self.levels(_word_hashes(types, first))

    @staticmethod
    def shares(levels: NDArray[np.uint8]) -> NDArray[np.float64]:
        """(documents, lists). One token's benefit of the doubt keeps short texts from chance."""
        tokens, *listed = (np.add.reduce(levels > level, axis=1, dtype="u2") for level in range(3))
        return (np.column_stack(listed) + 1) / (tokens[:, None] + 1)

    def accepts(self, levels: NDArray[np.uint8]) -> NDArray[np.bool_]:
        return np.logical_and.reduce(self.shares(levels) >= self.least_shares, axis=1)
