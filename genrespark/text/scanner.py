"""The tokeniser's inner loops: cut text at white space, and look each run up before ruling on it.

Most runs ("the", "dog,", "don't") have been seen before. A cache keyed by a run's bytes holds its
token ids, so the rules run only for a few runs in a hundred.
"""

import numpy as np
from numpy.typing import NDArray

from genrespark.kernels import (
    inline,
    kernel,
    load_word,
    lowest_bit,
    prefetch,
    space_bits,
    store_word,
)
from genrespark.text.characters import SPACE, decode_word, kind_of, next_point
from genrespark.text.rules import is_address, sentence_state, token_end
from genrespark.text.word_types import Storage, intern

PADDING = 64
"""Bytes that must be readable after the text."""
MAX_SENTENCE_TOKENS = 500
FULL = -1

_CACHE_BITS = 19
_ENDS_SENTENCE = 1 << 31
_ONE, _ALL = np.uint64(1), np.uint64(2**64 - 1)
_LOW_FACTOR, _HIGH_FACTOR = np.uint64(0x9E3779B97F4A7C15), np.uint64(0xD6E8FEB86659FD93)
_KEY_BYTES = 16
# By a run's length: 0xFF, which UTF-8 never uses, over the key's bytes that lie beyond the run.
_BEYOND = np.frombuffer(b"".join(bytes(n) + b"\xff" * (16 - n) for n in range(17)), np.uint64)


