"""Up to 64 yes-or-no properties of each token, as the bits of one integer, and their counts."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from genrespark.kernels import kernel, lowest_bit
from genrespark.text.batch import Tokens
from genrespark.text.hashing import hash_words
from genrespark.text.word_types import WordTypes


class WordLists:
    """Bit `b` is set for the words in `lists[b]`, a space-separated string, in any letter case."""

    def __init__(self, lists: Sequence[str]) -> None:
        self.lists = lists

    def flags(self, tokens: Tokens) -> NDArray[np.uint64]:
        return tokens.types.column(self.describe)[tokens.ids]

    def describe(self, types: WordTypes, first: int) -> NDArray[np.uint64]:
        words = types.table["lower"][first:]
        flags = np.zeros(len(words), np.uint64)
        for bit, listed in enumerate(self.lists):
            flags[np.isin(words, hash_words(listed.split()))] |= np.uint64(1 << bit)
        return flags


def rates(flags: NDArray[np.uint64], offsets: NDArray[np.int64], bits: int) -> NDArray[np.float64]:
    """How often each bit is set per 1,000 tokens: shape (documents, bits); NaN for an empty one."""
    out = np.zeros((len(offsets) - 1, bits))
    _rates(flags, offsets, out)
    return out


@kernel
def _rates(flags: NDArray[np.uint64], offsets: NDArray[np.int64], out: NDArray[np.float64]) -> None:
    for document in range(len(out)):
        for at in range(offsets[document], offsets[document + 1]):
            left = flags[at]
            while left:
                out[document, lowest_bit(left)] += 1000
                left &= left - np.uint64(1)
        for bit in range(out.shape[1]):
            out[document, bit] /= offsets[document + 1] - offsets[document]
