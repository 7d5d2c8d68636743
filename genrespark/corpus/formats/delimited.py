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
        if found := _header(lines, columns, _DELIMITERS[part.file.format]):
            yield from in_chunks(_records(lines, *found, part, columns))


def _header(lines: _Lines, columns: Columns, delimiters: str) -> tuple[str, list[str]] | None:
    """The delimiter and names of the line with the text column, below any narrower title."""
    above: list[str] = []
    filled = (line for line in lines if line.strip(delimiters + ' "\r\n'))
    for written in itertools.islice(filled, _TITLE_LINES):
        line = written.encode(errors="surrogateescape").decode(errors="backslashreplace")
        for delimiter in sorted(delimiters, key=lambda d: -len(_fields(line, d))):
            names = _fields(line, delimiter)
            titles = (_fields(title, delimiter) for title in above if title[0] != "#")
            has_text = columns.text in (None, *names, *columns.renames(names).values())
            if has_text and all(sum(map(bool, title)) < len(names) for title in titles):
                return delimiter, names
        above.append(line)
    if not above:
        return None
    delimiter = max(delimiters, key=lambda d: len(_fields(above[0], d)))
    names, *examples = (_fields(line, delimiter) for line in above)
    example = itertools.zip_longest(names, examples[0][: len(names)] if examples else ())
    raise no_text(columns.text or "text", dict(example))


def _fields(line: str, delimiter: str) -> list[str]:
    fields = next(csv.reader([line], delimiter=delimiter))
    while fields and not fields[-1].strip():
        fields.pop()
    return fields


def _records(
    lines: _Lines, delimiter: str, header: list[str], part: Part, columns: Columns
) -> Iterator[tuple[int, dict[str, Any], int] | BadRecord]:
    renames, width = columns.renames(header), len(header)
    names = distinct_names(renames.get(name, name.strip()) for name in header)
    unnamed = [name for name, written in zip(names, header, strict=True) if not written.strip()]
    is_spaced = width > 1 and all(name.startswith(" ") for name in header[1:])
    reader = csv.reader(lines, delimiter=delimiter, strict=True, skipinitialspace=is_spaced)
    for position, (row, raw) in enumerate(_rows(reader, lines, delimiter, width)):
        try:
            size = len(raw.encode())
        except UnicodeEncodeError:
            row = "not UTF-8; save the file as UTF-8"
        if isinstance(row, list) and (
            not any(map(str.strip, row)) or (row == header and width > 1)
        ):
            continue  # empty, or the header again where files were joined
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


def _rows(
    reader: Iterator[list[str]], lines: _Lines, delimiter: str, width: int
) -> Iterator[tuple[list[str] | str, str]]:
    """Each record's fields, or what is wrong with it, and its text as written."""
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
