"""A random sample of texts that is the same however they were divided up."""

from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from genrespark.text.tokeniser import as_strings, byte_bounds

_COST_OF_A_TEXT = 100


@dataclass(frozen=True)
class TextSample:
    """The distinct texts with the lowest fingerprints, in that order, up to about `size` bytes."""

    size: int
    longest: int
    """A text of more characters is cut short, so that one book is not the whole sample."""
    texts: pa.Array = field(default_factory=lambda: pa.array([], pa.large_string()))
    fingerprints: NDArray[np.uint64] = field(default_factory=lambda: np.empty(0, np.uint64))

    def add(self, texts: pa.Array, fingerprints: NDArray[np.uint64]) -> "TextSample":
        texts = as_strings(texts)
        wanted = np.diff(byte_bounds(texts)) > 0
        if _costs(self.texts).sum() >= self.size:
            wanted &= fingerprints < self.fingerprints[-1]
        texts = pc.utf8_slice_codeunits(texts.filter(wanted), 0, self.longest)
        texts = pa.concat_arrays([self.texts, texts])
        ordered, rows = np.unique(np.r_[self.fingerprints, fingerprints[wanted]], return_index=True)
        count = np.searchsorted(np.cumsum(_costs(texts)[rows]), self.size) + 1
        return TextSample(self.size, self.longest, texts.take(rows[:count]), ordered[:count])

    def merged(self, other: "TextSample") -> "TextSample":
        return self.add(other.texts, other.fingerprints)


def _costs(texts: pa.Array) -> NDArray[np.int64]:
    return np.diff(byte_bounds(texts)) + _COST_OF_A_TEXT
