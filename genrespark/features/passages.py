"""The stretches of tokens that a model reads."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

PASSAGES, PASSAGE_TOKENS = 8, 300


class Passages(NamedTuple):
    """Document `d` is read in `spans[offsets[d]:offsets[d + 1]]`, rows of start and stop."""

    offsets: NDArray[np.int64]
    spans: NDArray[np.int64]

    @classmethod
    def whole(cls, spans: NDArray[np.int64]) -> "Passages":
        return cls(np.arange(len(spans) + 1), spans)

    @classmethod
    def sampled(cls, spans: NDArray[np.int64]) -> "Passages":
        """A long document in evenly spaced passages, so that a book reads like a page."""
        lengths = spans[:, 1] - spans[:, 0]
        counts = np.where(lengths > PASSAGES * PASSAGE_TOKENS, PASSAGES, 1)
        offsets, document = np.r_[0, np.cumsum(counts)], np.repeat(np.arange(len(spans)), counts)
        sizes = np.where(counts > 1, PASSAGE_TOKENS, lengths)[document]
        number = np.arange(offsets[-1]) - offsets[document]
        starts = spans[document, 0] + number * (lengths[document] - sizes) // (PASSAGES - 1)
        return cls(offsets, np.column_stack([starts, starts + sizes]))

    def totals(self, values: NDArray[np.int64]) -> NDArray[np.int64]:
        """From a value for each passage to their sum for each document."""
        return np.diff(np.r_[0, np.cumsum(values)][self.offsets])

    @property
    def lengths(self) -> NDArray[np.int64]:
        return self.spans[:, 1] - self.spans[:, 0]
