"""`genrespark filter`."""

from typing import Any

import click
from click.core import ParameterSource

from genrespark.cli import options


def _share(context: click.Context, _: click.Parameter, value: str | None) -> float | None:
    if value is None:
        return None
    try:
        share = float(value.removesuffix("%")) / (100 if value.endswith("%") else 1)
    except ValueError:
        share = 0
    if not 0 < share <= 1:
        raise click.BadParameter("give a share of the corpus, such as 0.01 or 1%.")
    return share


@click.command(short_help="Score a corpus by genre, and write the subsets to keep.")
@click.argument("paths", nargs=-1, required=True, metavar="INPUT... OUT")
@click.option(
    "--keep",
    metavar="GENRES",
    multiple=True,
    help="Genres to write to OUT/subsets, each with its least posterior (0.5 if none is given): "
    "news,howto:0.8, or all.",
)
@options.model
@options.engine
@options.text_column
@options.id_column
@click.option(
    "--from",
    "source",
    metavar="OLD",
    help="Take the posteriors, model and columns of an earlier output, and tag only what it "
    "lacks. INPUT may then be left out.",
)
@click.option(
    "--sample",
    metavar="SHARE",
    callback=_share,
    help="Filter only this share of the corpus (0.01 or 1%), and estimate the full run's yield.",
)
@click.option(
    "--redo", metavar="FILE", multiple=True, help="Replace the rows of an input that has changed."
)
@click.option("--overwrite", is_flag=True, help="Replace OUT's result, once the new one is whole.")
@click.pass_context
def command(context: click.Context, paths: tuple[str, ...], **settings: Any) -> None:
    """Score every document of INPUT by genre, and write posteriors and subsets to OUT.

    INPUT is any mix of files, folders and globs, local or on S3: Parquet, JSON Lines, WET, CSV,
    TSV or .txt. Run it again to add new files, or to finish a run that was stopped.

    The exit status is 3 if the run finished but some new input could not be read.
    """
    *inputs, out = paths
    if not inputs and not settings["source"]:
        raise click.UsageError("Give at least one INPUT, and then the output folder OUT.")
    for name in ("engine", "text_column", "id_column"):
        if context.get_parameter_source(name) is ParameterSource.DEFAULT:
            settings[name] = None
    settings["keep"] = ",".join(settings["keep"]) if settings["keep"] else None

    from genrespark.cli import filter_messages
    from genrespark.cli.progress import ProgressLine
    from genrespark.spark.filter_job import filter_corpus

    with ProgressLine() as progress:
        outcome = filter_corpus(
            inputs, out, **settings, on_start=filter_messages.announce, on_progress=progress
        )
    filter_messages.conclude(outcome, inputs, out)
    context.exit(3 if outcome.has_new_trouble else 0)
