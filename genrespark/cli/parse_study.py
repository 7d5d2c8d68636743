"""`genrespark parse-study`."""

from typing import Any

import click

from genrespark.cli import options
from genrespark.errors import GenresparkError
from genrespark.parsing.settings import MEASURES, Design, ParserSettings, Settings

_FEWEST_WORDS = 100


def _names(_: click.Context, __: click.Parameter, text: str | None) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(str.strip, (text or "").split(",")))))


def _genres(context: click.Context, option: click.Parameter, text: str | None) -> tuple[str, ...]:
    return tuple(sorted(_names(context, option, text)))


def _methods(context: click.Context, option: click.Parameter, text: str | None) -> tuple[str, ...]:
    for name in (names := _names(context, option, text)):
        if name not in MEASURES:
            raise click.BadParameter(f'"{name}" is not one of {", ".join(MEASURES)}.')
    return names or MEASURES


def _words(_: click.Context, __: click.Parameter, text: str | None) -> int | None:
    from genrespark.selection.budget import parse_amount

    try:
        words = None if text is None else parse_amount(text)
    except GenresparkError as error:
        raise click.BadParameter(str(error)) from None
    if words is not None and words < _FEWEST_WORDS:
        raise click.BadParameter(f"{words} is fewer than {_FEWEST_WORDS} words. Try 5000 or 5k.")
    return words


def _budgets(context: click.Context, option: click.Parameter, text: str | None) -> tuple[Any, ...]:
    return tuple(_words(context, option, each) for each in _names(context, option, text))


def _words_option(name: str, default: int | None, meaning: str) -> Any:
    shown = None if default is None else str(default)
    return click.option(
        name, metavar="WORDS", default=shown, show_default=True, callback=_words, help=meaning
    )


def _count_option(name: str, default: int, meaning: str) -> Any:
    kind = click.IntRange(1, 10_000)
    return click.option(name, type=kind, default=default, show_default=True, help=meaning)


@click.command()
@click.argument("treebanks", metavar="TREEBANK...", nargs=-1, required=True)
@click.argument("out")
@click.option("--genres", metavar="A,B", callback=_genres, help="Genres to test. [default: all]")
@click.option(
    "--budgets",
    metavar="WORDS,...",
    callback=_budgets,
    help="Sizes of training sets. [default: 5k,15k,50k, as far as the pool reaches]",
)
@click.option(
    "--methods",
    metavar="A,B",
    callback=_methods,
    help=f"Measures to compare with random and in-genre sets. [default: {', '.join(MEASURES)}]",
)
@click.option(
    "--method-budgets",
    metavar="WORDS,...",
    callback=_budgets,
    help="Try the measures at only these of --budgets, to save time. [default: all]",
)
@_count_option("--runs", Settings.runs, "Random and in-genre sets per budget.")
@_words_option("--test-words", Design.test_words, "Size of a test set, within 10-25% of its genre.")
@click.option(
    "--baseline-genres",
    metavar="A,B",
    callback=_genres,
    help="Draw random sets from these genres only, as the paper does. [default: the whole pool]",
)
@click.option(
    "--genre-from",
    type=click.Choice(["marks", "treebank"]),
    default="marks",
    show_default=True,
    help="Take genres from `# meta::genre`, or from file names without -train, -dev and -test.",
)
@_words_option(
    "--max-document-words", None, "Cut longer documents, where `# newdoc` marks whole books."
)
@_words_option("--sample-words", Settings.sample_words, "Size of a sample in the PCA figure.")
@_count_option("--iterations", ParserSettings.iterations, "The parser's passes over its data.")
@_count_option("--hidden-units", ParserSettings.hidden_units, "The parser's hidden layer.")
@options.seed
@click.option("--overwrite", is_flag=True, help="Replace the study in OUT instead of resuming it.")
def command(treebanks: tuple[str, ...], out: str, overwrite: bool, **chosen: Any) -> None:
    """Test whether selected training data gives a better parser for a genre.

    Repeats Rehbein and Bildhauer's study on CoNLL-U treebanks, and writes the training sets,
    tables and figure to OUT. Run it again to resume, or to add budgets or methods.
    """
    if not set(chosen["method_budgets"]) <= set(chosen["budgets"]):
        raise click.UsageError("Each of --method-budgets must be named in --budgets too.")
    from genrespark.spark.parse_study import REPORT, parse_study

    design = Design(**{name: chosen.pop(name) for name in vars(Design())})
    parser = ParserSettings(chosen.pop("iterations"), chosen.pop("hidden_units"))
    settings = Settings(design=design, parser=parser, **chosen)
    parse_study(
        treebanks, out, settings, overwrite=overwrite, say=lambda news: click.echo(news, err=True)
    )
    click.echo(f"The tables are in {out.rstrip('/')}/{REPORT}.")
