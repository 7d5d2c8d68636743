"""The passes that `select` makes over a pool's files."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack
from functools import partial
from typing import Any, TypeVar

import msgspec
from pyspark import RDD, Broadcast, StorageLevel
from pyspark.sql import SparkSession

from genrespark.corpus.inputs import Columns, DamagedFile, Piece
from genrespark.corpus.progress import OnProgress
from genrespark.selection.budget import Keys
from genrespark.selection.job.keys import distinct, spread
from genrespark.selection.job.output import Output, Written
from genrespark.selection.job.samples import TextSample
from genrespark.selection.job.scanning import (
    Findings,
    Scanner,
    read_around_damage,
    sample_texts,
    without,
)
from genrespark.spark.select_blocks import KeyBlocks, exchange, merge_all
from genrespark.spark.tasks import metered

Value = TypeVar("Value")

_KEYS_IN_A_BLOCK = 2_000_000


class Pool(ExitStack):
    """Pieces, less the files found damaged. On exit it frees what it put on the cluster."""

    def __init__(self, spark: SparkSession, pieces: Sequence[Piece], columns: Columns) -> None:
        super().__init__()
        self.spark, self.pieces, self.columns = spark, list(pieces), columns
        self.text_only = msgspec.structs.replace(columns, only=True)
        self.damaged: dict[str, DamagedFile] = {}
        self._with_errors: set[int] = set()

    def share(self, value: Value) -> "Broadcast[Value]":
        shared = self.spark.sparkContext.broadcast(value)
        self.callback(shared.unpersist)
        return shared

    def keep(self, values: "RDD[Value]") -> "RDD[Value]":
        self.callback(values.unpersist)
        return values.persist(StorageLevel.MEMORY_AND_DISK)

    def sample(self, seed: int) -> TextSample:
        columns, work = self.text_only, partial(sample_texts, seed=seed)
        while True:
            samples = self._each_piece(lambda _, piece: read_around_damage(piece, columns, work))
            sample, damaged = merge_all(samples, lambda a, b: (a[0].merged(b[0]), a[1] | b[1]))
            if not self._drop(damaged):
                return sample

    def scan(self, scanner: Scanner, on_progress: OnProgress | None) -> tuple[Findings, KeyBlocks]:
        """What the pool holds, and a key for each distinct text and part.

        Every column is read, so that damage anywhere shows now, and not when writing.
        """
        shared, columns = self.share(scanner), self.columns
        with metered(self.spark, sum(piece.weight for piece in self.pieces), on_progress) as meter:

            def scan(number: int, piece: Piece) -> tuple[Findings, dict[str, DamagedFile], Keys]:
                work = partial(shared.value.scan, piece=number)
                (findings, keys), damaged = read_around_damage(piece, columns, work)
                meter.add(piece.weight, findings.documents, findings.bytes)
                return findings, damaged, keys

            scans = self.keep(self._each_piece(scan))
            reports = scans.map(lambda found: found[:2]).collect()
        dropped = self._drop({path: why for _, found in reports for path, why in found.items()})
        good = {number: found for number, (found, _) in enumerate(reports) if number not in dropped}
        self._with_errors = {number for number, found in good.items() if found.errors}
        findings = sum(good.values(), Findings())

        blocks = scans.mapPartitionsWithIndex(
            lambda number, found: [keys for _, _, keys in found if number not in dropped]
        )
        count = findings.offered.total() // _KEYS_IN_A_BLOCK + 1
        blocks = KeyBlocks(blocks).regrouped(
            partial(spread, buckets=count), count, lambda _, keys: [distinct(keys)]
        )
        return findings, KeyBlocks(self.keep(blocks))

    def revisit(
        self, keys: KeyBlocks, work: Callable[[Piece, int, Keys], Iterable[Value]]
    ) -> "RDD[Value]":
        """`work` on each piece that has any of these keys or a bad record, its number, and them."""
        pieces, with_errors = self.share(self.pieces), self._with_errors

        def visit(number: int, own: Keys) -> Iterable[Value]:
            is_needed = len(own) or number in with_errors
            return work(pieces.value[number], number, own) if is_needed else []

        return keys.regrouped(lambda keys: keys["piece"], len(self.pieces), visit)

    def write(self, chosen: KeyBlocks, output: Output) -> Written:
        rows = self.revisit(chosen, output.gather)
        written = exchange(rows, len(output.shards), lambda *shard: [output.write(*shard)])
        return merge_all(written, Written.merged)

    def _each_piece(self, work: Callable[[int, Piece], Any]) -> "RDD[Any]":
        pieces, count = self.share(self.pieces), len(self.pieces)
        numbers = self.spark.sparkContext.parallelize(range(count), count)
        return numbers.map(lambda number: work(number, pieces.value[number]))

    def _drop(self, damaged: dict[str, DamagedFile]) -> set[int]:
        """Leave these files out from now on. Returns the pieces that were ranges of them."""
        self.damaged |= damaged
        ranges = {
            number
            for number, piece in enumerate(self.pieces)
            if any(part.stop is not None and part.file.path in damaged for part in piece.parts)
        }
        self.pieces = [without(piece, damaged) for piece in self.pieces]
        return ranges
