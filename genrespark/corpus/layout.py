"""The schema of documents as they are written out: every input column, then ours."""

import hashlib
from collections.abc import Iterable, Mapping
from typing import Any

import msgspec
import numpy as np
import pyarrow as pa

from genrespark.corpus.batches import Batch, Indices, column_of
from genrespark.corpus.records import Rows
from genrespark.corpus.values import common_type, fit, storable, to_json

PREFIX = "genrespark_"
_MOST_COLUMNS = 1000


def input_schema(types: Iterable[tuple[str, pa.DataType]], id_column: str) -> pa.Schema:
    """One schema for the columns seen. Of names that differ only in case, the first is kept."""
    seen: dict[str, dict[pa.DataType, None]] = {}
    for name, kind in types:
        seen.setdefault(name, {})[kind] = None
    fields: dict[str, pa.Field] = {}
    for name, kinds in seen.items():
        kind = pa.string() if name == id_column and pa.string() in kinds else common_type(kinds)
        if name == id_column and pa.types.is_integer(kind) and kind != pa.uint64():
            kind = pa.int64()  # later files may count higher
        if name and (name == id_column or name.lower() not in fields):
            fields[name.lower()] = pa.field(name, storable(kind))
    return pa.schema(list(fields.values())[:_MOST_COLUMNS])


class Layout(msgspec.Struct, frozen=True, dict=True):
    """An output schema, which can be stored as JSON. `names` gives our columns' names in it.

    Whatever has no column of its own, or does not fit it, goes as JSON into the last column.
    """

    serialised: bytes
    inputs: int  # how many of the columns come from the input
    names: dict[str, str]

    @classmethod
    def of(cls, inputs: pa.Schema, id_column: str, ours: Mapping[str, pa.DataType]) -> "Layout":
        """The input's columns, `id`, those in `ours`, and the extra one."""
        given = inputs.field(id_column).type if id_column in inputs.names else None
        id_type = given if given is not None and pa.types.is_integer(given) else pa.string()
        fields, names = list(inputs), {}
        for name, kind in {"id": id_type, **ours, f"{PREFIX}extra": pa.string()}.items():
            names[name] = name
            if name == "id" == id_column and given == id_type:
                continue
            while names[name].lower() in (field.name.lower() for field in fields):
                names[name] = PREFIX + names[name]
            fields.append(pa.field(names[name], kind))
        return cls(pa.schema(fields).serialize().to_pybytes(), len(inputs), names)

    @property
    def schema(self) -> pa.Schema:
        if "_schema" not in self.__dict__:
            self.__dict__["_schema"] = pa.ipc.read_schema(pa.py_buffer(self.serialised))
        return self.__dict__["_schema"]

    @property
    def id_type(self) -> pa.DataType:
        return self.schema.field(self.names["id"]).type

    @property
    def extra_column(self) -> str:
        return self.names[f"{PREFIX}extra"]

    def ids(self, batch: Batch) -> pa.Array:
        """Each document's id. In a column of integers, a missing one is a hash of file#position."""
        if self.id_type == pa.string():
            return batch.ids
        ids = self._integer_ids(batch)
        if not ids.null_count:
            return ids
        numbers = ids.fill_null(0).to_numpy().copy()
        for row in np.flatnonzero(ids.is_null().to_numpy(zero_copy_only=False)).tolist():
            key = f"{batch.files[row].as_py()}#{batch.positions[row]}".encode()
            digest = hashlib.blake2b(key, digest_size=8).digest()
            # With the top bit set it is negative, or huge if unsigned, and so unlike a real id.
            numbers.view(np.uint64)[row] = int.from_bytes(digest) | 1 << 63
        return pa.array(numbers)

    def replaced_ids(self, batch: Batch) -> int:
        """How many documents have an id that a column of integers cannot hold."""
        if self.id_type == pa.string() or not (unfit := self._integer_ids(batch).null_count):
            return 0
        return unfit - batch.strings(batch.columns.id).null_count

    def _integer_ids(self, batch: Batch) -> pa.Array:
        columns = (column_of(rows, batch.columns.id) for rows in batch.take())
        return pa.concat_arrays([fit(column, self.id_type)[0] for column in columns])

    def table(self, batch: Batch, indices: Indices | None = None, **ours: Any) -> pa.Table:
        """The rows at ascending `indices` (all by default), with a value of each of ours a row."""
        segments = [self._fit(rows, batch.columns.id) for rows in batch.take(indices)]
        if not segments:
            return self.schema.empty_table()
        columns = {name: pa.chunked_array([s[name] for s in segments]) for name in segments[0]}
        ids = ours.pop("id") if "id" in ours else None
        if ids is None:
            ids = self.ids(batch) if indices is None else self.ids(batch).take(indices)
        columns |= {self.names[name]: values for name, values in {"id": ids, **ours}.items()}
        return pa.table([columns[name] for name in self.schema.names], schema=self.schema)

    def _fit(self, rows: Rows, id_column: str) -> dict[str, pa.Array]:
        columns: dict[str, pa.Array] = {}
        extras: dict[int, dict[str, Any]] = {}
        for field in list(self.schema)[: self.inputs]:
            columns[field.name], misfits = fit(column_of(rows, field.name), field.type)
            if field.name == id_column == self.names["id"] and field.type == pa.string():
                continue  # spelled out in our id column
            for row, value in misfits.items():
                extras.setdefault(row, {})[field.name] = value
        if not isinstance(rows, list):
            others = [name for name in rows.schema.names if name not in columns]
            records = rows.select(others).to_pylist() if others else []
        else:
            records = rows
        for row, record in enumerate(records):
            if not record.keys() <= columns.keys():
                late = {k: v for k, v in record.items() if k not in columns and v is not None}
                extras.setdefault(row, {}).update(late)
        spelled: list[str | None] = [None] * len(rows)
        for row, fields in extras.items():
            spelled[row] = to_json(fields) if fields else None
        return {**columns, self.extra_column: pa.array(spelled, pa.string())}
