"""Linear genre scores over the tf-idf of lexical cues."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from genrespark.features.cues import Cues
from genrespark.kernels import BLOCK, add_rows, aligned, kernel, prefetch

_SUBLINEAR = np.r_[0, 1 + np.log(np.arange(1, 256))].astype(np.float32)
_LARGEST_WEIGHT = 2047


@kernel
def _weigh(
    entries: NDArray[np.uint32], table: NDArray[np.int16], values: NDArray[np.float32]
) -> np.float32:
    """Write one document's tf-idf, taking idf from column 0; return what scales it to length 1."""
    squares = np.float32(0)
    for at in range(len(entries)):
        value = _SUBLINEAR[np.uint8(entries[at])] * np.float32(
            table[np.uint32(entries[at] >> 8), 0]
        )
        values[at] = value
        squares += value * value
    return np.float32(1) / np.sqrt(max(squares, np.float32(1)))


@kernel
def _weigh_all(cues: Cues, table: NDArray[np.int16], values: NDArray[np.float32]) -> None:
    for document in range(len(cues.offsets) - 1):
        start, stop = cues.offsets[document], cues.offsets[document + 1]
        scale = _weigh(cues.entries[start:stop], table, values[start:stop])
        for at in range(start, stop):
            values[at] *= scale


@kernel
def _score(
    cues: Cues,
    table: NDArray[np.int16],
    starts: NDArray[np.uint32],
    values: NDArray[np.float32],
    out: NDArray[np.float32],
) -> None:
    for document in range(len(out)):
        entries = cues.entries[cues.offsets[document] : cues.offsets[document + 1]]
        for at in range(len(entries)):
            starts[at] = start = (entries[at] >> 8) * table.shape[1]
            prefetch(table, start)
        scale = _weigh(entries, table, values)
        for column in range(0, table.shape[1], BLOCK):
            add_rows(table, starts[: len(entries)], values, column, out[document])
        for column in range(table.shape[1]):
            out[document, column] *= scale


def tf_idf(cues: Cues, idf: NDArray[np.int16]) -> NDArray[np.float32]:
    """The value of each entry: 1 + log count, times idf, scaled so each document has length 1."""
    values = np.empty(len(cues.entries), np.float32)
    _weigh_all(cues, idf.reshape(-1, 1), values)
    return values


@dataclass(frozen=True)
class CueWeights:
    idf: NDArray[np.int16]
    """(slots,), in any unit; 0 for a cue that is ignored."""
    weights: NDArray[np.int16]
    """(scores, slots), in multiples of `unit`."""
    unit: NDArray[np.float64]
    intercepts: NDArray[np.float64]

    @classmethod
    def rounded(
        cls, idf: NDArray[np.int16], weights: NDArray[np.float32], intercepts: NDArray[np.float64]
    ) -> "CueWeights":
        unit = np.maximum(np.abs(weights).max(axis=1), 1e-9).astype(np.float64) / _LARGEST_WEIGHT
        return cls(idf, np.rint(weights / unit[:, None]).astype(np.int16), unit, intercepts)

    @cached_property
    def _table(self) -> NDArray[np.int16]:
        """A cue's idf and weights side by side, so that it costs one cache line."""
        table = np.zeros((len(self.idf), (len(self.weights) // BLOCK + 1) * BLOCK), np.int16)
        table[:, 0], table[:, 1 : len(self.weights) + 1] = self.idf, self.weights.T
        return aligned(table)

    def scores(self, cues: Cues) -> NDArray[np.float64]:
        """(documents, scores)."""
        room = np.diff(cues.offsets).max(initial=0)
        sums = np.empty((len(cues.offsets) - 1, self._table.shape[1]), np.float32)
        _score(cues, self._table, np.empty(room, np.uint32), np.empty(room, np.float32), sums)
        return sums[:, 1 : len(self.weights) + 1] * self.unit + self.intercepts
