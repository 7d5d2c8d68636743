"""`genrespark demo`."""

from importlib import resources

import click

from genrespark.cli import filter as filter_command
from genrespark.cli import options


@click.command(short_help="Filter a small packaged sample, to see what the outputs look like.")
@click.argument("out")
@options.engine
@click.pass_context
def command(context: click.Context, out: str, engine: str) -> None:
    """Run `filter` on twenty model-written documents, keeping conversation, howto and news."""
    sample = str(resources.files("genrespark").joinpath("data/sample.jsonl"))
    arguments = ["--keep=conversation,howto,news", f"--engine={engine}", "--", sample, out]
    with filter_command.command.make_context("filter", arguments, context.parent) as inner:
        filter_command.command.invoke(inner)
