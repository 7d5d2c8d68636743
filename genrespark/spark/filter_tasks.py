"""Do the tasks of `filter` on executors, with either engine."""

import gc
import itertools
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
from pyspark.sql import SparkSession

from genrespark.corpus import files
from genrespark.corpus.batches import Batch
from genrespark.corpus.filtering.ledger import Ledger, Task
from genrespark.corpus.filtering.planning import Source
from genrespark.corpus.filtering.stored_scores import StoredScores, read_outputs
from genrespark.corpus.filtering.task import Scorer, read_task, run_task
from genrespark.corpus.progress import OnProgress
from genrespark.spark.tasks import Meter, map_items, metered, one_partition_each, workers_preparing

_TEXTS = pa.schema(
    {"task": pa.int64(), "file": pa.string(), "position": pa.int64(), "text": pa.string()}
)
_models: dict[str, Any] = {}  # this worker's latest, by fingerprint


def run_tasks(
    spark: SparkSession,
    ledger: Ledger,
    tasks: Sequence[Task],
    source: Source | None,
    on_progress: OnProgress | None,
) -> None:
    """Leave a receipt for every task. Those whose posteriors `source` has are not tagged."""
    work = [(task, source.posteriors_for(task.piece) if source else None) for task in tasks]
    bare = Ledger(ledger.folder, ledger.settings)  # executors need no plans or receipts
    with metered(spark, sum(task.piece.weight for task in tasks), on_progress) as meter:
        if ledger.settings.choices.engine == "spark-nlp":
            _through_the_jvm(spark, bare, [task for task, stored in work if stored is None], meter)
            work = [(task, stored) for task, stored in work if stored is not None]
        _in_python(spark, bare, work, meter)


def _in_python(
    spark: SparkSession, ledger: Ledger, work: list[tuple[Task, list[str] | None]], meter: Meter
) -> None:
    """One pandas UDF reads, scores and writes, so no text passes through the JVM."""
    is_needed = any(stored is None for _, stored in work)
    model = spark.sparkContext.broadcast(files.read_bytes(ledger.model_path) if is_needed else b"")

    def run(item: tuple[Task, list[str] | None]) -> None:
        meter.add(item[0].piece.weight, *do_task(*item, ledger, model))

    def prepare() -> None:
        import pandas  # noqa: F401

        _unpacked(ledger.settings.choices.fingerprint, model).score(pa.array(["It starts. " * 50]))
        gc.freeze()  # or each task ends with a walk through all that was imported

    if is_needed:
        with workers_preparing(spark, len(work), prepare):
            map_items(spark, work, run)
    else:
        map_items(spark, work, run, as_udf=False)
    model.unpersist()


def do_task(task: Task, stored: list[str] | None, ledger: Ledger, model: Any) -> tuple[int, int]:
    """Do a task with the posteriors in the files `stored`, or else with the broadcast model."""
    if stored is not None:
        return run_task(task, ledger, lambda: StoredScores(read_outputs(stored)))
    return run_task(task, ledger, lambda: model_scorer(ledger.settings.choices.fingerprint, model))


def _unpacked(fingerprint: str, broadcast: Any) -> Any:
    """The broadcast model, which a worker unpacks once for all its tasks."""
    if fingerprint not in _models:
        from genrespark.model.genre_model import GenreModel

        _models.clear()
        _models[fingerprint] = GenreModel.from_bytes(broadcast.value)
    return _models[fingerprint]


def model_scorer(fingerprint: str, broadcast: Any) -> Scorer:
    model = _unpacked(fingerprint, broadcast)

    def score(batch: Batch) -> pa.Table:
        scores = model.score(batch.texts)
        x, y = np.asarray(scores.coordinates, np.float64).T
        return pa.table(scores.to_arrow()).append_column("x", [x]).append_column("y", [y])

    return score


def _through_the_jvm(spark: SparkSession, ledger: Ledger, tasks: list[Task], meter: Meter) -> None:
    """Texts go through Spark NLP, and their scores to a writer that reads the piece again."""
    if not tasks:
        return
    from genrespark.model.genre_model import GenreModel
    from genrespark.spark.scoring import with_scores

    shared, columns = spark.sparkContext.broadcast(tasks), ledger.settings.choices.columns

    def read(batches: Any) -> Iterator[pa.RecordBatch]:
        for index in (index for batch in batches for index in batch["id"].to_pylist()):
            # A row that stands for no document, so that a piece without any reaches the writer.
            yield pa.record_batch([[index], [""], [-1], [None]], schema=_TEXTS)
            for item in read_task(shared.value[index], columns, hopeful=False):
                if isinstance(item, Batch):
                    values = [pa.repeat(index, len(item)), item.files, item.positions, item.texts]
                    yield pa.record_batch(values, schema=_TEXTS)

    def write(batches: Any) -> Iterator[pa.RecordBatch]:
        for index, group in itertools.groupby(batches, lambda batch: batch["task"][0].as_py()):
            task, scorer = shared.value[index], StoredScores(map(_flattened, group))
            done = run_task(task, ledger, lambda: scorer, hopeful=False)  # noqa: B023
            meter.add(task.piece.weight, *done)
            yield pa.record_batch({"task": [index]})

    model = GenreModel.from_bytes(files.read_bytes(ledger.model_path))
    texts = one_partition_each(spark, len(tasks)).mapInArrow(
        read, "task long, file string, position long, text string"
    )
    scored = with_scores(texts, model, "text", "spark-nlp")
    scored.select("task", "file", "position", "genrespark_scores").mapInArrow(
        write, "task long"
    ).collect()
    shared.unpersist()


def _flattened(batch: pa.RecordBatch) -> pa.Table:
    scores = pa.Table.from_struct_array(batch["genrespark_scores"])
    return scores.append_column("file", batch["file"]).append_column("position", batch["position"])
