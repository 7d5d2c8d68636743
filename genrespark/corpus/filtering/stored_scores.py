"""Scores that already exist, from an earlier output or from Spark NLP, matched to batches."""

from collections.abc import Iterable, Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from genrespark.corpus import files
from genrespark.corpus.batches import Batch
from genrespark.errors import GenresparkError


class StoredScores:
    """Gives each batch its rows from a stream of scores, passing over those of other files."""

    def __init__(self, stream: Iterable[pa.Table]) -> None:
        self._stream = iter(stream)
        self._ahead: list[pa.Table] = []

    def __call__(self, batch: Batch) -> pa.Table:
        paths = pa.array([path for path, _ in batch.spans], pa.string())
        found, wanted = [], len(batch)
        while wanted and (table := self._next()) is not None:
            rows = np.flatnonzero(pc.is_in(table["file"], paths).to_numpy())[:wanted]
            if len(rows):
                end = int(rows[-1]) + 1
                found.append(table.slice(0, end) if end == len(rows) else table.take(rows))
                wanted -= len(rows)
                self._ahead = [] if wanted else [table.slice(end)]
        if not wanted:
            scores = pa.concat_tables(found)
            if np.array_equal(scores["position"].to_numpy(), batch.positions):
                return scores
        raise GenresparkError(
            f"The documents of {paths[0]} no longer match their posteriors. "
            "Run again, without --from if you gave it."
        )

    def _next(self) -> pa.Table | None:
        return self._ahead.pop() if self._ahead else next(self._stream, None)


def read_outputs(paths: Iterable[str]) -> Iterator[pa.Table]:
    """The rows of files that `filter` wrote, in order."""
    for path in paths:
        try:
            with files.open_input(path) as stream:
                file = pq.ParquetFile(stream)
                for group in range(file.num_row_groups):
                    yield file.read_row_group(group, use_threads=False)
        except (OSError, pa.ArrowInvalid) as error:
            raise GenresparkError(
                f"Cannot read {path}: {files.explain(error)}. "
                "Restore it, or filter the input afresh into a new folder."
            ) from None
