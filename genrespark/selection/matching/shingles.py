"""Runs of words, by which text is seen to repeat itself or to copy other text."""

import numpy as np
from numpy.typing import NDArray

from genrespark.features.sequences import Sequences
from genrespark.kernels import kernel
from genrespark.text.batch import Tokens
from genrespark.text.hashing import mix
from genrespark.text.word_types import WordTypes

# A hash that is shifted by 64 / n bits for each word forgets all but the last n.
_FOUR_WORDS, _SIX_WORDS = np.uint64(16), np.uint64(11)
_SAMPLED_BITS = 3


def _lower(types: WordTypes, first: int) -> NDArray[np.uint64]:
    """A copy that takes less of the cache than the table's rows."""
    return types.table["lower"][first:].copy()


def repeats(tokens: Tokens) -> NDArray[np.bool_]:
    """Whether each token ends a run of four that occurred not long before in its document."""
    out = np.empty(len(tokens.ids), np.bool_)
    words = tokens.types.column(_lower)
    _repeats(tokens.ids, words, tokens.offsets, np.zeros(1 << 14, np.uint64), out)
    return out


def shingles(tokens: Tokens) -> Sequences:
    """Hashes of one in eight of each document's runs of six tokens, sampled by content."""
    hashes, offsets = np.empty(len(tokens.ids), np.int32), np.zeros(len(tokens) + 1, np.int64)
    words = tokens.types.column(_lower)
    _shingles(tokens.ids, words, tokens.offsets, hashes, offsets)
    return Sequences(hashes[: offsets[-1]].copy(), offsets)


@kernel
def _repeats(
    ids: NDArray[np.int32],
    words: NDArray[np.uint64],
    offsets: NDArray[np.int64],
    recent: NDArray[np.uint64],
    out: NDArray[np.bool_],
) -> None:
    for document in range(len(offsets) - 1):
        run = np.uint64(0)
        for at in range(offsets[document], offsets[document + 1]):
            run = run << _FOUR_WORDS ^ words[ids[at]]
            key = mix(run, 0)
            slot = key % np.uint64(1 << 14)
            out[at] = recent[slot] == key + np.uint64(document)
            recent[slot] = key + np.uint64(document)


@kernel
def _shingles(
    ids: NDArray[np.int32],
    words: NDArray[np.uint64],
    offsets: NDArray[np.int64],
    hashes: NDArray[np.int32],
    bounds: NDArray[np.int64],
) -> None:
    count = 0
    for document in range(len(offsets) - 1):
        run = np.uint64(0)
        for at in range(offsets[document], offsets[document + 1]):
            run = run << _SIX_WORDS ^ words[ids[at]]
            key = mix(run, 0)
            hashes[count] = np.int32(key)
            count += at - offsets[document] >= 5 and key >> np.uint64(64 - _SAMPLED_BITS) == 0
        bounds[document + 1] = count
