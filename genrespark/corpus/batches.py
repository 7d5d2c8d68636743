"""A batch of documents, from one file or many small ones."""

import functools
import itertools
import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from genrespark.corpus.listing import InputFile
from genrespark.corpus.records import Chunk, Columns, Rows
from genrespark.corpus.values import common_type, storable, to_json, type_of

Indices = NDArray[np.intp]


class Batch:
    """Documents in file order. `texts`, `files` and `positions` have one value for each."""

    def __init__(self, chunks: Sequence[tuple[InputFile, Chunk]], columns: Columns) -> None:
        self.columns = columns
        self.size = sum(chunk.size for _, chunk in chunks)
        self.spans = [(file.path, len(chunk.rows)) for file, chunk in chunks]
        positions = itertools.chain.from_iterable(chunk.positions for _, chunk in chunks)
        self.positions: NDArray[np.int64] = np.fromiter(positions, np.int64)
        # Runs of rows with one schema, so that what follows costs nothing per small file.
        self.segments: list[Rows] = []
        all_rows = (_with_fields(chunk.rows, file.fields) for file, chunk in chunks)
        for schema, group in itertools.groupby(
            all_rows, lambda rows: getattr(rows, "schema", None)
        ):
            run = list(group)
            if schema is None:
                self.segments.append(list(itertools.chain.from_iterable(run)))
            else:
                self.segments.append(run[0] if len(run) == 1 else pa.concat_batches(run))

    def __len__(self) -> int:
        return len(self.positions)

    @functools.cached_property
    def texts(self) -> pa.Array:
        """A string or large_string array, which may hold nulls."""
        arrays = [_texts(column_of(rows, self.columns.text or "text")) for rows in self.segments]
        if len(arrays) == 1:
            return arrays[0]
        return pa.concat_arrays([array.cast(pa.large_string()) for array in arrays])

    @functools.cached_property
    def files(self) -> pa.Array:
        paths, counts = zip(*self.spans, strict=True)
        return pa.array(paths, pa.string()).take(np.repeat(np.arange(len(paths)), counts))

    def strings(self, name: str) -> pa.Array:
        """Any column as strings: null where it is absent or empty. Cast it to get numbers."""
        import pyarrow.compute as pc

        array = pa.concat_arrays([_strings(column_of(rows, name)) for rows in self.segments])
        return pc.if_else(pc.equal(array, ""), None, array)

    @functools.cached_property
    def ids(self) -> pa.Array:
        """The id column as strings, with file#position where one is missing."""
        import pyarrow.compute as pc

        ids = self.strings(self.columns.id)
        if not ids.null_count:
            return ids
        positions = pa.array(self.positions).cast(pa.string())
        return pc.coalesce(ids, pc.binary_join_element_wise(self.files, positions, "#"))

    def take(self, indices: Indices | None = None) -> Iterator[Rows]:
        """The rows at ascending `indices` (all by default), a segment at a time."""
        start = 0
        for rows in self.segments:
            if indices is None:
                yield rows
                continue
            first, last = np.searchsorted(indices, [start, start + len(rows)])
            if first < last:
                own = indices[first:last] - start
                yield [rows[i] for i in own.tolist()] if isinstance(rows, list) else rows.take(own)
            start += len(rows)

    def subset(self, indices: Indices) -> "Batch":
        """A batch of the documents at ascending `indices`."""
        paths, counts = zip(*self.spans, strict=True)
        counts = np.diff(np.searchsorted(indices, np.cumsum([0, *counts]))).tolist()
        batch = Batch([], self.columns)
        batch.spans = [span for span in zip(paths, counts, strict=True) if span[1]]
        batch.positions, batch.segments = self.positions[indices], list(self.take(indices))
        batch.size = self.size * len(indices) // len(self)
        return batch

    def types(self, most_records: float = math.inf) -> Iterator[tuple[str, pa.DataType]]:
        """The name and type of each column, once for each segment that has it.

        Beyond `most_records`, a Python record is looked at only if it has a new field.
        """
        for rows in self.segments:
            if isinstance(rows, list):
                seen: dict[str, dict[pa.DataType, None]] = {}
                for number, record in enumerate(rows):
                    if number < most_records or not record.keys() <= seen.keys():
                        for name, value in record.items():
                            seen.setdefault(name, {})[type_of(value)] = None
                yield from ((name, common_type(kinds)) for name, kinds in seen.items())
            else:
                yield from ((f.name, storable(f.type, null=pa.null())) for f in rows.schema)


def column_of(rows: Rows, name: str) -> pa.Array | list[Any]:
    """A column's values, null where it is absent."""
    if isinstance(rows, list):
        return [record.get(name) for record in rows]
    index = rows.schema.get_field_index(name)
    return rows.column(index) if index >= 0 else pa.nulls(len(rows))


def _with_fields(rows: Rows, fields: dict[str, Any]) -> Rows:
    if not isinstance(rows, list):
        # Arrow cannot yet take rows from view types.
        if any(kind in _VIEWS for kind in rows.schema.types):
            rows = rows.cast(pa.schema((f.name, _VIEWS.get(f.type, f.type)) for f in rows.schema))
        for name, value in fields.items():
            if name not in rows.schema.names:
                rows = rows.append_column(name, pa.repeat(value, len(rows)))
    elif fields:
        for record, (name, value) in itertools.product(rows, fields.items()):
            record.setdefault(name, value)
    return rows


_VIEWS = {pa.string_view(): pa.large_string(), pa.binary_view(): pa.large_binary()}


def _texts(values: pa.Array | list[Any]) -> pa.Array:
    if isinstance(values, list):
        return pa.array(values, pa.large_string())
    return values.cast(pa.string()) if values.type == pa.null() else values


def _strings(values: pa.Array | list[Any]) -> pa.Array:
    if isinstance(values, pa.Array):
        if not isinstance(values.type, pa.BaseExtensionType) and values.type != pa.float64():
            try:
                return values.cast(pa.string())
            except pa.ArrowException:
                pass
        values = values.to_pylist()
    return pa.array(
        [v if v is None or type(v) is str else _spelled(v) for v in values], pa.string()
    )


def _spelled(value: Any) -> str | None:
    if isinstance(value, float):  # pandas stores whole numbers beside missing ones as floats
        return None if value != value else repr(value).removesuffix(".0")
    return to_json(value).strip('"')
