"""The decompressed bytes of a file."""

import codecs
import contextlib
import io
from collections.abc import Iterator

import pyarrow as pa
from isal import igzip

from genrespark.corpus import files
from genrespark.corpus.records import Part, Unreadable

_BUFFER_BYTES = 1 << 20
_REQUEST_BYTES = 16 << 20
_WRONG_STARTS = {
    (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE): "is UTF-16. Save it as UTF-8.",
    (b"\x1f\x8b",): "is compressed with gzip. Add .gz to its name.",
    (b"\x28\xb5\x2f\xfd",): "is compressed with zstd. Add .zst to its name.",
    (b"PK\x03\x04",): "is a zip archive or a spreadsheet. Unpack it, or export it as CSV.",
}


@contextlib.contextmanager
def open_bytes(part: Part) -> Iterator[io.BufferedReader]:
    """A stream of UTF-8 text from the start of a part."""
    file = part.file
    with files.open_input(file.path) as source:
        source.seek(part.start)
        if not files.is_local(file.path):
            source = io.BufferedReader(source, _REQUEST_BYTES)
        if file.compression == "gzip":
            source = igzip.IGzipFile(fileobj=source, mode="rb")  # over twice as fast as zlib
        elif file.compression:
            source = pa.CompressedInputStream(source, file.compression)
        stream = io.BufferedReader(source, min(_BUFFER_BYTES, 4 * file.size + 16))
        if not part.start:
            start = stream.peek(4)[:4]
            for signs, cause in _WRONG_STARTS.items():
                if start.startswith(signs):
                    raise Unreadable(cause)
            if start.startswith(codecs.BOM_UTF8):
                stream.read(len(codecs.BOM_UTF8))
        yield stream
