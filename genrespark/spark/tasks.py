"""Run a function over pieces of work, one Spark task each, and watch the progress."""

import contextlib
import pickle
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple, TypeVar

from pyspark.sql import DataFrame, SparkSession

from genrespark.corpus.progress import OnProgress, Progress

Item = TypeVar("Item")
Value = TypeVar("Value")


def one_partition_each(spark: SparkSession, count: int) -> DataFrame:
    """Rows with `id` from 0 to count - 1, each in a partition of its own, run in that order."""
    return spark.range(0, count, 1, count)


def map_items(
    spark: SparkSession, items: Sequence[Item], function: Callable[[Item], Value]
) -> list[Value]:
    """`function` of each item, computed on executors in one job. The values should be small."""
    if not items:
        return []
    shared = spark.sparkContext.broadcast([pickle.dumps(item) for item in items])

    def run(frames: Any) -> Iterator[Any]:
        import pandas as pd

        for frame in frames:
            values = [function(pickle.loads(shared.value[index])) for index in frame["id"]]
            yield pd.DataFrame({"value": [pickle.dumps(value) for value in values]})

    rows = one_partition_each(spark, len(items)).mapInPandas(run, "value binary").collect()
    shared.unpersist()
    return [pickle.loads(row.value) for row in rows]


class Meter(NamedTuple):
    """Tasks report their work here. It reaches the driver as each one ends."""

    weight: Any
    documents: Any
    size: Any

    def add(self, weight: int, documents: int, size: int) -> None:
        for accumulator, amount in zip(self, (weight, documents, size), strict=True):
            accumulator.add(amount)


@contextlib.contextmanager
def metered(spark: SparkSession, weight: int, on_progress: OnProgress | None) -> Iterator[Meter]:
    """A meter for work of this total weight. `on_progress` hears of it twice a second."""
    meter = Meter(*(spark.sparkContext.accumulator(0) for _ in Meter._fields))
    started, stop = time.monotonic(), threading.Event()

    def report() -> None:
        if on_progress:
            done, documents, size = (accumulator.value for accumulator in meter)
            on_progress(
                Progress(done / max(weight, 1), documents, size, time.monotonic() - started)
            )

    def watch() -> None:
        while not stop.wait(0.5):
            report()

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield meter
    finally:
        stop.set()
        watcher.join()
    report()
