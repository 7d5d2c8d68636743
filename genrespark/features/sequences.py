"""Documents as sequences of numbers, and the vocabularies that number their words."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from genrespark.kernels import kernel
from genrespark.text.batch import Tokens
from genrespark.text.word_types import WordTypes


class Sequences(NamedTuple):
    """Documents as numbers: document `d` is `symbols[offsets[d]:offsets[d + 1]]`."""

    symbols: NDArray[np.int32]
    offsets: NDArray[np.int64]

    def take(self, documents: NDArray[np.int64]) -> "Sequences":
        lengths = np.diff(self.offsets)[documents]
        offsets = np.r_[0, np.cumsum(lengths)]
        shifts = np.repeat(self.offsets[documents] - offsets[:-1], lengths)
        return Sequences(self.symbols[np.arange(offsets[-1]) + shifts], offsets)

    def means(self, values: NDArray[Any]) -> NDArray[np.float64]:
        """The mean per document of one value per symbol; NaN for an empty document."""
        means = np.empty(len(self.offsets) - 1)
        _means(values, self.offsets, means)
        return means


@kernel
def _means(values: NDArray[Any], offsets: NDArray[np.int64], out: NDArray[np.float64]) -> None:
    for document in range(len(out)):
        total = 0.0
        for at in range(offsets[document], offsets[document + 1]):
            total += values[at]
        out[document] = total / (offsets[document + 1] - offsets[document])


def joined(parts: Iterable[Sequences]) -> Sequences:
    symbols, lengths = [np.empty(0, np.int32)], [np.zeros(1, np.int64)]
    for part in parts:
        symbols.append(part.symbols)
        lengths.append(np.diff(part.offsets))
    return Sequences(np.concatenate(symbols), np.cumsum(np.concatenate(lengths)))


class Vocabulary:
    """Lower-cased words, numbered from 1. Every other word is 0."""

    def __init__(self, hashes: NDArray[np.uint64]) -> None:
        # No word's hash is 0, so that place stands for the unknown word.
        self.hashes = np.union1d(hashes, np.zeros(1, np.uint64))

    @classmethod
    def of(cls, sample: Tokens, *, min_count: int = 1) -> "Vocabulary":
        return cls.of_hashes(sample.types.table["lower"][sample.ids], min_count)

    @classmethod
    def of_hashes(cls, tokens: NDArray[np.uint64], min_count: int) -> "Vocabulary":
        hashes, counts = np.unique(tokens, return_counts=True)
        return cls(hashes[counts >= min_count])

    def __len__(self) -> int:
        return len(self.hashes)

    def encode(self, tokens: Tokens) -> Sequences:
        return Sequences(tokens.types.column(self._numbers).take(tokens.ids), tokens.offsets)

    def _numbers(self, types: WordTypes, first: int) -> NDArray[np.int32]:
        wanted = types.table["lower"][first:]
        places = np.searchsorted(self.hashes, wanted) % len(self)
        return np.where(self.hashes[places] == wanted, places, 0).astype(np.int32)
