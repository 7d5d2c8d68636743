"""CSV and TSV. Every value stays a string, so an id of 007 is not the number 7.

A record's position counts the rows after the header from 0, empty ones included.
"""

import csv
import io
import itertools
from collections import deque
from collections.abc import Iterator
from typing import Any

from genrespark.corpus.formats.streams import open_bytes
from genrespark.corpus.records import (
    BadRecord,
    Columns,
    Items,
    Part,
    distinct_names,
    in_chunks,
    no_text,
)

_DELIMITERS = {"csv": ",;\t|", "tsv": "\t,;|"}
_TITLE_LINES = 10
_LONGEST_FIELD = 1 << 28


class _Lines:
    """Lines for a csv reader, which remembers those of the current record and takes some back."""

    def __init__(self, stream: Iterator[str]) -> None:
        self.stream, self.returned, self.taken = stream, deque[str](), list[str]()

    def __iter__(self) -> "_Lines":
        return self

    def __next__(self) -> str:
        self.taken.append(self.returned.popleft() if self.returned else next(self.stream))
        return self.taken[-1]


def read(part: Part, columns: Columns) -> Items:
    csv.field_size_limit(_LONGEST_FIELD)
    with open_bytes(part) as stream:
        lines = _Lines(io.TextIOWrapper(stream, "utf-8", "surrogateescape", newline=""))
        delimiter, header = _header(lines, columns, _DELIMITERS[part.file.format])
        if header:
            yield from in_chunks(_records(lines, delimiter, header, part, columns))


def _header(lines: _Lines, columns: Columns, delimiters: str) -> tuple[str, list[str]]:
    """The delimiter and names of the first line that has the text column, below any title."""
    first: tuple[str, list[str]] | None = None
    seen: list[str] = []
    filled = (line for line in lines if line.strip(delimiters + ' "\r\n'))
    for line in itertools.islice(filled, _TITLE_LINES):
        printable = line.encode(errors="surrogateescape").decode(errors="backslashreplace")
        readings = [(d, next(csv.reader([printable], delimiter=d))) for d in delimiters]
        readings.sort(key=lambda reading: -len(reading[1]))
        for delimiter, names in readings:
            if columns.text is None or columns.text in (*names, *columns.renames(names).values()):
                return delimiter, names
        first = first or readings[0]
        seen.append(line)
        if sum(map(bool, readings[0][1])) > 1 and not line.startswith("#") and len(seen) > 2:
            break
    lines.returned.extend(seen[1:])
    return first or (delimiters[0], [])


def _records(
    lines: _Lines, delimiter: str, header: list[str], part: Part, columns: Columns
) -> Iterator[tuple[int, dict[str, Any], int] | BadRecord]:
    renames, width = columns.renames(header), len(header)
    names = distinct_names(renames.get(name, name.strip()) for name in header)
    unnamed = [name for name, written in zip(names, header, strict=True) if not written.strip()]
    if columns.text is not None and columns.text not in names:
        example = next(csv.reader(lines, delimiter=delimiter), [])
        raise no_text(columns.text, dict.fromkeys(names) | dict(zip(names, example, strict=False)))
    for position, (row, raw) in enumerate(_rows(lines, delimiter, width)):
        try:
            size = len(raw.encode())
        except UnicodeEncodeError:
            row = "not UTF-8; save the file as UTF-8"
        if isinstance(row, list) and not any(map(str.strip, row)):
            continue
        if isinstance(row, list) and (len(row) < width or any(row[width:])):
            row = f"{len(row)} fields where the header has {width}"
        if isinstance(row, str):
            yield BadRecord.of(
                part, position, row, raw.rstrip("\r\n").encode(errors="surrogateescape")
            )
            continue
        record = dict(zip(names, row, strict=False))
        for name in unnamed:
            if not record[name]:
                del record[name]
        yield position, record, size


def _rows(lines: _Lines, delimiter: str, width: int) -> Iterator[tuple[list[str] | str, str]]:
    """Each record's fields, or what is wrong with it, and its text as written."""
    reader = csv.reader(lines, delimiter=delimiter, strict=True)
    while True:
        taken = lines.taken = []
        try:
            yield next(reader), "".join(taken)
        except StopIteration:
            return
        except csv.Error as error:
            cut = "end of data" in str(error)
            unquoted = [line.rstrip("\r\n").split(delimiter) for line in taken]
            whole = not cut or taken[-1].endswith(("\n", "\r"))
            if delimiter == "\t" and whole and all(len(row) == width for row in unquoted):
                # Much TSV has no quoting, and a text may then begin with a quotation mark.
                yield from zip(unquoted, taken, strict=True)
            elif cut:
                yield "cut short inside a quoted field", "".join(taken)
            else:
                if len(taken) > 1 and len(unquoted[-1]) >= width:
                    # The quote that seemed to close this record opens a field of the next.
                    lines.returned.appendleft(taken.pop())
                yield "a quotation mark is not doubled or not closed", "".join(taken)
