"""`genrespark train`."""

from typing import Any

import click

from genrespark.cli import options
from genrespark.cli.census import report_census
from genrespark.cli.tables import percent, table


def _priors(
    _: click.Context, __: click.Parameter, value: str | None
) -> dict[str, float] | str | None:
    if value is None or value == "uniform":
        return value
    try:
        pairs = (item.rsplit("=", 1) for item in value.split(","))
        return {genre.strip(): float(share) for genre, share in pairs}
    except ValueError:
        raise click.BadParameter("write it as news=0.3,howto=0.1, or as uniform.") from None


@click.command(short_help="Fit a genre model to labelled documents.")
@click.argument("paths", nargs=-1, required=True, metavar="LABELLED...")
@click.argument("model")
@options.preset
@options.tagger
@click.option(
    "--background",
    metavar="CORPUS",
    multiple=True,
    help='Unlabelled text from which to learn the genre "other".',
)
@click.option(
    "--priors",
    callback=_priors,
    metavar="SHARES",
    help="The genres' shares of the corpus to be filtered: news=0.3,howto=0.1, or uniform. "
    "[default: their shares of LABELLED]",
)
@options.engine
@options.text_column
@options.genre_column
@options.group_column
@click.option("--weight-column", help="A column that says how much each document counts.")
@options.seed
@click.pass_context
def command(context: click.Context, paths: tuple[str, ...], model: str, **settings: Any) -> None:
    """Fit a model to LABELLED documents, and write it to the file MODEL.

    Labels are a genre column, a folder of .txt files per genre, or soft labels in columns named
    p_<genre>.
    """
    from genrespark.api import Model
    from genrespark.corpus.labelled import LabelColumns
    from genrespark.corpus.stored import check_replaceable
    from genrespark.spark.train_job import train

    check_replaceable(model, "model")
    names = (settings.pop(f"{name}_column") for name in ("text", "genre", "group", "weight"))
    trained = train(paths, columns=LabelColumns(*names), **settings)
    saved = Model(trained.model)
    saved.save(model)

    rows = [[genre, f"{n:,}", percent(saved.priors[genre])] for genre, n in trained.used.items()]
    click.echo(table([["genre", "documents", "prior %"], *rows]))
    least = trained.model.classifier.least_tokens
    click.echo(f"Wrote {model}. It judges texts of {least} tokens or more.")
    if not settings["background"]:
        click.echo(
            "The model takes every document for one of these genres. To filter a corpus that has "
            'others, train with --background CORPUS, which adds the genre "other".'
        )
    context.exit(report_census(trained.census))
