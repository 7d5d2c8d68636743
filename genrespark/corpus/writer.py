"""Write Parquet so that readers never see part of a file."""

import contextlib
import uuid
from collections.abc import Iterator
from types import TracebackType

import pyarrow as pa
import pyarrow.parquet as pq

from genrespark.corpus import files
from genrespark.corpus.records import BadRecord
from genrespark.errors import GenresparkError

ERRORS = pa.schema(
    {"file": pa.string(), "position": pa.int64(), "cause": pa.string(), "record": pa.string()}
)
EMPTY_FILE = "part-empty.parquet"

_HELD_BYTES = 24 << 20  # over all the datasets of one writer
_FILE_BYTES = 512 << 20
_SHORT_STRING = 200


class ParquetWriter:
    """One task's files in any number of datasets below `root`, named part-NAME-000.parquet.

    Files wait in `staging` until `publish`. A second attempt under the same name replaces the
    files of the first, so retried and speculative tasks double no rows.
    """

    def __init__(self, root: str, name: str, staging: str) -> None:
        self._root, self._name, self._staging = root, name, staging
        self._held: dict[str, list[pa.Table]] = {}
        self._held_bytes: dict[str, int] = {}
        self._open: dict[str, tuple[pa.NativeFile, pq.ParquetWriter]] = {}
        self._staged: dict[str, list[str]] = {}
        self._bad: list[BadRecord] = []

    def __enter__(self) -> "ParquetWriter":
        return self

    def __exit__(self, kind: object, error: object, traceback: TracebackType | None) -> None:
        """Drop whatever was not published."""
        for dataset in list(self._open):
            with contextlib.suppress(OSError):
                self._close(dataset)
        for path in (path for paths in self._staged.values() for path in paths):
            with contextlib.suppress(OSError):
                files.delete(path)

    def write(self, dataset: str, table: pa.Table) -> None:
        """Add rows to a dataset: a folder's path from the root, such as "subsets/news"."""
        if len(table):
            self._held.setdefault(dataset, []).append(table)
            self._held_bytes[dataset] = self._held_bytes.get(dataset, 0) + table.nbytes
            while sum(self._held_bytes.values()) > _HELD_BYTES:
                self._flush(max(self._held_bytes, key=self._held_bytes.__getitem__))

    def write_error(self, record: BadRecord) -> None:
        """Add a record to the dataset "errors"."""
        self._bad.append(record)
        if len(self._bad) >= 1000 or len(record.record) > _HELD_BYTES // 1000:
            self._write_errors()

    def publish(self) -> dict[str, list[str]]:
        """Move the files into their datasets. Returns each dataset's, as paths from the root."""
        self._write_errors()
        for dataset in list(self._held):
            self._flush(dataset)
        published: dict[str, list[str]] = {}
        with writing_to(self._root):
            for dataset in list(self._open):
                self._close(dataset)
            for dataset, paths in self._staged.items():
                for number, path in enumerate(paths):
                    target = f"{dataset}/part-{self._name}-{number:03}.parquet"
                    files.move(path, f"{self._root}/{target}")
                    published.setdefault(dataset, []).append(target)
        self._staged.clear()
        return published

    def _write_errors(self) -> None:
        self.write("errors", pa.Table.from_pylist([vars(bad) for bad in self._bad], ERRORS))
        self._bad.clear()

    def _flush(self, dataset: str) -> None:
        table = pa.concat_tables(self._held.pop(dataset))
        del self._held_bytes[dataset]
        with writing_to(self._root):
            if dataset not in self._open:
                path = f"{self._staging}/{uuid.uuid4().hex}.tmp"
                self._staged.setdefault(dataset, []).append(path)
                stream = files.open_output(path)
                self._open[dataset] = stream, _start(stream, table)
            stream, writer = self._open[dataset]
            writer.write_table(table)
            if stream.tell() > _FILE_BYTES:
                self._close(dataset)

    def _close(self, dataset: str) -> None:
        stream, writer = self._open.pop(dataset)
        with stream:
            try:
                writer.close()
            finally:
                writer.is_open = False  # or its finaliser tries again, and prints the failure


def _start(stream: pa.NativeFile, table: pa.Table) -> pq.ParquetWriter:
    """Dictionaries and statistics cost more than they give on texts and posteriors."""
    short = [
        name
        for name, column in zip(table.column_names, table.columns, strict=True)
        if column.nbytes <= _SHORT_STRING * len(table) and not pa.types.is_nested(column.type)
    ]
    repeating = [name for name in short if table[name].type == pa.string() and name != "id"]
    return pq.ParquetWriter(
        stream,
        table.schema,
        compression="snappy",
        use_dictionary=repeating,
        write_statistics=short,
        write_batch_size=64,
    )


def write_empty(folder: str, schema: pa.Schema, staging: str | None = None) -> None:
    """Give a dataset without rows a file, so that it opens and shows its columns."""
    sink = pa.BufferOutputStream()
    pq.ParquetWriter(sink, schema).close()
    files.write_bytes(f"{folder}/{EMPTY_FILE}", sink.getvalue().to_pybytes(), staging=staging)


@contextlib.contextmanager
def writing_to(folder: str) -> Iterator[None]:
    """Turn a failure of the disk or the store into a message."""
    try:
        yield
    except OSError as error:
        raise GenresparkError(
            f"Cannot write to {folder}: {files.explain(error)}. "
            "Put that right, and run the same command again."
        ) from None
