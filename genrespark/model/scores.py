"""What a model says about a batch of documents."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

REASONS = (None, "empty", "too_short", "too_long", "unfamiliar")
SCORED, EMPTY, TOO_SHORT, TOO_LONG, UNFAMILIAR = range(len(REASONS))

MAX_DOCUMENT_BYTES = 16 * 2**20
"""Five times War and Peace. A longer text is `too_long`."""


def score_schema(genres: Sequence[str]) -> pa.Schema:
    """The columns of `Scores.to_arrow`."""
    posteriors = [(f"p_{genre}", pa.float64()) for genre in genres]
    leading = [("words", pa.int64()), ("genre", pa.string()), ("posterior", pa.float64())]
    return pa.schema([*leading, *posteriors, ("reason", pa.string())])


@dataclass(frozen=True)
class Scores:
    """One row per document. Those that were not scored have a reason, and NaN for numbers."""

    genres: tuple[str, ...]
    words: NDArray[np.int64]
    posteriors: NDArray[np.float64]
    """(documents, genres)."""
    reasons: NDArray[np.uint8]
    """Positions in `REASONS`."""
    coordinates: NDArray[np.float64]
    """(documents, 2): the two leading principal components of the histogram statistics."""

    def __len__(self) -> int:
        return len(self.words)

    @classmethod
    def concatenate(cls, parts: Sequence["Scores"]) -> "Scores":
        names = ("words", "posteriors", "reasons", "coordinates")
        return cls(
            parts[0].genres, *(np.concatenate([getattr(p, n) for p in parts]) for n in names)
        )

    def to_arrow(self) -> pa.Table:
        """`words`, `genre`, `posterior`, `p_<genre>` for each genre, and `reason`; null for NaN."""
        unscored = self.reasons != SCORED
        likeliest = pa.array(self.posteriors.argmax(axis=1), mask=unscored)
        numbers = (self.posteriors.max(axis=1), *np.ascontiguousarray(self.posteriors.T))
        columns = [
            pa.array(self.words),
            pa.array(self.genres, pa.string()).take(likeliest),
            *(pa.array(column, mask=unscored) for column in numbers),
            pa.array(REASONS, pa.string()).take(self.reasons),
        ]
        return pa.table(columns, schema=score_schema(self.genres))
