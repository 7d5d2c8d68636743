"""JSON Lines. A record's position is its line, counted from 0."""

import io
import itertools
import json
from collections.abc import Iterator
from typing import Any

import msgspec

from genrespark.corpus import files
from genrespark.corpus.formats.streams import open_bytes
from genrespark.corpus.listing import InputFile
from genrespark.corpus.records import (
    BadRecord,
    Columns,
    Items,
    Part,
    Unreadable,
    in_chunks,
    no_text,
)

_OPENING_RECORDS = 1000
_decode = msgspec.json.Decoder().decode

_Record = tuple[int, dict[str, Any], int] | BadRecord


def read(part: Part, columns: Columns) -> Items:
    with open_bytes(part) as stream:
        records = _records(stream, part, columns)
        opening = [] if part.start else _opening(records, columns.text)
        yield from in_chunks(itertools.chain(opening, records))


def line_starts(file: InputFile, step: int) -> list[tuple[int, int]]:
    """The byte offset and number of a line about every `step` bytes of a plain file."""
    starts, offset, lines = [(0, 0)], 0, 0
    with files.open_input(file.path) as stream:
        while offset < file.size and (block := stream.read(min(step, 1 << 20))):
            lines += block.count(b"\n")
            start = offset + block.rfind(b"\n") + 1
            if offset < start < file.size and start - starts[-1][0] >= step:
                starts.append((start, lines))
            offset += len(block)
    return starts


def _records(stream: io.BufferedReader, part: Part, columns: Columns) -> Iterator[_Record]:
    text, renames = columns.text, None
    left = float("inf") if part.stop is None else part.stop - stream.tell()
    for position, line in enumerate(stream, start=part.position):
        if left <= 0:
            return
        left -= len(line)
        try:
            record = _decode(line)
        except (ValueError, RecursionError, msgspec.DecodeError):
            if not line.strip():
                continue
            record = _second_reading(line)
        if type(record) is dict:
            if renames is None or (text is not None and text not in record):
                renames = columns.renames(record)
            if renames:
                spelled = columns.renames(record)
                record = {spelled.get(name, name): value for name, value in record.items()}
            value = record.get(text, False) if text is not None else None
            if value is None or type(value) is str:
                yield position, record, len(line)
                continue
            cause = f'"{text}" is not a string' if text in record else f'no field "{text}"'
        else:
            cause = record.args[0] if isinstance(record, ValueError) else "not a JSON object"
        yield BadRecord.of(part, position, cause, line.rstrip(b"\r\n"))


def _second_reading(line: bytes) -> Any:
    """Read what Python writes and JSON forbids, such as NaN. Otherwise return what is wrong."""
    try:
        record = json.loads(line.decode("utf-8-sig"))
        json.dumps(record, ensure_ascii=False).encode()
    except UnicodeDecodeError:
        return ValueError("not UTF-8")
    except UnicodeEncodeError:
        return ValueError("half of a surrogate pair, which is no character")
    except (ValueError, RecursionError) as error:
        if b"}\r{" in line:
            return ValueError("its lines end in CR alone; save the file with LF or CRLF")
        cause = "not valid JSON" if line.endswith(b"\n") else "cut short, or not valid JSON"
        return ValueError(f"{cause}: {getattr(error, 'msg', error)}")
    return record


def _opening(records: Iterator[_Record], text: str | None) -> list[_Record]:
    """The first records, checked for a fault of the whole file rather than of each line."""
    opening = list(itertools.islice(records, 2))
    if opening and isinstance(first := opening[0], BadRecord):
        start = "".join(first.record[:100].split())
        if (start in ("[", "{") or start.startswith("[{")) and isinstance(opening[-1], BadRecord):
            raise Unreadable("is one JSON value, not JSON Lines. Write one object on each line.")
    while all(isinstance(record, BadRecord) for record in opening):
        if len(opening) < _OPENING_RECORDS and (record := next(records, None)):
            opening.append(record)
            continue
        for bad in opening:
            if text and isinstance(bad, BadRecord) and bad.cause == f'no field "{text}"':
                raise no_text(text, json.loads(bad.record.removeprefix("\ufeff")))
        break
    return opening
