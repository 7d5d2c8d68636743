"""Read a piece as batches bounded in bytes. Damage comes as values, and costs only itself."""

import itertools
import zlib
from collections import deque
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import pyarrow as pa
from isal import isal_zlib

from genrespark.corpus import files
from genrespark.corpus.batches import Batch
from genrespark.corpus.formats import conllu, delimited, jsonl, parquet, txt, wet
from genrespark.corpus.listing import InputFile
from genrespark.corpus.pieces import Piece
from genrespark.corpus.records import (
    BATCH_BYTES,
    BadRecord,
    Chunk,
    Columns,
    DamagedFile,
    Items,
    Part,
    Unreadable,
)
from genrespark.errors import GenresparkError

READERS = {
    "parquet": parquet.read,
    "jsonl": jsonl.read,
    "csv": delimited.read,
    "tsv": delimited.read,
    "wet": wet.read,
    "txt": txt.read,
    "conllu": conllu.read,
}
# What a reader says of a file that is not as it was listed.
GONE = "cannot be read: no such file or directory."
CHANGED = "changed while it was read. The next run takes it."

_HELD_BYTES = 96 << 20
FAULTS: Any = (
    Unreadable,
    OSError,
    EOFError,
    UnicodeError,
    zlib.error,
    isal_zlib.error,
    pa.ArrowException,
)


class Damage(Exception):
    """A file turned out to be unreadable."""

    def __init__(self, damaged: DamagedFile) -> None:
        super().__init__(damaged)
        self.damaged = damaged


def read_piece(
    piece: Piece, columns: Columns, *, hopeful: bool = False, may_vanish: bool = False
) -> Iterator[Batch | BadRecord | DamagedFile]:
    """The documents of a piece in order, and whatever could not be read.

    A damaged part gives no rows. To be sure of that, a large part is read twice. A caller that
    can start again passes `hopeful` to read it once, and gets `Damage` if rows were already given.
    Other ranges of a damaged file may be in other pieces, and are the caller's to drop.

    A local file that is gone may be one that only the driver has. That is an error, unless the
    caller passes `may_vanish` and has the driver tell the two apart.
    """
    chunks: list[tuple[InputFile, Chunk]] = []
    size = 0
    for part in piece.parts:
        try:
            items = _checked(part, columns, hopeful)
        except Damage as damage:
            if damage.damaged.cause == GONE and not may_vanish:
                _refuse_if_unshared(part.file)
            yield damage.damaged
            continue
        for item in items:
            if isinstance(item, BadRecord):
                yield item
                continue
            for chunk in _bounded(item, columns):
                # A chunk that is large enough by itself is not copied to join a small one.
                if chunks and chunk.size >= BATCH_BYTES // 2:
                    yield Batch(chunks, columns)
                    chunks, size = [], 0
                chunks.append((part.file, chunk))
                size += chunk.size
                if size >= BATCH_BYTES * 2 // 3 or chunk.size >= BATCH_BYTES // 2:
                    yield Batch(chunks, columns)
                    chunks, size = [], 0
    if chunks:
        yield Batch(chunks, columns)


def read_part(part: Part, columns: Columns) -> Items:
    """The chunks and bad records of a part. Any failure to read it is raised as `Damage`."""
    file = part.file
    try:
        yield from READERS[file.format](part, columns)
        if not file.is_unchanged(files.entry(file.path)):
            raise Damage(DamagedFile(file.path, CHANGED, passing=True))
    except MemoryError:
        raise
    except FAULTS as error:
        raise Damage(diagnose(file, error)) from None


def _refuse_if_unshared(file: InputFile) -> None:
    if files.is_local(file.path) and file.modified:  # a broken link is listed without a time
        raise GenresparkError(
            f"{file.path} was listed, and then not found. If it was deleted, run the same command "
            f"again. {files.MUST_BE_SHARED}"
        )


def diagnose(file: InputFile, error: Exception) -> DamagedFile:
    if isinstance(error, FileNotFoundError):
        return DamagedFile(file.path, GONE, passing=True)
    if isinstance(error, Unreadable):
        return DamagedFile(file.path, str(error))
    cause = files.explain(error)
    if getattr(error, "errno", None) or "AWS Error" in cause:
        return DamagedFile(file.path, f"cannot be read: {cause}.", passing=True)
    return DamagedFile(file.path, f"is damaged or not yet whole: {cause}.")


def _checked(part: Part, columns: Columns, hopeful: bool) -> Iterable[Chunk | BadRecord]:
    """A part's items, held back until its end shows it to be whole, or too many are held."""
    items, held, size = read_part(part, columns), deque[Chunk | BadRecord](), 0
    for item in items:
        held.append(item)
        size += item.size if isinstance(item, Chunk) else len(item.record) + 200
        if hopeful and size > BATCH_BYTES:
            break
        if size > _HELD_BYTES:
            held.clear()
            deque(items, maxlen=0)
            return read_part(part, columns)
    return itertools.chain((held.popleft() for _ in range(len(held))), items)


def _bounded(chunk: Chunk, columns: Columns) -> Iterator[Chunk]:
    """A chunk in slices of about a batch, for when its rows were longer than those before."""
    rows = chunk.rows
    if chunk.size <= 2 * BATCH_BYTES or isinstance(rows, list) or columns.text is None:
        if len(rows):
            yield chunk
        return
    import pyarrow.compute as pc

    texts = rows.column(columns.text)
    lengths = pc.binary_length(texts.cast(pa.large_binary()))
    ends = np.cumsum(lengths.fill_null(0).to_numpy())
    cuts = [0, *(np.flatnonzero(np.diff(ends // BATCH_BYTES)) + 1).tolist(), len(rows)]
    for start, stop in itertools.pairwise(cuts):
        piece = rows.slice(start, stop - start)
        yield Chunk(piece, chunk.positions[start:stop], piece.nbytes)
