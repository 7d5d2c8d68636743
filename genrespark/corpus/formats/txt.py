"""A .txt file is one document."""

from genrespark.corpus.formats.streams import open_bytes
from genrespark.corpus.records import Chunk, Columns, Items, Part, Unreadable


def read(part: Part, columns: Columns) -> Items:
    with open_bytes(part) as stream:
        raw = stream.read()
    try:
        yield Chunk([{columns.text or "text": raw.decode()}], (0,), len(raw) + 200)
    except UnicodeDecodeError as error:
        raise Unreadable(f"is not UTF-8 at byte {error.start}. Save it as UTF-8.") from None
