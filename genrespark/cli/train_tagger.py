"""`genrespark train-tagger`."""

from typing import Any

import click

from genrespark.cli import options


@click.command(short_help="Train a part-of-speech tagger with Spark NLP.")
@click.argument("paths", nargs=-1, required=True, metavar="TREEBANK...")
@click.argument("tagger")
@click.option(
    "--test",
    metavar="TREEBANK",
    multiple=True,
    help="Measure accuracy on this. [default: a tenth of TREEBANK, held out]",
)
@click.option(
    "--tags",
    "column",
    type=click.Choice(["xpos", "upos"]),
    default="xpos",
    show_default=True,
    help="The column of tags to learn.",
)
@click.option(
    "--without-genre",
    "without_genres",
    metavar="GENRE",
    multiple=True,
    help="Leave out the documents marked with this genre.",
)
@click.option("--iterations", type=click.IntRange(1, 100), default=6, show_default=True)
@options.seed
def command(paths: tuple[str, ...], tagger: str, **settings: Any) -> None:
    """Train Spark NLP's PerceptronApproach on CoNLL-U files, and write the file TAGGER."""
    from genrespark.corpus import files
    from genrespark.corpus.stored import check_replaceable
    from genrespark.spark.train_tagger_job import train_from_treebanks

    check_replaceable(tagger, "tagger")
    trained = train_from_treebanks(paths, **settings)
    files.write_bytes(tagger, trained.tagger.to_bytes())
    click.echo(
        f"Wrote {tagger}: {len(trained.tagger.tags)} tags, learned from "
        f"{trained.trained_tokens:,} tokens.\n"
        f"Held-out accuracy: {trained.accuracy:.2%} on {trained.held_out_tokens:,} tokens."
    )
