"""`genrespark classify`."""

import json
import os
from collections.abc import Iterator
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import click

from genrespark.cli import options
from genrespark.errors import GenresparkError

if TYPE_CHECKING:
    import pyarrow as pa

    from genrespark.model.explanation import Explanation
    from genrespark.model.scores import Scores

_SHOWN = {"tags": 4, "cues": 8}


@click.command(short_help="Give the genre of a few files, without Spark.")
@click.argument("paths", nargs=-1, metavar="[FILE]...")
@options.model
@click.option("--explain", is_flag=True, help="Say what favoured the genre over the runner-up.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")
@options.text_column
@options.id_column
@click.pass_context
def command(context: click.Context, paths: tuple[str, ...], **given: Any) -> None:
    """Print the genre of each document in FILE, or of standard input.

    FILE is anything that `filter` reads. Standard input, and a file of any other name, is one
    document of UTF-8 text.
    """
    from genrespark.api import open_model
    from genrespark.model.explanation import explain

    model, troubles = open_model(given["model"]), list[str]()
    for places, texts in _documents(
        paths or ("-",), given["text_column"], given["id_column"], troubles
    ):
        scores = model.score(texts)
        wanted = texts.to_pylist() if given["explain"] else ()
        whys = [explain(model, text or "") for text in wanted]
        if given["as_json"]:
            rows = list(map(dict.__or__, places, scores.to_arrow().to_pylist()))
            for row, why in zip(rows, whys, strict=False):
                row["explanation"] = why and _strongest(why)
            lines = list(map(json.dumps, rows))
        else:
            lines = list(_lines([place["id"] for place in places], scores))
            for number, why in enumerate(whys):
                lines[number] += _in_words(why) if why else ""
        click.echo("\n".join(lines))
    for trouble in troubles:
        click.echo(f"Could not read: {trouble}", err=True)
    context.exit(3 if troubles else 0)


def _documents(
    paths: tuple[str, ...], text_column: str, id_column: str, troubles: list[str]
) -> Iterator[tuple[list[dict[str, Any]], "pa.Array"]]:
    """Batches of texts, with the id, file and position of each, in the order of the arguments."""
    from genrespark.corpus.inputs import Batch, Columns, open_corpus, read_piece
    from genrespark.corpus.listing import format_of

    def is_plain(path: str) -> bool:
        is_file = os.path.exists(path) and not os.path.isdir(path)
        return path == "-" or (
            is_file and format_of(os.path.basename(path)) in (("", None), ("txt", None))
        )

    for path in paths:
        if is_plain(path):
            try:
                yield [{"id": path, "file": path, "position": 0}], _plain_text(path)
            except GenresparkError as error:
                if len(paths) == 1:
                    raise
                troubles.append(str(error))
            continue
        corpus = open_corpus([path], Columns(text_column, id_column, only=True))
        for piece in corpus.pieces(1):
            for item in read_piece(piece, corpus.columns):
                if not isinstance(item, Batch):
                    troubles.append(str(item))
                    continue
                columns = item.ids.to_pylist(), item.files.to_pylist(), item.positions.tolist()
                rows = zip(*columns, strict=True)
                yield [{"id": i, "file": f, "position": p} for i, f, p in rows], item.texts


def _plain_text(path: str) -> "pa.Array":
    import pyarrow as pa

    with click.open_file(path, "rb") as stream:
        try:
            return pa.array([stream.read().decode()], pa.large_string())
        except UnicodeDecodeError as error:
            name = "Standard input" if path == "-" else path
            raise GenresparkError(
                f"{name} is not UTF-8 at byte {error.start}. Save it as UTF-8."
            ) from None


def _lines(names: list[str], scores: "Scores") -> Iterator[str]:
    import numpy as np

    from genrespark.model.scores import REASONS

    ranked = np.argsort(-scores.posteriors, axis=1, kind="stable")[:, :2]
    shares = np.take_along_axis(scores.posteriors, ranked, axis=1).tolist()
    genres = np.array(scores.genres, object)[ranked].tolist()
    for name, reason, two, p in zip(names, scores.reasons.tolist(), genres, shares, strict=True):
        verdict = f"{two[0]} {p[0]:.2f} (then {two[1]} {p[1]:.2f})"
        shown = name if name.isprintable() else ascii(name)
        yield f"{shown}: not judged ({REASONS[reason]})" if reason else f"{shown}: {verdict}"


def _strongest(why: "Explanation") -> dict[str, Any]:
    values = asdict(why)
    against = min(values["tags"] + values["cues"], key=lambda evidence: evidence["log_odds"])
    for kind, count in _SHOWN.items():
        values[kind] = [evidence for evidence in values[kind][:count] if evidence["log_odds"] > 0]
    return values | {"against": [against] if against["log_odds"] < 0 else []}


def _in_words(why: "Explanation") -> str:
    strongest = _strongest(why)
    headings = {
        "tags": f"Parts of speech that favour {why.genre} over {why.runner_up} (in log odds):",
        "cues": f"Words and pairs that favour {why.genre}:",
        "against": f"The strongest sign of {why.runner_up}:",
    }
    lines = []
    for kind, heading in headings.items():
        found = [f"    {item['log_odds']:+.2f}  {item['what']}" for item in strongest[kind]]
        lines += [f"  {heading}", *found] if found else []
    return "".join(f"\n{line}" for line in lines)
