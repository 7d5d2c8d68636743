"""What readers take and give: columns wanted, parts of files, rows, and trouble as values."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

import msgspec
import pyarrow as pa

from genrespark.corpus.listing import InputFile

BATCH_BYTES = 6 << 20

# Typed formats give Arrow. The others give Python values, which nothing has converted.
Rows: TypeAlias = pa.RecordBatch | list[dict[str, Any]]


class Columns(msgspec.Struct, frozen=True):
    """The columns that a command uses. Each is also found in another letter case.

    With `only`, Parquet files are read for these alone. `text=None` reads files without text.
    """

    text: str | None = "text"
    id: str = "id"
    others: tuple[str, ...] = ()
    only: bool = False

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(name for name in (self.text, self.id, *self.others) if name is not None)

    def renames(self, present: Collection[str]) -> dict[str, str]:
        """From a file's spelling of a wanted column, such as "Text ", to the wanted one."""
        renames = {}
        for wanted in self.names:
            if wanted not in present:
                alike = [name for name in present if name.strip().lower() == wanted.lower()]
                if len(alike) == 1 and alike[0] not in self.names:
                    renames[alike[0]] = wanted
        return renames


class Part(msgspec.Struct, frozen=True, omit_defaults=True):
    """A file, or a range of one: rows of Parquet, or bytes of plain JSON Lines."""

    file: InputFile
    weight: int = 0  # about how many bytes of text
    start: int = 0
    stop: int | None = None  # None for a whole file
    position: int = 0  # of the first record


class Chunk(NamedTuple):
    """Consecutive rows of one file, the position of each, and their size in bytes."""

    rows: Rows
    positions: Sequence[int]
    size: int


@dataclass(frozen=True)
class BadRecord:
    """A record that could not be read. Bytes of `record` that are not UTF-8 appear as \\xNN."""

    file: str
    position: int
    cause: str
    record: str

    @classmethod
    def of(cls, part: Part, position: int, cause: str, raw: bytes) -> "BadRecord":
        return cls(part.file.path, position, cause, raw.decode(errors="backslashreplace"))

    def __str__(self) -> str:
        return f"{self.file}, record {self.position}: {self.cause}"


class DamagedFile(msgspec.Struct, frozen=True, omit_defaults=True):
    """A file that gave no rows. A `passing` cause, such as the network, lies outside the file."""

    file: str
    cause: str
    passing: bool = False

    def __str__(self) -> str:
        return f"{self.file} {self.cause}"


class Unreadable(Exception):
    """Raised by a reader for a whole file. The message continues a sentence after its name."""


Items = Iterator[Chunk | BadRecord]


def no_such_column(wanted: str, present: Iterable[str], option: str, hint: str | None) -> str:
    """The end of a sentence that begins with a file's name."""
    names = [name if len(name) <= 40 else name[:40] + "..." for name in present]
    listed = ", ".join(names[:30]) + (", ..." if len(names) > 30 else "")
    way_out = f"Try {option} {hint}." if hint else f"Name the right one with {option}."
    return f'has no column "{wanted}". It has: {listed or "none"}. {way_out}'


def no_text(wanted: str, record: dict[str, Any]) -> Unreadable:
    """The error for a file without the text column. It suggests the record's longest string."""
    sizes = {name: (v.count(" "), len(v)) for name, v in record.items() if isinstance(v, str)}
    hint = max(sizes, key=sizes.__getitem__, default=None)
    return Unreadable(no_such_column(wanted, record, "--text-column", hint))


def distinct_names(names: Iterable[str]) -> list[str]:
    """A header in which a repeated or blank name is told apart by its column's number."""
    distinct: dict[str, None] = {}
    for number, name in enumerate(names, start=1):
        while not name or name in distinct:
            name = f"{name or 'column'}_{number}"
        distinct[name] = None
    return list(distinct)


def in_chunks(records: Iterable[tuple[int, dict[str, Any], int] | BadRecord]) -> Items:
    """Gather (position, record, size in bytes) into chunks. Bad records pass through."""
    rows, positions, total = list[dict[str, Any]](), list[int](), 0
    for item in records:
        if isinstance(item, BadRecord):
            yield item
            continue
        positions.append(item[0])
        rows.append(item[1])
        total += item[2] + 200  # a Python record's own memory, which bounds batches of tweets
        if total >= BATCH_BYTES // 4:
            yield Chunk(rows, positions, total)
            rows, positions, total = [], [], 0
    if rows:
        yield Chunk(rows, positions, total)
