"""Move and sum NumPy blocks across a cluster.

These are RDDs of a few large values, not DataFrames of rows: the same NumPy code then ranks a pool
in memory and on a cluster, and no query has to be planned for each short step.
"""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, TypeVar

from pyspark import RDD

from genrespark.selection.budget import Keys
from genrespark.selection.job.keys import Census, groups, joined

Value = TypeVar("Value")
Result = TypeVar("Result")

_FAN_IN = 12


def merge_all(values: "RDD[Value]", merge: Callable[[Value, Value], Value]) -> Value:
    """Merge in a tree, so that the driver gets a dozen values or so from any number of tasks."""
    depth = math.ceil(math.log(max(values.getNumPartitions(), 2), _FAN_IN))
    return values.treeReduce(merge, depth)


def exchange(
    addressed: "RDD[tuple[int, Value]]",
    count: int,
    receive: Callable[[int, Iterator[Value]], Iterable[Result]],
) -> "RDD[Result]":
    """Send each value to the task of its number, below `count`. Each task calls `receive` once."""
    return addressed.partitionBy(count, int).mapPartitionsWithIndex(
        lambda number, pairs: receive(number, (value for _, value in pairs))
    )


@dataclass(frozen=True)
class KeyBlocks:
    """One block of keys in each partition."""

    blocks: "RDD[Keys]"

    def where(self, condition: Callable[[Keys], Any]) -> "KeyBlocks":
        return KeyBlocks(self.blocks.map(lambda keys: keys[condition(keys)]))

    def fold(self, describe: Callable[[Keys], Any], merge: Callable[[Any, Any], Any]) -> Any:
        return merge_all(self.blocks.map(describe), merge)

    def census(self, parts: int) -> list[Census]:
        return self.fold(
            lambda keys: [Census.of(keys[keys["part"] == part]) for part in range(parts)],
            lambda ours, theirs: list(map(Census.__add__, ours, theirs)),
        )

    def regrouped(
        self,
        bucket_of: Callable[[Keys], Any],
        count: int,
        work: Callable[[int, Keys], Iterable[Result]],
    ) -> "RDD[Result]":
        """`work` on each of `count` buckets: its number, and all the keys that belong in it."""
        addressed = self.blocks.flatMap(
            lambda keys: [(bucket, keys[rows]) for bucket, rows in groups(bucket_of(keys))]
        )
        return exchange(addressed, count, lambda number, blocks: work(number, joined(blocks)))
