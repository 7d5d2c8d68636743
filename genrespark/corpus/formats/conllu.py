"""CoNLL-U: a row for each `# newdoc`, with its lines in the column `conllu`."""

from collections.abc import Iterator
from typing import Any

from genrespark.corpus.formats.streams import open_bytes
from genrespark.corpus.records import Columns, Items, Part, Unreadable, in_chunks
from genrespark.errors import GenresparkError
from genrespark.text.conllu import Document, read_documents


def read(part: Part, columns: Columns) -> Items:
    with open_bytes(part) as stream:
        try:
            documents = read_documents(stream, part.file.path)
            yield from in_chunks(_records(documents, columns.text or "text"))
        except GenresparkError as error:
            fault = str(error).removeprefix(f"{part.file.path}, ")
            raise Unreadable(f"is malformed at {fault}") from None


def _records(documents: Iterator[Document], text: str) -> Iterator[tuple[int, dict[str, Any], int]]:
    for position, document in enumerate(documents):
        lines = document.to_conllu()
        record = {"id": document.id, text: document.text, "genre": document.genre, "conllu": lines}
        yield position, record, len(lines)
