"""Rebuild the packaged model, and with --tagger its tagger too.

    python -m studies.build_model DATA

DATA is the folder that docs/model-card.md describes. This script assembles one labelled table
for `genrespark train`.
"""

import random
import re
import tempfile
from dataclasses import replace
from pathlib import Path

import click
import numpy as np
import pandas as pd

from genrespark.api import open_model
from genrespark.cli.main import main as genrespark
from genrespark.model.calibration import Calibration
from genrespark.model.genre_model import GenreModel

PACKAGED = Path(__file__).parents[1] / "genrespark" / "data"
TEACHER_WEIGHT, COLLECTION_WEIGHT = 0.6, 0.25
# The teacher has seen the rated pages, so cross-validation on them flatters the model by up to the
# two points that the teacher adds. This lowers mean confidence by as much.
CAUTION = 1.1
NON_COMMERCIAL_GUM = ("essay", "fiction", "letter", "podcast", "whow")
# Pieces taken from each. ICSI, CNN and the BBC stay out, so that they can test the model.
COLLECTIONS = {
    "switchboard": 200,
    "meetings_ami": 160,
    "changelog_podcasts": 80,
    "campaign_speeches": 80,
    "presidential_speeches": 60,
    "f1000": 60,
    "oanc_biomed": 60,
    "litbank": 80,
    "poetry": 80,
    "product_reviews": 80,
    "recipes": 80,
    "site_policies": 60,
    "stackexchange": 60,
    "wikipedia": 60,
    "onestop_guardian": 60,
}
SPOKEN = ("switchboard", "meetings_ami", "changelog_podcasts")
NAMES = [
    "Ada",
    "Amir",
    "Ana",
    "Ben",
    "Carla",
    "Chen",
    "Dana",
    "Dev",
    "Elena",
    "Femi",
    "Greg",
    "Hana",
    "Ivan",
    "Jill",
    "Jose",
    "Kate",
    "Lars",
    "Lena",
    "Marc",
    "Maya",
    "Nina",
    "Omar",
    "Paul",
    "Priya",
    "Rosa",
    "Sam",
    "Tom",
    "Uma",
    "Will",
    "Yuki",
]


def _speakers(rng: random.Random) -> list[str]:
    """Labels in one of the styles that transcripts use."""
    count = rng.choice((2, 2, 3, 4))
    names = rng.sample(NAMES, 2 * count)
    full = [f"{first} {last}son" for first, last in zip(names[:count], names[count:], strict=True)]
    styles = [names[:count], full, list("ABCD"[:count]), [f"Speaker {n + 1}" for n in range(count)]]
    labels, pattern = rng.choice(styles), rng.choice(("{}:", "{}:", "{}:", "[{}]", "{} -"))
    return [
        pattern.format(label)
        for label in (map(str.upper, labels) if rng.random() < 0.4 else labels)
    ]


def with_speakers(text: str, rng: random.Random) -> str:
    speakers, turn, lines = _speakers(rng), 0, []
    for line in text.split("\n"):
        turn = (turn + rng.randrange(1, len(speakers))) % len(speakers)
        lines.append(f"{speakers[turn]} {line}" if not line[:1].islower() else line)
    return "\n".join(lines)


def page_sized(text: str, rng: random.Random, *, from_start: bool) -> str:
    """Whole lines of about a web page's length, so that length is no sign of a source."""
    lines, wanted = text.split("\n"), rng.choice((100, 200, 400, 700, 1000, 1600))
    sizes = pd.Series([len(line.split()) for line in lines]).cumsum()
    skipped = 0 if from_start else rng.randint(0, max(0, sizes.iloc[-1] - wanted))
    first, last = sizes.searchsorted([skipped, skipped + wanted])
    return "\n".join(lines[first : last + 1])


def collection(data: Path, name: str, count: int) -> pd.DataFrame:
    rng, frame = random.Random(name), pd.read_parquet(data / "collections" / f"{name}.parquet")
    frame = frame[frame.text != frame.text.str.lower()]  # lower case would give the source away
    frame = frame.sample(count, replace=count > len(frame), random_state=0)
    texts = [page_sized(text, rng, from_start=rng.random() < 0.4) for text in frame.text]
    if name in SPOKEN:
        texts = [with_speakers(text, rng) if rng.random() < 0.6 else text for text in texts]
    return frame.assign(text=texts, weight=COLLECTION_WEIGHT)


def labelled_pages(data: Path) -> pd.DataFrame:
    rated = pd.read_parquet(data / "genres" / "web-train.parquet")
    # Some rated pages lost their apostrophes to question marks, which no crawl would repeat.
    broken = re.compile(r"(?<=[A-Za-z])\?(?=(?:s|t|d|m|re|ve|ll)\b)")
    rated = rated.assign(text=[broken.sub("'", text) for text in rated.text], weight=1.0)
    web = pd.concat(
        pd.read_parquet(data / "web" / f"{n}.parquet") for n in ("c4", "commoncrawl", "wcxb")
    )
    taught = pd.read_parquet(data / "genres" / "teacher.parquet").merge(
        web[["id", "text", "group"]]
    )
    parts = [collection(data, name, count) for name, count in COLLECTIONS.items()]
    table = pd.concat([rated, taught.assign(weight=TEACHER_WEIGHT), *parts], ignore_index=True)
    return table.filter(regex="^(text|genre|group|weight|p_.*)$")


def priors(data: Path, genres: list[str]) -> dict[str, float]:
    """The rated pages' shares, drawn a little toward equal ones: no page is a conversation."""
    counts = pd.read_parquet(data / "genres" / "web-train.parquet").genre.value_counts()
    smoothed = counts.reindex(genres, fill_value=0) + 20
    return (smoothed / smoothed.sum()).to_dict()


def cautious(model: GenreModel) -> GenreModel:
    """The model with all its log odds divided by `CAUTION`, which changes no document's genre."""
    old = model.classifier.calibration
    priors = old.priors ** (1 / CAUTION)
    new = Calibration(
        priors / priors.sum(), old.log_temperatures + np.log(CAUTION), old.reach / CAUTION
    )
    return replace(model, classifier=replace(model.classifier, calibration=new))


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--tagger", is_flag=True, help="Train the tagger first.")
def main(data: Path, tagger: bool) -> None:
    if tagger:
        treebanks = (
            data / "treebanks" / f"{name}.conllu.gz" for name in ("ewt-train", "gum-train")
        )
        options = [f"--without-genre={genre}" for genre in NON_COMMERCIAL_GUM]
        options += ["--iterations=7", f"--test={data}/treebanks/ewt-dev.conllu.gz"]
        arguments = [*map(str, treebanks), str(PACKAGED / "english.tagger"), *options]
        genrespark(["train-tagger", *arguments], standalone_mode=False)
    table = labelled_pages(data)
    shares = ",".join(f"{g}={p}" for g, p in priors(data, sorted(set(table.genre))).items())
    with tempfile.TemporaryDirectory() as folder:
        table.to_parquet(f"{folder}/labelled.parquet")
        arguments = [
            folder,
            str(PACKAGED / "web.model"),
            "--weight-column=weight",
            f"--priors={shares}",
        ]
        genrespark(["train", *arguments], standalone_mode=False)
    (PACKAGED / "web.model").write_bytes(cautious(open_model(PACKAGED / "web.model")).to_bytes())


if __name__ == "__main__":
    main()
