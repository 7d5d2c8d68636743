"""Measure the packaged model: the figures of docs/model-card.md.

python -m studies.model_card DATA
"""

import random
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

import click
import numpy as np
import pandas as pd

import genrespark
from genrespark.parsing.inputs import read_treebanks
from studies import disturbances
from studies.build_model import page_sized, with_speakers


def verdicts(texts: Iterable[str]) -> pd.Series:
    """Each text's genre, or its reason for having none."""
    scores = genrespark.load().classify(list(texts))
    return scores.genre.fillna(scores.reason)


def mix(texts: Iterable[str]) -> str:
    shares = verdicts(texts).value_counts(normalize=True).head(4)
    return ", ".join(f"{name} {share:.1%}" for name, share in shares.items())


def steadiness(pages: pd.Series) -> None:
    changes: dict[str, Callable[[str], str]] = {
        "re-wrapped": disturbances.rewrapped,
        "joined": disturbances.joined,
        "curly quotes": disturbances.curly_quotes,
    }
    for number, parts in enumerate(disturbances.FURNITURE, 1):
        changes[f"menu and footer {number}"] = partial(disturbances.furnished, parts)
    before = verdicts(pages)
    for name, change in changes.items():
        print(f"genre altered, {name}: {np.mean(verdicts(map(change, pages)) != before):.1%}")


def transcripts(data: Path) -> None:
    rng = random.Random(0)
    sources = {
        name: pd.read_parquet(data / "collections" / f"{name}.parquet").text.tolist()
        for name in ("meetings_icsi", "cnn_tonight")
    }
    paths = [str(data / "treebanks" / f"gum-{part}.conllu.gz") for part in ("train", "dev")]
    sources["GUM conversation"] = [
        "\n".join(sentence.text for sentence in document.sentences)
        for _, documents in read_treebanks(paths, exclude="")
        for document in documents
        if document.genre == "conversation"
    ]
    for name, whole in sources.items():
        pieces = [page_sized(rng.choice(whole), rng, from_start=False) for _ in range(400)]
        print(f"{name}, {len(whole)} whole: {mix(whole)}")
        print(f"{name}, pieces: {mix(pieces)}")
        print(f"{name}, pieces with speakers: {mix(with_speakers(text, rng) for text in pieces)}")


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(data: Path) -> None:
    dev = pd.read_parquet(data / "genres" / "web-dev.parquet")
    found = verdicts(dev.text)
    print(
        f"web-dev: right {np.mean(found == dev.genre):.1%}, "
        f"unfamiliar {np.mean(found == 'unfamiliar'):.1%}"
    )
    for words in (20, 40, 80, 160, 320):
        cut = verdicts(" ".join(text.split()[:words]) for text in dev.text)
        print(f"first {words} words: right {np.mean(cut == dev.genre):.1%}")
    steadiness(dev.text)
    foreign = pd.read_parquet(data / "web" / "not-english.parquet").text
    for name, texts in {"not-english": foreign, **disturbances.not_prose()}.items():
        print(f"{name}: {mix(texts)}")
    print(f"99 novels: {mix(pd.read_parquet(data / 'collections' / 'litbank.parquet').text)}")
    transcripts(data)


if __name__ == "__main__":
    main()
