"""`genrespark select`."""

from typing import Any

import click
from click.core import ParameterSource

from genrespark.cli import options
from genrespark.errors import GenresparkError
from genrespark.selection.measures import METHODS
from genrespark.selection.shares import parse_mix


def _amount(text: str) -> int:
    from genrespark.selection.budget import parse_amount

    return parse_amount(text)


def _parsed_by(parse: Any) -> Any:
    def callback(context: click.Context, _: click.Parameter, value: str | None) -> Any:
        try:
            return None if value is None else parse(value)
        except GenresparkError as error:
            raise click.BadParameter(str(error)) from None

    return callback


@click.command(short_help="Select training data up to a budget: like a sample, or a mix of genres.")
@click.argument("paths", nargs=-1, required=True, metavar="POOL... OUT")
@click.option(
    "--words", metavar="N", callback=_parsed_by(_amount), help="The budget: 500k, 2M, 1.5B."
)
@click.option(
    "--tokens",
    metavar="N",
    callback=_parsed_by(_amount),
    help="The budget, in the counts of --token-column.",
)
@click.option("--token-column", help="The column of your own token counts.")
@click.option(
    "--target", metavar="SAMPLE", multiple=True, help="Select text like this file, folder or glob."
)
@click.option(
    "--method",
    type=click.Choice(METHODS),
    default=METHODS[0],
    show_default=True,
    help="How likeness to the target is measured.",
)
@click.option(
    "--per-genre",
    is_flag=True,
    help="Give each genre of a labelled target its own selection, of the full budget.",
)
@click.option(
    "--mix",
    metavar="SHARES",
    callback=_parsed_by(parse_mix),
    help="Select by genre instead: howto=0.6,opinion=0.4.",
)
@click.option(
    "--from",
    "source",
    metavar="OLD",
    help="With --mix, use the posteriors and model of this output of `filter`.",
)
@options.model
@options.tagger
@options.seed
@options.text_column
@options.id_column
@options.genre_column
@click.option("--target-text-column", help="The target's column of texts, if not --text-column.")
@click.option("--overwrite", is_flag=True, help="Replace OUT's result, once the new one is whole.")
@click.pass_context
def command(
    context: click.Context,
    paths: tuple[str, ...],
    words: int | None,
    tokens: int | None,
    **settings: Any,
) -> None:
    """Write the best documents of POOL, up to a budget, to OUT/selected.

    POOL and SAMPLE are any mix of files, folders and globs, local or on S3. Identical texts are
    selected once, and those in the target never.

    The exit status is 3 if the run finished but some input could not be read.
    """
    *pool, out = paths
    if not pool:
        raise click.UsageError("Give at least one POOL, and then the output folder OUT.")
    if bool(words) == bool(tokens):
        raise click.UsageError("Give one budget: --words or --tokens.")
    if bool(tokens) != bool(settings["token_column"]):
        raise click.UsageError("--tokens and --token-column go together.")
    if settings["mix"] and context.get_parameter_source("method") is ParameterSource.COMMANDLINE:
        raise click.UsageError("--method is for --target; --mix takes the surest documents.")

    from genrespark.cli import select_messages
    from genrespark.cli.progress import ProgressLine
    from genrespark.selection.job.request import Request
    from genrespark.spark.select_job import select_data

    try:
        request = Request(pool=pool, budget=words or tokens or 0, **settings)
    except GenresparkError as error:
        raise click.UsageError(str(error)) from None
    with ProgressLine() as progress:
        run = select_data(request, out, on_progress=progress)
    select_messages.conclude(run, out)
    context.exit(3 if run["files"]["damaged"] or run["files"]["with_errors"] else 0)
