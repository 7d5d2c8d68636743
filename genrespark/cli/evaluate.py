"""`genrespark evaluate`."""

import json
from typing import Any

import click
from click.core import ParameterSource

from genrespark.cli import options
from genrespark.cli.census import report_census
from genrespark.cli.tables import percent, table


@click.command(short_help="Measure a model, or a preset over repeated splits.")
@click.argument("paths", nargs=-1, required=True, metavar="LABELLED...")
@options.model
@click.option(
    "--splits", type=click.IntRange(1, 1000), help="Fit and test on this many 75/25 splits."
)
@options.preset
@options.tagger
@click.option("--baselines", is_flag=True, help="Add the paper's three naive Bayes baselines.")
@click.option("--ignore-groups", is_flag=True, help="Split by document even if there are groups.")
@click.option("--plots", metavar="FOLDER", help="Write PNG plots into this folder.")
@options.as_json
@options.engine
@options.text_column
@options.genre_column
@options.group_column
@options.seed
@click.pass_context
def command(context: click.Context, paths: tuple[str, ...], **given: Any) -> None:
    """Score a model on LABELLED documents or, with --splits, fit and test a preset on them.

    A document that the model declines to judge counts as wrong.
    """
    if given["splits"] and given["model"]:
        raise click.UsageError("Give --model to test a saved model or --splits to fit new ones.")
    for name in ("preset", "tagger", "baselines", "ignore_groups"):
        typed = context.get_parameter_source(name) is ParameterSource.COMMANDLINE
        if typed and not given["splits"]:
            raise click.UsageError(f"--{name.replace('_', '-')} needs --splits.")

    from genrespark.api import open_model
    from genrespark.corpus.labelled import LabelColumns, Labelled
    from genrespark.spark.evaluate_job import evaluate_model, evaluate_preset
    from genrespark.spark.spark_nlp import load_tagger
    from genrespark.spark.train_job import extractor_for

    group = None if given["ignore_groups"] else given["group_column"]
    columns = LabelColumns(given["text_column"], given["genre_column"], group)
    shared = {name: given[name] for name in ("engine", "seed")}
    if given["splits"]:
        labelled, tagger = Labelled.open(paths, columns), load_tagger(given["tagger"])
        shared |= {name: given[name] for name in ("splits", "baselines")}
        result = evaluate_preset(labelled, tagger, extractor_for(given["preset"], tagger), **shared)
    else:
        result = evaluate_model(paths, columns, open_model(given["model"]), **shared)

    (_, summary), *baselines = result.methods.items()
    if given["as_json"]:
        about = {"documents": len(result.examples), "splits": given["splits"]}
        click.echo(json.dumps(about | summary | {"baselines": dict(baselines)}, indent=2))
    else:
        click.echo("\n\n".join([_headlines(result.methods), *_details(summary)]))
        for name, baseline in baselines:
            click.echo(f"\n{name}. {_confusion(baseline)}")
    if given["plots"]:
        from genrespark.report.evaluation_plots import write_plots

        labels = [result.genres[number] for number in result.examples.labels.genre]
        write_plots(given["plots"], summary, result.plane(), labels)
    context.exit(report_census(result.census))


def _headlines(methods: dict[str, dict[str, Any]]) -> str:
    def spread(figure: dict[str, Any], scale: int, digits: int) -> str:
        numbers = (figure[key] for key in ("mean", "std") if figure[key] is not None)
        return " ± ".join(f"{scale * number:.{digits}f}" for number in numbers)

    rows = [["", "accuracy %", "macro-F1 %", "calibration error", "unscored %"]]
    for name, summary in methods.items():
        shares = (spread(summary[key], 100, 2) for key in ("accuracy", "macro_f1"))
        error = spread(summary["calibration_error"], 1, 3)
        rows.append([name, *shares, error, percent(summary["unscored"])])
    return table(rows)


def _confusion(summary: dict[str, Any]) -> str:
    said = list(next(iter(summary["confusion"].values())))
    rows = [["", *(name.strip("()")[:5] for name in said)]]
    for genre, counts in summary["confusion"].items():
        rows.append(
            [genre, *(percent(n / sum(counts.values())) if n else "." for n in counts.values())]
        )
    return f"Where each true genre (row) went, in %:\n{table(rows)}"


def _details(summary: dict[str, Any]) -> list[str]:
    def cell(figures: dict[str, Any]) -> str:
        return f"{percent(figures['precision'])}/{percent(figures['recall'])}"

    genres = summary["genres"]
    thresholds = [f">={least}" for least in next(iter(genres.values()))["thresholds"]]
    quality, words = [["", "documents", "likeliest", *thresholds]], [["", "likeliest", *thresholds]]
    for genre, figures in genres.items():
        levels = [figures, *figures["thresholds"].values()]
        quality.append([genre, f"{figures['documents']:,}", *map(cell, levels)])
        words.append([genre, *(f"{level['words_kept']:,}" for level in levels)])
    return [
        _confusion(summary),
        f"Precision/recall in %, by least posterior:\n{table(quality)}",
        f"Words kept:\n{table(words)}",
    ]
