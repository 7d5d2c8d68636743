"""Run a function over pieces of work, one Spark task each, and watch the progress."""

import contextlib
import pickle
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple, TypeVar

from pyspark.sql import DataFrame, SparkSession
from pyspark.sql.types import BinaryType, StructType

from genrespark.corpus.progress import OnProgress, Progress

Item = TypeVar("Item")
Value = TypeVar("Value")


def one_partition_each(spark: SparkSession, count: int) -> DataFrame:
    """Rows with `id` from 0 to count - 1, each in a partition of its own, run in that order."""
    return spark.range(0, count, 1, count)


def map_items(
    spark: SparkSession,
    items: Sequence[Item],
    function: Callable[[Item], Value],
    *,
    as_udf: bool = True,
) -> list[Value]:
    """`function` of each item, computed on executors in one job. The values should be small.

    It runs in a pandas UDF, or else over an RDD, which saves the seconds that Spark SQL takes
    to start.
    """
    if not items:
        return []
    context, count = spark.sparkContext, len(items)
    shared = context.broadcast([pickle.dumps(item) for item in items])

    def run(index: int) -> Value:
        return function(pickle.loads(shared.value[index]))

    def run_frames(frames: Any) -> Iterator[Any]:
        import pandas as pd

        for frame in frames:
            yield pd.DataFrame({"value": [pickle.dumps(run(index)) for index in frame["id"]]})

    if as_udf:
        schema = StructType().add("value", BinaryType())
        rows = one_partition_each(spark, count).mapInPandas(run_frames, schema).collect()
        values = [pickle.loads(row.value) for row in rows]
    else:
        values = context.parallelize(range(count), count).map(run).collect()
    shared.unpersist()
    return values


@contextlib.contextmanager
def workers_preparing(
    spark: SparkSession, count: int, prepare: Callable[[], None]
) -> Iterator[None]:
    """Run `prepare` in up to `count` Python workers while this block plans its first query.

    Spark SQL takes seconds to start on one core. The workers import and load on the others.
    """
    count = min(count, spark.sparkContext.defaultParallelism)
    job = spark.sparkContext.parallelize(range(count), count).map(lambda _: prepare())

    def run() -> None:
        with contextlib.suppress(Exception):  # the real job meets the same failure, and reports it
            job.collect()

    # A UDF reuses an RDD's worker only if their environments are equal, and this sets a variable.
    setting = "spark.sql.execution.pyspark.udf.simplifiedTraceback.enabled"
    threading.Thread(target=run, daemon=True).start()
    before = spark.conf.get(setting)
    spark.conf.set(setting, "false")
    try:
        yield
    finally:
        spark.conf.set(setting, str(before))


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
