"""`genrespark filter` as a function."""

import os
from collections.abc import Callable, Mapping, Sequence

from genrespark.corpus import files
from genrespark.corpus.filtering.run import FilterRun, Outcome
from genrespark.corpus.filtering.settings import Request
from genrespark.corpus.folder import claim
from genrespark.corpus.progress import OnProgress
from genrespark.corpus.writer import writing_to
from genrespark.report.writing import write_filter_report


def filter_corpus(
    inputs: files.Path | Sequence[files.Path],
    out: files.Path,
    *,
    keep: str | Mapping[str, float] | None = None,
    model: files.Path | None = None,
    engine: str | None = None,
    text_column: str | None = None,
    id_column: str | None = None,
    source: files.Path | None = None,
    overwrite: bool = False,
    redo: Sequence[files.Path] = (),
    sample: float | None = None,
    on_start: Callable[[FilterRun], None] | None = None,
    on_progress: OnProgress | None = None,
) -> Outcome:
    """Write posteriors, subsets and the report to `out`, reading only files that are new to it.

    The arguments are the command's options, with `source` for --from. It uses the active Spark
    session or starts one, unless there is nothing to do. Unreadable input is reported in the
    outcome; anything that stops the run raises `GenresparkError`.
    """
    request = Request(
        inputs=[inputs] if isinstance(inputs, str | os.PathLike) else inputs,
        keep=keep,
        model=model,
        engine=engine,
        text_column=text_column,
        id_column=id_column,
        source=source,
        overwrite=overwrite,
        redo=[redo] if isinstance(redo, str | os.PathLike) else redo,
        sample=sample,
    )
    with claim(out, request.inputs) as folder:
        run = FilterRun(folder, request)
        if run.has_work:
            if on_start:
                on_start(run)
            _work(run, on_progress)
        with writing_to(folder.path):
            outcome = run.finish()
            if outcome.result.complete:
                write_filter_report(outcome.result, folder.staging)
    return outcome


def _work(run: FilterRun, on_progress: OnProgress | None) -> None:
    from genrespark.spark.filter_tasks import run_tasks
    from genrespark.spark.session import session

    with session(run.ledger.settings.choices.engine if run.must_tag else "compiled") as spark:
        with writing_to(run.ledger.folder.path):
            tasks = run.start(spark.sparkContext.defaultParallelism)
        run_tasks(spark, run.ledger, tasks, run.source, on_progress)
