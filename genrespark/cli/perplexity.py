"""`genrespark perplexity`."""

import json
from dataclasses import asdict

import click

from genrespark.cli import options, tables
from genrespark.cli.troubles import name_some


@click.command(short_help="Check selections: the perplexity of a test text under a model of each.")
@click.argument("trains", nargs=-1, required=True, metavar="TRAIN...")
@click.option("--test", required=True, metavar="TEST", help="Held-out text of the kind you want.")
@click.option(
    "--vocabulary", metavar="SAMPLE", help="Take the vocabulary from this text. [default: TEST]"
)
@click.option(
    "--min-count",
    type=click.IntRange(1),
    default=1,
    show_default=True,
    help="How often a word must occur there to be in the vocabulary.",
)
@click.option(
    "--order", type=click.IntRange(1, 5), default=3, show_default=True, help="The longest n-gram."
)
@options.text_column
@options.as_json
@click.pass_context
def command(
    context: click.Context,
    trains: tuple[str, ...],
    test: str,
    vocabulary: str | None,
    min_count: int,
    order: int,
    text_column: str,
    as_json: bool,
) -> None:
    """Fit a Kneser-Ney model to each TRAIN, and print its perplexity on TEST. Lower is better.

    Each TRAIN is one selection: an output of `select`, or a file, folder or quoted glob. All the
    models share one vocabulary, so their figures compare.
    """
    from genrespark.selection.perplexity import Reader, compare

    reader = Reader(text_column)
    comparison = compare(
        trains, test, reader, vocabulary_from=vocabulary, min_count=min_count, order=order
    )
    if as_json:
        click.echo(json.dumps(asdict(comparison), indent=2))
    else:
        rows = [[r.train, f"{r.words:,}", f"{r.perplexity:.1f}"] for r in comparison.results]
        click.echo(tables.table([["train", "words", "perplexity"], *rows]))
        click.echo(
            f"Scored {comparison.scored_tokens:,} test tokens, and left out "
            f"{comparison.unscored_tokens:,} outside the vocabulary of {comparison.vocabulary:,}."
        )
    troubles = dict.fromkeys(map(str, reader.troubles))
    name_some("Unreadable, and left out", troubles)
    context.exit(3 if troubles else 0)
