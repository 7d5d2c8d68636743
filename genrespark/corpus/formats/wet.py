"""Common Crawl's WET files. A record's position counts the documents from 0.

WARC libraries stop at a damaged record or drop it silently, so records are framed here: by their
Content-Length, and after damage by the next line that begins one.
"""

import io
from collections.abc import Iterator
from typing import Any

from genrespark.corpus.formats.streams import open_bytes
from genrespark.corpus.records import BadRecord, Columns, Items, Part, Unreadable, in_chunks

_STARTS = (b"WARC/1.0\r\n", b"WARC/1.1\r\n", b"WARC/1.0\n", b"WARC/1.1\n")
_FIELDS = {
    "url": "warc-target-uri",
    "date": "warc-date",
    "language": "warc-identified-content-language",
}


def read(part: Part, columns: Columns) -> Items:
    with open_bytes(part) as stream:
        yield from in_chunks(_documents(stream, part, columns.text or "text"))


def _documents(
    stream: io.BufferedReader, part: Part, text: str
) -> Iterator[tuple[int, dict[str, Any], int] | BadRecord]:
    position = 0
    for raw in _records(stream):
        head, headers, body = _split(raw)
        if not raw.startswith(_STARTS) and not position and not headers.get("warc-type"):
            raise Unreadable("is not a WET file: it does not begin with WARC/1.0.")
        length, cause = _length(headers), None
        if length is None or not head:
            cause = "its header is cut short or has no Content-Length"
        elif len(body) < length:
            cause = f"cut short at {len(body)} of {length} bytes"
        elif body[length:].strip():
            cause = "longer than its Content-Length"
        elif headers.get("warc-type") == "warcinfo":
            continue
        elif headers.get("warc-type") != "conversion":
            cause = "not a text conversion record"
        if not cause:
            try:
                record = {name: headers.get(header) for name, header in _FIELDS.items()}
                identifier = headers.get("warc-record-id")
                yield position, {"id": identifier, **record, text: body[:length].decode()}, len(raw)
            except UnicodeDecodeError:
                cause = "not UTF-8"
        if cause:
            yield BadRecord.of(part, position, cause, raw)
        position += 1


def _records(stream: io.BufferedReader) -> Iterator[bytes]:
    """The bytes of each record. A page that quotes a WARC header stays in one piece."""
    pending: list[bytes] = []
    missing = 0
    for segment in _segments(stream):
        pending.append(segment)
        if len(pending) == 1:
            _, headers, body = _split(segment)
            missing = (_length(headers) or 0) - len(body)
        else:
            missing -= len(segment)
        if missing > 0 and len(pending) < 100:
            continue
        # The length was true if only the blank lines that end a record lie beyond it.
        if -4 <= missing < 0 and not segment[missing:].strip():
            yield b"".join(pending)
        else:
            yield from pending
        pending = []
    yield from pending


def _segments(stream: io.BufferedReader) -> Iterator[bytes]:
    """The stream, cut before every version line."""
    blocks: list[bytes] = []
    while block := stream.read(1 << 20) + stream.readline():
        start, found = 0, block.find(b"WARC/1.")
        while found >= 0:
            if block.startswith(_STARTS, found):
                if (segment := b"".join([*blocks, block[start:found]])).strip():
                    yield segment
                blocks, start = [], found
            found = block.find(b"WARC/1.", found + 1)
        blocks.append(block[start:])
    if (segment := b"".join(blocks)).strip():
        yield segment


def _split(raw: bytes) -> tuple[bytes, dict[str, str], bytes]:
    """A record's header as bytes (empty if it never ends) and by lower-case name, and its body."""
    head, blank, body = raw.partition(b"\r\n\r\n" if raw[8:9] == b"\r" else b"\n\n")
    lines = (line.partition(":") for line in head.decode(errors="replace").split("\n"))
    return head if blank else b"", {name.lower(): value.strip() for name, _, value in lines}, body


def _length(headers: dict[str, str]) -> int | None:
    written = headers.get("content-length", "")
    return int(written) if written.isdecimal() and len(written) < 19 else None
