"""A few documents that stand for a corpus in its report.

Each document has a fixed pseudo-random key, and the examples are those with the lowest keys. So
they are a uniform sample, and merge to the same whatever the pieces were.
"""

import itertools
import zlib
from collections.abc import Callable, Sequence

import msgspec
import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from genrespark.corpus.batches import Batch
from genrespark.corpus.filtering.summary import codes_of
from genrespark.corpus.folder import FORMAT_VERSION

POINTS = 2000
EXCERPTS = 3  # of each genre in each band, and of each reason
BANDS = {"borderline": 0.0, "likely": 0.6, "sure": 0.9}  # the least posterior of each
_CHARACTERS = 400


class Point(msgspec.Struct, frozen=True, array_like=True):
    """A scored document's place on the model's two leading PCA axes."""

    key: float
    file: str
    genre: str
    x: float
    y: float


class Excerpt(msgspec.Struct, frozen=True):
    """A document's opening. `label` is its genre or, where `band` is "unscored", the reason."""

    key: float
    file: str
    position: int
    label: str
    band: str
    posterior: float | None
    text: str


class Examples(msgspec.Struct):
    points: list[Point] = []
    excerpts: list[Excerpt] = []
    format_version: int = FORMAT_VERSION

    def add(self, other: "Examples") -> None:
        """Merge. Adding the same examples twice changes nothing."""
        points = {point.key: point for point in self.points + other.points}
        self.points = [points[key] for key in sorted(points)[:POINTS]]
        excerpts = {excerpt.key: excerpt for excerpt in self.excerpts + other.excerpts}
        ordered = sorted(excerpts.values(), key=lambda e: (e.label, e.band, e.key))
        groups = itertools.groupby(ordered, lambda e: (e.label, e.band))
        self.excerpts = [e for _, group in groups for e in itertools.islice(group, EXCERPTS)]

    def of_files(self, is_wanted: Callable[[str], bool]) -> "Examples":
        return Examples(
            [point for point in self.points if is_wanted(point.file)],
            [excerpt for excerpt in self.excerpts if is_wanted(excerpt.file)],
        )


class Collector:
    """Gathers one task's examples, making Python objects only of documents that may stay."""

    def __init__(self, genres: Sequence[str]) -> None:
        self._genres = genres
        self._points: pa.Table | None = None
        self._highest = 1.0
        self._excerpts: dict[tuple[str, str], list[Excerpt]] = {}

    def add(self, batch: Batch, scores: pa.Table) -> None:
        keys, genres = keys_of(batch), codes_of(scores["genre"], self._genres)
        rows = np.flatnonzero((genres >= 0) & (keys < self._highest))
        if "x" in scores.column_names and len(rows):
            new = pa.table(
                {"key": keys, "file": batch.files, **{n: scores[n] for n in ("genre", "x", "y")}}
            )
            both = [new.take(rows)] if self._points is None else [self._points, new.take(rows)]
            points = pa.concat_tables(both)
            self._points = points.take(np.argsort(points["key"].to_numpy())[:POINTS])
            if len(self._points) == POINTS:
                self._highest = self._points["key"][-1].as_py()
        reasons = scores["reason"].unique().drop_null().to_pylist()
        posteriors = scores["posterior"].to_numpy()
        bands = np.searchsorted(list(BANDS.values()), posteriors, side="right") - 1
        groups = np.where(
            genres >= 0, genres * len(BANDS) + bands, -1 - codes_of(scores["reason"], reasons)
        )
        order = np.lexsort((keys, groups))
        rank = np.arange(len(order)) - np.searchsorted(groups[order], groups[order])
        names = [*itertools.product(self._genres, BANDS), *((r, "unscored") for r in reasons[::-1])]
        for row in order[rank < EXCERPTS].tolist():
            name, key = names[groups[row]], float(keys[row])
            best = self._excerpts.setdefault(name, [])
            if len(best) < EXCERPTS or key < best[-1].key:
                file, position = batch.files[row].as_py(), int(batch.positions[row])
                posterior = scores["posterior"][row].as_py()
                best.append(
                    Excerpt(
                        key, file, position, name[0], name[1], posterior, _opening(batch.texts[row])
                    )
                )
                best[:] = sorted(best, key=lambda excerpt: excerpt.key)[:EXCERPTS]

    def examples(self) -> Examples:
        columns = self._points.to_pydict().values() if self._points else ()
        return Examples(
            [
                Point(k, f, g, round(x, 3), round(y, 3))
                for k, f, g, x, y in zip(*columns, strict=True)
            ],
            [excerpt for best in self._excerpts.values() for excerpt in best],
        )


def keys_of(batch: Batch) -> NDArray[np.float64]:
    """A number from 0 to 1 for each document, which depends on its file and position alone."""
    seeds = np.array([zlib.crc32(path.encode()) << 32 for path, _ in batch.spans], np.uint64)
    bits = np.repeat(seeds, [count for _, count in batch.spans]) + batch.positions.view(np.uint64)
    for shift, factor in (
        (30, 0xBF58476D1CE4E5B9),
        (27, 0x94D049BB133111EB),
        (31, 1),
    ):  # SplitMix64
        bits = (bits ^ (bits >> np.uint64(shift))) * np.uint64(factor)
    return (bits >> np.uint64(11)) / 2.0**53


def _opening(text: pa.Scalar) -> str:
    start = text.as_buffer()[: 4 * _CHARACTERS].to_pybytes() if text.is_valid else b""
    return start.decode(errors="ignore")[:_CHARACTERS]
