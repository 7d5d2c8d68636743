"""Parquet, in batches bounded in bytes however large its row groups are."""

import contextlib
import math
from collections.abc import Iterator

import pyarrow as pa
import pyarrow.parquet as pq

from genrespark.corpus import files
from genrespark.corpus.listing import InputFile
from genrespark.corpus.records import (
    BATCH_BYTES,
    Chunk,
    Columns,
    Items,
    Part,
    Unreadable,
    distinct_names,
    no_text,
)
from genrespark.corpus.values import is_text

# Repeated texts are stored once, so the footer can understate their size a thousandfold.
# The first rows are therefore few, and later batches are sized by those already read.
_FIRST_ROWS = 64
_MOST_ROWS = 4096
_SMALL_FILE_BYTES = 1 << 20


def read(part: Part, columns: Columns) -> Items:
    with _open(part.file) as file:
        stored = file.schema_arrow.names
        renames = columns.renames(stored)
        wanted = None
        if columns.only:
            wanted = [name for name in stored if renames.get(name, name) in columns.names]
        text = None
        if columns.text is not None:
            names = [renames.get(name, name) for name in stored]
            text = stored[_text_index(file, names, columns.text)]
        rename = renames or len(set(stored)) < len(stored)
        if not file.metadata.num_rows:
            empty = pa.RecordBatch.from_pylist([], file.schema_arrow)
            yield Chunk(_renamed(_with_plain_text(empty, text), renames), (), 0)
        for position, rows in _rows(file, part, wanted, text):
            rows = _renamed(rows, renames) if rename else rows
            yield Chunk(rows, range(position, position + len(rows)), rows.nbytes)


def row_groups(file: InputFile) -> list[tuple[int, int]]:
    """The rows and decompressed bytes of each row group."""
    with _open(file) as opened:
        groups = map(opened.metadata.row_group, range(opened.num_row_groups))
        return [(group.num_rows, group.total_byte_size) for group in groups]


@contextlib.contextmanager
def _open(file: InputFile) -> Iterator[pq.ParquetFile]:
    # Writers name a file part.gz.parquet or part.parquet.gzip after the codec of its pages.
    with files.open_input(file.path) as stream:
        small = file.size <= _SMALL_FILE_BYTES
        yield pq.ParquetFile(
            pa.BufferReader(stream.read_buffer()) if small else stream,
            buffer_size=0 if small else (1 << 16 if files.is_local(file.path) else 8 << 20),
            pre_buffer=False,
            coerce_int96_timestamp_unit="us",  # nanoseconds overflow outside 1677-2262
            page_checksum_verification=True,
        )


def _rows(
    file: pq.ParquetFile, part: Part, wanted: list[str] | None, text: str | None
) -> Iterator[tuple[int, pa.RecordBatch]]:
    """The part's rows, each batch with the position of its first."""
    stop = file.metadata.num_rows if part.stop is None else part.stop
    end, seen_row_bytes = 0, BATCH_BYTES / _FIRST_ROWS
    for index in range(file.num_row_groups):
        group = file.metadata.row_group(index)
        position, end = end, end + group.num_rows
        if end <= part.start or position >= stop or position == end:
            continue
        stored_row_bytes = group.total_byte_size / group.num_rows
        count = _rows_in_a_batch(max(stored_row_bytes, seen_row_bytes), group.num_rows)
        for stored in file.iter_batches(count, [index], wanted, use_threads=False):
            rows = _with_plain_text(stored, text)
            seen_row_bytes = max(rows.get_total_buffer_size() / len(rows), seen_row_bytes / 64)
            first, last = max(part.start - position, 0), min(stop - position, len(rows))
            if first < last:
                yield position + first, rows.slice(first, last - first)
            position += len(rows)
            if position >= stop:
                return
            count = _rows_in_a_batch(max(stored_row_bytes, seen_row_bytes), end - position)
            file.reader.set_batch_size(count)
        if position != end:
            raise Unreadable("has fewer rows than its footer says.")


def _rows_in_a_batch(row_bytes: float, left: int) -> int:
    """As many as divide the rest of a row group evenly."""
    about = max(1, min(_MOST_ROWS, BATCH_BYTES / max(row_bytes, 1)))
    return max(1, math.ceil(left / max(1, round(left / about))))


def _renamed(rows: pa.RecordBatch, renames: dict[str, str]) -> pa.RecordBatch:
    return rows.rename_columns(distinct_names(renames.get(n, n) for n in rows.schema.names))


def _with_plain_text(rows: pa.RecordBatch, text: str | None) -> pa.RecordBatch:
    """Texts that are stored as bytes, views or a dictionary, as strings."""
    index = rows.schema.names.index(text) if text is not None else None
    if index is None or rows.column(index).type in (pa.string(), pa.large_string()):
        return rows
    return rows.set_column(index, text, rows.column(index).cast(pa.large_string()))


def _text_index(file: pq.ParquetFile, names: list[str], text: str) -> int:
    if text not in names:
        first = next(file.iter_batches(1, use_threads=False), None) if file.num_row_groups else None
        raise no_text(text, first.to_pylist()[0] if first else dict.fromkeys(names))
    kind = file.schema_arrow.types[names.index(text)]
    if not is_text(kind):
        raise Unreadable(
            f'has {kind} in column "{text}", not text. Name another with --text-column.'
        )
    return names.index(text)
