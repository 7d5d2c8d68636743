"""Counts of what a run saw. They add up over batches, pieces and nights."""

from collections.abc import Iterable, Mapping, Sequence

import msgspec
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from genrespark.corpus.filtering.keep import choose, posteriors_of

BINS = 20


class Tally(msgspec.Struct, frozen=True):
    documents: int = 0
    words: int = 0

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(self.documents + other.documents, self.words + other.words)

    def times(self, scale: float) -> "Tally":
        return Tally(round(self.documents * scale), round(self.words * scale))


class Summary(msgspec.Struct):
    genres: dict[str, Tally] = {}  # scored documents, by their likeliest genre
    kept: dict[str, Tally] = {}  # by subset
    unscored: dict[str, Tally] = {}  # by reason
    errors: int = 0
    # Item i has the words of documents whose posterior for the genre is i / BINS or more,
    # whichever genre is their likeliest: what that threshold would keep for this genre alone.
    words_at_threshold: dict[str, list[int]] = {}

    def add(self, other: "Summary", scale: float = 1) -> None:
        pairs = (
            (self.genres, other.genres),
            (self.kept, other.kept),
            (self.unscored, other.unscored),
        )
        for mine, theirs in pairs:
            for name, tally in theirs.items():
                mine[name] = mine.get(name, Tally()) + tally.times(scale)
        self.errors += other.errors
        for genre, words in other.words_at_threshold.items():
            before = self.words_at_threshold.get(genre, [0] * BINS)
            self.words_at_threshold[genre] = [
                a + round(b * scale) for a, b in zip(before, words, strict=True)
            ]

    @property
    def total(self) -> Tally:
        return sum([*self.genres.values(), *self.unscored.values()], Tally())

    @property
    def counts(self) -> dict[str, int]:
        """records = kept + not_kept + unscored + errors."""
        scored, kept, unscored = (
            sum(tally.documents for tally in tallies.values())
            for tallies in (self.genres, self.kept, self.unscored)
        )
        return {
            "records": scored + unscored + self.errors,
            "kept": kept,
            "not_kept": scored - kept,
            "unscored": unscored,
            "errors": self.errors,
        }


def total_of(summaries: Iterable[Summary]) -> Summary:
    total = Summary()
    for summary in summaries:
        total.add(summary)
    return total


def summarise(table: pa.Table, genres: Sequence[str], keep: Mapping[str, float]) -> Summary:
    """The counts of a table of posteriors."""
    words = table["words"].to_numpy()
    reasons = pc.unique(table["reason"]).drop_null().to_pylist()
    likeliest = codes_of(table["genre"], genres)
    scored = likeliest >= 0
    bins = np.minimum(posteriors_of(table, genres)[:, scored] * BINS, BINS - 1).astype(np.intp)
    weights = words[scored].astype(np.float64)
    return Summary(
        genres=_tallies(genres, likeliest, words),
        kept=_tallies(list(keep), choose(table, keep), words),
        unscored=_tallies(reasons, codes_of(table["reason"], reasons), words),
        words_at_threshold={
            genre: np.bincount(row, weights, BINS)[::-1].cumsum()[::-1].astype(np.int64).tolist()
            for genre, row in zip(genres, bins, strict=True)
        },
    )


def codes_of(column: pa.ChunkedArray, names: Sequence[str]) -> NDArray[np.intp]:
    """Each value's index in `names`, or -1."""
    return pc.index_in(column, pa.array(names, pa.string())).fill_null(-1).to_numpy()


def _tallies(
    names: Sequence[str], codes: NDArray[np.intp], words: NDArray[np.int64]
) -> dict[str, Tally]:
    documents = np.bincount(codes + 1, minlength=len(names) + 1)[1:]
    totals = np.bincount(codes + 1, words, len(names) + 1)[1:]
    return {
        name: Tally(int(count), int(total))
        for name, count, total in zip(names, documents, totals, strict=True)
    }
