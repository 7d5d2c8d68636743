"""`genrespark select` as a function."""

from functools import partial
from typing import Any

from genrespark.corpus import files
from genrespark.corpus.folder import RUN_FILE, OutputFolder, claim, write_run_file
from genrespark.corpus.progress import OnProgress
from genrespark.corpus.writer import ERRORS, ParquetWriter, write_empty, writing_to
from genrespark.errors import GenresparkError
from genrespark.report.writing import write_select_report
from genrespark.selection.budget import find_cuts, taken
from genrespark.selection.job.description import describe_run
from genrespark.selection.job.judges import ByGenre, ByTarget, Judge
from genrespark.selection.job.output import Output, plan_shards
from genrespark.selection.job.preparation import Prepared, prepare
from genrespark.selection.job.request import Request
from genrespark.selection.job.scanning import POOL_SAMPLE, Scanner
from genrespark.selection.measures import measure_named
from genrespark.selection.measures.match import Match
from genrespark.spark.select_match import match
from genrespark.spark.select_pool import Pool
from genrespark.spark.session import session
from genrespark.spark.spark_nlp import load_tagger
from genrespark.text.tagger import Tagger
from genrespark.text.tokeniser import tokenise


def select_data(
    request: Request, out: files.Path, *, on_progress: OnProgress | None = None
) -> dict[str, Any]:
    """Write a selection to `out`, whole or not at all, and return what its run.json holds.

    It uses the active Spark session or starts one. Unreadable input and shortfalls are reported in
    the result; anything that stops the run raises `GenresparkError`.
    """
    inputs = [*request.pool, *request.target, *filter(None, [request.source])]
    with claim(out, inputs) as folder:
        prepared = prepare(request, folder)
        tagger = None
        if not request.mix and measure_named(request.method).needs_tags:
            tagger = load_tagger(request.tagger) if request.tagger else prepared.model.tagger
        run_file = f"{folder.draft}/{RUN_FILE}"
        try:
            with writing_to(folder.path):
                folder.discard_draft()
                write_run_file(run_file, {"command": "select", "complete": False}, folder.staging)
            with session() as spark:
                pieces = prepared.pieces(spark.sparkContext.defaultParallelism)
                with Pool(spark, pieces, request.columns) as pool:
                    contents = _select(pool, prepared, tagger, folder, on_progress)
            with writing_to(folder.path):
                _complete_datasets(folder, prepared)
                write_run_file(run_file, contents, folder.staging)
        except BaseException:
            folder.discard_draft()
            raise
        with writing_to(folder.path):
            folder.replace_with_draft()
            write_select_report(folder.path, folder.staging)
    return contents


def _select(
    pool: Pool,
    prepared: Prepared,
    tagger: Tagger | None,
    folder: OutputFolder,
    on_progress: OnProgress | None,
) -> dict[str, Any]:
    request, budgets = prepared.request, list(prepared.budgets.values())
    judge = _judge(pool, prepared, tagger)
    scanner = Scanner(judge, request.seed, request.token_column, prepared.target.fingerprints)
    findings, keys = pool.scan(scanner, on_progress)
    if findings.words == 0:
        raise _nothing_to_read(pool)
    if findings.left_out["no_token_count"] and not findings.offered:
        raise GenresparkError(
            f'No document has a whole number above 0 in "{request.token_column}". '
            "Name the column of counts with --token-column, or budget with --words."
        )

    available = ranked = keys.census(len(budgets))
    if isinstance(judge, ByTarget) and isinstance(judge.measure, Match):
        keys, cuts = match(pool, keys, judge.measure, available, request.budget)
        ranked = keys.census(len(budgets))
    else:
        cuts = find_cuts(keys.fold, budgets)

    sizes = [
        cut.spent / max(census.size, 1) * census.words / findings.words * findings.bytes
        for cut, census in zip(cuts, available, strict=True)
    ]
    is_treebank = any(file.format == "conllu" for file in prepared.corpus.files)
    shards, spans = plan_shards(prepared.datasets, sizes, conllu=is_treebank)
    output = Output(folder, prepared.layout, request.columns, list(prepared.budgets), shards, spans)
    written = pool.write(keys.where(partial(taken, cuts=cuts)), output)
    return describe_run(prepared, findings, pool.damaged, available, ranked, written)


def _judge(pool: Pool, prepared: Prepared, tagger: Tagger | None) -> Judge:
    request, source = prepared.request, prepared.source
    if request.mix:
        stored = [source.posteriors_for(piece) if source else None for piece in pool.pieces]
        return ByGenre(list(map(str, prepared.budgets)), prepared.model, stored)
    kind = measure_named(request.method)
    sample = tokenise((pool.sample(request.seed) if kind.needs_pool else POOL_SAMPLE).texts)
    if kind.needs_pool and len(sample.ids) == 0:
        raise _nothing_to_read(pool)
    # `random` may have no target, and still selects for one part.
    texts = [sample, *(prepared.target.samples.values() or [sample])]
    sample, *targets = map(tagger.tag, texts) if tagger else texts
    return ByTarget(kind(targets, sample, request.seed), tagger)


def _nothing_to_read(pool: Pool) -> GenresparkError:
    cause = next(map(str, pool.damaged.values()), "Check --text-column.")
    return GenresparkError(f"The pool has no text to select from. {cause}")


def _complete_datasets(folder: OutputFolder, prepared: Prepared) -> None:
    """Add the target's bad records, and give each dataset without rows a file."""
    with ParquetWriter(folder.draft, "target", folder.staging) as writer:
        for record in prepared.target.bad_records:
            writer.write_error(record)
        writer.publish()
    schemas = {"errors": ERRORS, **dict.fromkeys(prepared.datasets, prepared.layout.schema)}
    for dataset, schema in schemas.items():
        if not files.children(f"{folder.draft}/{dataset}"):
            write_empty(f"{folder.draft}/{dataset}", schema, folder.staging)
