"""The numbered n-grams of a sample, found again in other text."""

import numpy as np
from numpy.typing import NDArray

from genrespark.features.sequences import Sequences
from genrespark.kernels import kernel
from genrespark.text.hashing import mix, slot_of


class NgramIndex:
    """The distinct n-grams of a sample, as nodes numbered from the shortest up.

    Nodes below `size` are the symbols themselves, and node `size` is the start of a document, with
    which a longer n-gram may begin. No n-gram spans two documents.
    """

    def __init__(self, sample: Sequences, *, size: int, order: int) -> None:
        self.size, self.order = size, order
        symbols = sample.symbols
        firsts = sample.offsets[:-1][np.diff(sample.offsets) > 0]
        roots = np.full(size + 1, -1)
        counts, prefixes, suffixes = [np.bincount(symbols, minlength=size + 1)], [roots], [roots]
        self.bounds = [0, size + 1]
        """The n-grams of length `n` are the nodes `bounds[n - 1]:bounds[n]`."""
        ending = symbols.astype(np.int64)
        for length in range(2, order + 1):
            before = np.roll(ending, 1)
            before[firsts] = size if length == 2 else -1
            whole = before >= 0
            keys, places, seen = np.unique(
                before[whole] * size + symbols[whole], return_inverse=True, return_counts=True
            )
            suffix = np.empty(len(keys), np.int64)
            suffix[places] = ending[whole]
            counts.append(seen)
            prefixes.append(keys // size)
            suffixes.append(suffix)
            ending = np.full(len(symbols), -1)
            ending[whole] = self.bounds[-1] + places
            self.bounds.append(self.bounds[-1] + len(keys))
        self.counts = np.concatenate(counts)
        self.prefixes = np.concatenate(prefixes).astype(np.int32)
        """Each n-gram without its last symbol; -1 for a single symbol."""
        self.suffixes = np.concatenate(suffixes).astype(np.int32)
        """Each n-gram without its first symbol; -1 for a single symbol."""
        self._slots = np.zeros((1 << (3 * len(self) // 2).bit_length(), 2), np.uint64)
        _insert(self._slots, self.prefixes, self.suffixes, size)

    def __len__(self) -> int:
        return len(self.counts)

    def find(self, text: Sequences) -> NDArray[np.int32]:
        """Shape (symbols, order): the n-gram of each length that ends at each symbol, or -1."""
        nodes = np.full((len(text.symbols), self.order), -1, np.int32)
        _find(self._slots, text.symbols, text.offsets, self.size, nodes)
        return nodes


@kernel
def _key(prefix: int, symbol: int) -> np.uint64:
    """Distinct for distinct arguments, and never 0."""
    return mix(np.uint64(prefix + 1) << np.uint64(32), symbol)


@kernel
def _insert(
    slots: NDArray[np.uint64], prefixes: NDArray[np.int32], suffixes: NDArray[np.int32], size: int
) -> None:
    for node in range(size + 1, len(prefixes)):
        last = node
        while last > size:
            last = suffixes[last]
        key = _key(prefixes[node], last)
        slot = slot_of(slots, key)
        slots[slot, 0], slots[slot, 1] = key, node + 1


@kernel
def _find(
    slots: NDArray[np.uint64],
    symbols: NDArray[np.int32],
    offsets: NDArray[np.int64],
    size: int,
    nodes: NDArray[np.int32],
) -> None:
    # One length at a time, so that no look-up waits for the one before it.
    for at in range(len(symbols)):
        nodes[at, 0] = symbols[at]
    for shorter in range(nodes.shape[1] - 1):
        for document in range(len(offsets) - 1):
            before = size if shorter == 0 else -1
            for at in range(offsets[document], offsets[document + 1]):
                if before >= 0 and nodes[at, shorter] >= 0:
                    slot = slot_of(slots, _key(before, symbols[at]))
                    nodes[at, shorter + 1] = np.int64(slots[slot, 1]) - 1
                before = nodes[at, shorter]
