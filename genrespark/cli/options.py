"""Options that several commands share."""

from collections.abc import Callable
from typing import Any

import click


def column(name: str, holds: str) -> Callable[[Any], Any]:
    return click.option(
        f"--{name}-column", default=name, show_default=True, help=f"The column of {holds}."
    )


text_column = column("text", "texts")
id_column = column("id", "document ids")
genre_column = column("genre", "labels")
group_column = column("group", "groups, such as sites, that must not be split")

model = click.option("--model", metavar="FILE", help="A model from `train`. [default: English web]")
tagger = click.option(
    "--tagger",
    metavar="TAGGER",
    help="A file from `train-tagger`, a saved Spark NLP PerceptronModel, or the NAME[:LANG] of a "
    "pretrained one. [default: English]",
)
engine = click.option(
    "--engine",
    type=click.Choice(["compiled", "spark-nlp"]),
    default="compiled",
    show_default=True,
    help="Run the tagger's weights in Numba, or in Spark NLP itself.",
)
preset = click.option(
    "--preset",
    type=click.Choice(["default", "paper"]),
    default="default",
    show_default=True,
    help="`paper` is Feldman et al. (2009) exactly; `default` adds lexical cues and calibration.",
)
seed = click.option(
    "--seed", type=click.IntRange(0, 2**32 - 1), default=0, show_default=True, help="Random seed."
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
