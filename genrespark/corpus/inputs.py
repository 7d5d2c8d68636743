"""The way in for every command that reads documents.

A small input, whole, on the driver:

    table, troubles = read_table(paths, label_column="genre")

A large one, a piece to a task:

    corpus = open_corpus(paths, Columns(text="text", others=("genre",), only=True))
    for piece in corpus.pieces(cores):
        for item in read_piece(piece, corpus.columns):
            if isinstance(item, Batch):
                item.texts, item.ids, item.files, item.positions, item.strings("genre")
            else:
                item  # a BadRecord or a DamagedFile

`Layout` turns batches into tables of one schema, and `ParquetWriter` writes them.
"""

import contextlib
import itertools
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import pyarrow as pa

from genrespark.corpus import files
from genrespark.corpus.batches import Batch
from genrespark.corpus.layout import Layout, input_schema
from genrespark.corpus.listing import FORMATS, InputFile, Listing, list_inputs
from genrespark.corpus.pieces import Piece, plan_pieces
from genrespark.corpus.reading import Damage, read_part, read_piece
from genrespark.corpus.records import BadRecord, Chunk, Columns, DamagedFile, Part, no_such_column
from genrespark.errors import GenresparkError

__all__ = [
    "BadRecord",
    "Batch",
    "Columns",
    "Corpus",
    "DamagedFile",
    "Piece",
    "open_corpus",
    "read_piece",
    "read_table",
]

_SAMPLED_FILES = 32
_SAMPLED_RECORDS = 4000
_SAMPLED_BYTES = 16 << 20


@dataclass(frozen=True)
class Corpus:
    """Input files, the stray ones passed over (path: why), and the columns of a sample of them."""

    files: list[InputFile]
    skipped: dict[str, str]
    columns: Columns
    schema: pa.Schema

    def pieces(self, cores: int) -> list[Piece]:
        return plan_pieces(self.files, cores)

    def require(self, column: str, option: str) -> None:
        """Stop, naming the option that sets it, unless the input has this column."""
        if column not in self.schema.names:
            cause = no_such_column(column, self.schema.names, option, None)
            raise GenresparkError(f"{self.files[0].path} {cause}")


def open_corpus(
    paths: Iterable[files.Path],
    columns: Columns | None = None,
    *,
    exclude: str | None = None,
    label_column: str | None = None,
) -> Corpus:
    """List files, folders and globs, and look into some. Stops if none has text to read.

    `exclude` is the command's output folder. `label_column` is filled, for .txt files, with
    the name of their folder.
    """
    listing = list_inputs(paths, exclude=exclude, label_column=label_column)
    return inspect(listing, columns or Columns())


def inspect(listing: Listing, columns: Columns) -> Corpus:
    """The corpus of a listing that is already made."""
    if listing.missing:
        raise no_such_input(listing.missing[0])
    if not listing.files:
        stray = "".join(f" Skipped {p}: {why}." for p, why in list(listing.skipped.items())[:3])
        known = ", ".join(f".{ending}" for ending, name in FORMATS.items() if ending == name)
        raise GenresparkError(f"The input has no files to read ({known}).{stray}")
    schema = input_schema(_sampled_types(listing.files, columns), columns.id)
    corpus = Corpus(listing.files, listing.skipped, columns, schema)
    if columns.id != "id":
        corpus.require(columns.id, "--id-column")
    return corpus


def no_such_input(path: str) -> GenresparkError:
    return GenresparkError(f"{path} does not exist, and matches no file. Check the path.")


def read_table(
    paths: Iterable[files.Path], columns: Columns | None = None, *, label_column: str | None = None
) -> tuple[pa.Table, list[BadRecord | DamagedFile]]:
    """A small input whole, and what could not be read.

    The table has every input column, then `id`, `file` and `position`, which take the prefix
    `genrespark_` on a clash.
    """
    corpus = open_corpus(paths, columns, label_column=label_column)
    items = list(read_piece(Piece(tuple(map(Part, corpus.files))), corpus.columns))
    batches = [item for item in items if isinstance(item, Batch)]
    types = [(field.name, field.type) for field in corpus.schema if not batches]
    types += [pair for batch in batches for pair in batch.types()]
    ours = {"file": pa.string(), "position": pa.int64()}
    layout = Layout.of(input_schema(types, corpus.columns.id), corpus.columns.id, ours)
    tables = [layout.table(b, file=b.files, position=b.positions) for b in batches]
    table = pa.concat_tables([layout.schema.empty_table(), *tables])
    return table, [item for item in items if not isinstance(item, Batch)]


def _sampled_types(inputs: Sequence[InputFile], columns: Columns) -> list[tuple[str, Any]]:
    """The columns at the start of files spread over each format. Stops if all are unreadable."""
    by_format: dict[str, list[InputFile]] = {}
    for file in inputs:
        by_format.setdefault(file.format, []).append(file)
    sample = [file for group in by_format.values() for file in _spread(group)]

    def look(file: InputFile) -> list[tuple[str, Any]] | DamagedFile:
        try:
            return list(_opening_types(file, columns, len(sample)))
        except Damage as damage:
            return damage.damaged

    with ThreadPoolExecutor(1 if files.is_local(sample[0].path) else 16) as pool:
        looks = list(pool.map(look, sample))
    if all(isinstance(found, DamagedFile) for found in looks):
        rest = (found for found in map(look, inputs[:1000]) if isinstance(found, list))
        if (readable := next(rest, None)) is None:
            raise GenresparkError(str(looks[0]))
        looks.append(readable)
    types = [pair for found in looks if isinstance(found, list) for pair in found]
    if any(isinstance(found, list) and found and columns.id not in dict(found) for found in looks):
        # Ids will be made for some files, and those are strings.
        types += [(name, pa.string()) for name, _ in types if name == columns.id]
    return types + ([(columns.text, pa.string())] if columns.text else [])


def _spread(inputs: list[InputFile]) -> list[InputFile]:
    """Files evenly spaced from first to last, and the first of each of the first folders."""
    last = len(inputs) - 1
    chosen = {last * step // _SAMPLED_FILES for step in range(_SAMPLED_FILES + 1)}
    folders = {inputs[i].path.rpartition("/")[0]: i for i in range(last, -1, -1)}
    return [inputs[i] for i in sorted(chosen.union(sorted(folders.values())[:_SAMPLED_FILES]))]


def _opening_types(file: InputFile, columns: Columns, among: int) -> Iterator[tuple[str, Any]]:
    size = 0
    with contextlib.closing(read_part(Part(file), columns)) as items:  # type: ignore[type-var]
        for item in itertools.islice(items, 1000):
            if isinstance(item, Chunk):
                yield from Batch([(file, item)], columns).types(_SAMPLED_RECORDS // among + 1)
                size += item.size
                if file.format == "parquet" or size > _SAMPLED_BYTES / among:
                    return
