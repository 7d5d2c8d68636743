"""Stable 64-bit hashes of words. Stored models depend on them, so they never change."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from genrespark.kernels import inline, kernel
from genrespark.text.characters import lower_case

_START = np.uint64(0x243F6A8885A308D3)
_ODD = np.uint64(0x9E3779B97F4A7C15)


@inline
def mix(state: np.uint64, value: int) -> np.uint64:
    """Fold a value into a hash."""
    product = (np.uint64(state) ^ np.uint64(value)) * _ODD
    return product ^ product >> np.uint64(29)


@inline
def hash_points(points: NDArray[np.uint32], start: int, stop: int, lower: bool) -> np.uint64:
    """The hash, never 0, of `points[start:stop]`, in lower case if asked."""
    state = _START
    for at in range(start, stop):
        state = mix(state, lower_case(points[at]) if lower else points[at])
    return max(mix(state, stop - start), np.uint64(1))


@kernel
def _hash_all(points: NDArray[np.uint32], ends: NDArray[np.int64], out: NDArray[np.uint64]) -> None:
    for index in range(len(ends)):
        out[index] = hash_points(points, ends[index - 1] if index else 0, ends[index], False)


def hash_words(words: Sequence[str]) -> NDArray[np.uint64]:
    """The hashes of strings as they are; lower-case ones equal `WordTypes.table["lower"]`."""
    points = np.frombuffer("".join(words).encode("utf-32-le"), np.uint32)
    hashes = np.empty(len(words), np.uint64)
    _hash_all(points, np.cumsum(np.fromiter(map(len, words), np.int64)), hashes)
    return hashes


@inline
def slot_of(slots: NDArray[np.uint64], key: np.uint64) -> np.int64:
    """Where a key is, or would go, among (key, value) rows; their number is a power of two."""
    mask = len(slots) - 1
    slot = np.int64(key >> np.uint64(8)) & mask
    while slots[slot, 0] != key and slots[slot, 0] != 0:
        slot = (slot + 1) & mask
    return slot


@kernel
def _insert(slots: NDArray[np.uint64], keys: NDArray[np.uint64]) -> None:
    for index in range(len(keys)):
        slot = slot_of(slots, keys[index])
        slots[slot, 0], slots[slot, 1] = keys[index], index + 1


@kernel
def _find(slots: NDArray[np.uint64], keys: NDArray[np.uint64], out: NDArray[np.int64]) -> None:
    for index in range(len(keys)):
        out[index] = np.int64(slots[slot_of(slots, keys[index]), 1]) - 1


class HashIndex:
    """Positions of hashes in a list, with room for `capacity` of them."""

    def __init__(self, keys: NDArray[np.uint64], capacity: int = 0) -> None:
        self.slots = np.zeros((1 << (2 * max(len(keys), capacity, 1) - 1).bit_length(), 2), "u8")
        _insert(self.slots, np.array(keys))

    def find(self, keys: NDArray[np.uint64]) -> NDArray[np.int64]:
        """Each key's position in the list, or -1."""
        positions = np.empty(len(keys), np.int64)
        _find(self.slots, np.array(keys), positions)
        return positions