def new_cache() -> NDArray[np.uint64]:
    """Entries of four words: the run's 16 bytes, three token ids, and the number of tokens.

    Two share a cache line: a newcomer takes the second, and the first once it is seen again.
    """
    room = np.zeros((8 << _CACHE_BITS) + 8, np.uint64)
    return room[-room.ctypes.data % 64 // 8 :]


@kernel
def _find_runs(data: NDArray[np.uint8], start: int, end: int, edges: NDArray[np.uint32]) -> int:
    """Write where each run without ASCII white space begins and ends; return their number."""
    count, after_space = 0, _ONE
    for block in range(start, end + 1, 64):
        spaces = space_bits(data, block)
        if end - block < 64:
            spaces |= _ALL << np.uint64(end - block)
        changes = spaces ^ (spaces << _ONE | after_space)
        after_space = spaces >> np.uint64(63)
        while changes:
            edges[np.uint64(count)] = block + lowest_bit(changes)
            changes &= changes - _ONE
            count += 1
    return count // 2


@kernel
def _apply_rules(
    data: NDArray[np.uint8],
    at: int,
    end: int,
    storage: Storage,
    points: NDArray[np.uint32],
    ids: NDArray[np.uint32],
    count: int,
) -> tuple[int, int]:
    """Append a run's tokens. Returns the new count or `FULL`, and the words in the run."""
    words = 0
    while at < end:
        size, at, is_word = decode_word(data, at, end, points)
        words += is_word
        address, finished, start = is_address(points, size), False, 0
        while start < size:
            stop = token_end(points, start, size, address)
            word = intern(storage, points, start, stop)
            if word < 0:
                return FULL, 0
            finished, ends = sentence_state(points, start, stop, size, finished)
            ids[count] = word | _ENDS_SENTENCE if ends else word
            count += 1
            start = stop
    return count, words


@inline
def _holds(cache: NDArray[np.uint64], slot: int, low: np.uint64, high: np.uint64) -> bool:
    differs = (load_word(cache, slot) ^ low) | (load_word(cache, slot + 1) ^ high)
    return differs == 0 and load_word(cache, slot + 3) != 0


@inline
def _promoted(cache: NDArray[np.uint64], slot: int, low: np.uint64, high: np.uint64) -> bool:
    if not _holds(cache, slot + 4, low, high):
        return False
    for at in range(slot, slot + 4):
        cache[at], cache[at + 4] = cache[at + 4], cache[at]
    return True


@kernel
def scan(
    data: NDArray[np.uint8],
    bounds: NDArray[np.int64],
    storage: Storage,
    cache: NDArray[np.uint64],
    edges: NDArray[np.uint32],
    keys: NDArray[np.uint64],
    points: NDArray[np.uint32],
    ids: NDArray[np.uint32],
    offsets: NDArray[np.int64],
    words: NDArray[np.int64],
) -> int | np.int64:
    """Fill `ids`, `offsets` and `words`; return the number of tokens, or `FULL`.

    `edges`, `keys` and `points` are scratch space. The top bit of an id marks a sentence's end.
    """
    count = np.int64(0)
    for document in range(len(words)):
        runs = _find_runs(data, bounds[document], bounds[document + 1], edges)
        words[document] = runs
        for first in range(0, runs, len(keys) // 3):
            last = min(runs, first + len(keys) // 3)
            # Working out a stretch of keys first lets the cache misses overlap.
            for run in range(first, last):
                start = np.int64(edges[np.uint64(2 * run)])
                size = min(np.int64(edges[np.uint64(2 * run + 1)]) - start, np.int64(_KEY_BYTES))
                low = load_word(data, start) | load_word(_BEYOND, 2 * size)
                high = load_word(data, start + 8) | load_word(_BEYOND, 2 * size + 1)
                mixed = (low ^ high * _HIGH_FACTOR) * _LOW_FACTOR
                entry = mixed >> np.uint64(64 - _CACHE_BITS) << np.uint64(3)
                prefetch(cache, np.int64(entry))
                store_word(keys, 3 * (run - first), low)
                store_word(keys, 3 * (run - first) + 1, high)
                store_word(keys, 3 * (run - first) + 2, entry)
            for run in range(first, last):
                low = load_word(keys, 3 * (run - first))
                high = load_word(keys, 3 * (run - first) + 1)
                slot = np.int64(load_word(keys, 3 * (run - first) + 2))
                if _holds(cache, slot, low, high) or _promoted(cache, slot, low, high):
                    tail = load_word(cache, slot + 3)
                    store_word(ids, count, load_word(cache, slot + 2))
                    store_word(ids, count + 2, tail)
                    count += np.int64(tail >> np.uint64(32))
                    continue
                start, end, before = np.int64(edges[2 * run]), np.int64(edges[2 * run + 1]), count
                count, found = _apply_rules(data, start, end, storage, points, ids, count)
                if count == FULL:
                    return FULL
                words[document] += found - 1
                whole_key = end - start < _KEY_BYTES and data[end - 1] != 0xFF
                if whole_key and found == 1 and 0 < count - before <= 3:
                    slot += 4 if cache[slot + 3] else 0
                    cache[slot], cache[slot + 1] = low, high
                    cache[slot + 2] = load_word(ids, before)
                    cache[slot + 3] = (count - before) << 32 | ids[before + 2]
        offsets[document + 1] = count
    return count


@kernel
def split_sentences(
    ids: NDArray[np.uint32], offsets: NDArray[np.int64], sentences: NDArray[np.int64]
) -> int:
    """Move the marks of `scan` from `ids` into `sentences`; return the number of sentences."""
    count = start = 0
    for document in range(len(offsets) - 1):
        end = offsets[document + 1]
        for at in range(offsets[document], end):
            word = ids[np.uint64(at)]
            if word >= _ENDS_SENTENCE or at - start == MAX_SENTENCE_TOKENS - 1 or at == end - 1:
                ids[at] = word & ~_ENDS_SENTENCE
                count += 1
                sentences[count] = start = at + 1
    return count


@kernel
def intern_all(
    data: NDArray[np.uint8],
    bounds: NDArray[np.int64],
    storage: Storage,
    points: NDArray[np.uint32],
    ids: NDArray[np.int32],
) -> int:
    """Give each string one id, without splitting it; return their number, or `FULL`."""
    for token in range(len(ids)):
        at, size = bounds[token], 0
        while at < bounds[token + 1]:
            written, at, _ = decode_word(data, at, bounds[token + 1], points[size:])
            size += written
        if size == 0:
            points[0], size = ord("_"), 1
        ids[token] = intern(storage, points, 0, size)
        if ids[token] < 0:
            return FULL
    return len(ids)


@kernel
def count_words(data: NDArray[np.uint8], start: int, end: int) -> int:
    """What `scan` would give as `words`, without the tokens or their memory."""
    words, after_space = 0, True
    while start < end:
        point, start = next_point(data, start, end)
        space = kind_of(point) == SPACE
        words += after_space and not space
        after_space = space
    return words
