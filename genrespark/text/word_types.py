"""The table of distinct words, so that whatever depends on a word alone is worked out once."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from genrespark.kernels import kernel
from genrespark.text import characters
from genrespark.text.characters import encode, kind_of
from genrespark.text.hashing import HashIndex, hash_points, slot_of

MAX_WORD_CHARACTERS = 200
"""A longer token is known by its beginning."""

LOWER, TITLE, UPPER, MIXED, NUMBER, CODE, PUNCTUATION = range(7)
"""Shapes. The first four are words by their case; `CODE` mixes letters with digits or symbols."""

PLAIN, HYPHENATED, YEAR, DIGITS = range(4)
"""The families by which Spark NLP's tagger sees a word."""

COLUMNS = np.dtype(
    [
        ("form", "u8"),  # hashes: of the word,
        ("lower", "u8"),  # of it in lower case,
        ("suffix", "u8"),  # of its last three characters,
        ("lower_suffix", "u8"),
        ("initial", "u8"),  # and of its first
        ("length", "u1"),  # in characters
        ("shape", "u1"),
        ("family", "u1"),
    ],
    align=True,
)
_KEPT_COLUMNS = 16


class Storage(NamedTuple):
    """The arrays behind `WordTypes`, as kernels take them."""

    size: NDArray[np.int64]
    table: NDArray[Any]
    slots: NDArray[np.uint64]
    spelling: NDArray[np.uint8]
    spelling_offsets: NDArray[np.int64]


@kernel
def _shape_and_family(points: NDArray[np.uint32], start: int, stop: int) -> tuple[int, int]:
    lower = upper = digits = symbols = hyphens = 0
    for at in range(start, stop):
        point = points[at]
        kind = kind_of(point)
        lower += kind == characters.LOWER or kind == characters.MARK
        upper += kind == characters.UPPER
        digits += kind == characters.DIGIT
        hyphens += point == ord("-")
        symbols += kind > characters.MARK and point != ord("'") and point != ord(".")
    first = kind_of(points[start])

    if lower + upper == 0:
        shape = NUMBER if digits else PUNCTUATION
    elif digits or symbols > hyphens:
        shape = CODE
    elif upper == 0:
        shape = LOWER
    elif upper == 1 and first == characters.UPPER:
        shape = TITLE
    else:
        shape = MIXED if lower else UPPER

    if hyphens and points[start] != ord("-"):
        return shape, HYPHENATED
    if digits == 4 and stop - start == 4:
        return shape, YEAR
    return shape, DIGITS if first == characters.DIGIT else PLAIN


@kernel
def intern(storage: Storage, points: NDArray[np.uint32], start: int, stop: int) -> int | np.int64:
    """The id of the word `points[start:stop]`, added if new; -1 when there is no room."""
    stop = min(stop, start + MAX_WORD_CHARACTERS)
    form = hash_points(points, start, stop, False)
    slot = slot_of(storage.slots, form)
    if storage.slots[slot, 0] == form:
        return np.int64(storage.slots[slot, 1]) - 1

    new = storage.size[0]
    written = storage.spelling_offsets[new]
    if new == len(storage.table) or written + 4 * (stop - start) > len(storage.spelling):
        return -1
    storage.size[0] = new + 1
    storage.slots[slot, 0], storage.slots[slot, 1] = form, new + 1
    for at in range(start, stop):
        written = encode(points[at], storage.spelling, written)
    storage.spelling_offsets[new + 1] = written

    row = storage.table[new]
    row["form"] = form
    row["lower"] = hash_points(points, start, stop, True)
    row["suffix"] = hash_points(points, max(start, stop - 3), stop, False)
    row["lower_suffix"] = hash_points(points, max(start, stop - 3), stop, True)
    row["initial"] = hash_points(points, start, start + 1, False)
    row["length"] = stop - start
    row["shape"], row["family"] = _shape_and_family(points, start, stop)
    return new


def _extended(array: NDArray[Any], rows: int) -> NDArray[Any]:
    larger = np.zeros((rows, *array.shape[1:]), array.dtype)
    larger[: len(array)] = array
    return larger


class WordTypes:
    """Distinct words, numbered in order of appearance. It only grows, so ids stay valid."""

    def __init__(self, capacity: int = 1 << 14) -> None:
        self.storage = Storage(
            np.zeros(1, np.int64),
            np.zeros(capacity, COLUMNS),
            HashIndex(np.empty(0, np.uint64), capacity).slots,
            np.zeros(16 * capacity, np.uint8),
            np.zeros(capacity + 1, np.int64),
        )
        self._columns: dict[Callable[..., Any], tuple[NDArray[Any], int]] = {}

    def __len__(self) -> int:
        return int(self.storage.size[0])

    @property
    def table(self) -> NDArray[Any]:
        """One row of `COLUMNS` per id."""
        return self.storage.table[: len(self)]

    def strings(self) -> pa.LargeStringArray:
        """The words by id, without a copy."""
        buffers = map(pa.py_buffer, (self.storage.spelling_offsets, self.storage.spelling))
        return pa.LargeStringArray.from_buffers(len(self), *buffers)

    def column(self, describe: Callable[["WordTypes", int], NDArray[Any]]) -> NDArray[Any]:
        """One row per id, where `describe(types, first)` gives the rows of the ids from `first` on.

        Rows are remembered for each `describe`, so it is asked about every word once.
        """
        kept = describe in self._columns
        values, known = self._columns.pop(describe) if kept else (describe(self, 0), len(self))
        if known < len(self):
            if len(values) < len(self):
                values = _extended(values, len(self.storage.table))
            values[known : len(self)] = describe(self, known)
        self._columns[describe] = values, len(self)
        if len(self._columns) > _KEPT_COLUMNS:
            del self._columns[next(iter(self._columns))]
        return values[: len(self)]

    def grow(self) -> None:
        """Double the room."""
        old, capacity = self.storage, 2 * len(self.storage.table)
        self.storage = Storage(
            old.size,
            _extended(old.table, capacity),
            HashIndex(self.table["form"], capacity).slots,
            _extended(old.spelling, 16 * capacity),
            _extended(old.spelling_offsets, capacity + 1),
        )
