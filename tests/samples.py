"""Small labelled corpora, made from templates so that tests need no real data."""

import json
import random
from importlib import resources

import numpy as np
import pandas as pd
import pyarrow as pa

from genrespark.features.extraction import Extractor
from genrespark.features.symbols import Symbols
from genrespark.model.examples import Examples, Labels
from genrespark.text.tagger import default_tagger
from genrespark.text.tokeniser import as_strings, byte_bounds, tokenise

SAMPLE = {
    row["id"]: row["text"]
    for line in resources.files("genrespark")
    .joinpath("data/sample.jsonl")
    .read_text("utf-8")
    .splitlines()
    for row in [json.loads(line)]
}
NOUNS = [
    "door",
    "garden",
    "engine",
    "report",
    "window",
    "market",
    "bridge",
    "letter",
    "kitchen",
    "river",
    "budget",
    "wheel",
]
TEMPLATES = {
    "chat": [
        "Yeah, I mean, I really like the {}.",
        "Uh, do you know about that {}?",
        "Okay, well, we never had a {}, you know.",
        "Oh, that's so funny!",
        "Um, I think my {} is bigger.",
    ],
    "manual": [
        "Remove the {} and put it on a clean {}.",
        "Do not touch the {} until it is dry.",
        "Next, turn the {} slowly (about 3 times).",
        "You should check your {} before you start.",
        "Tip: use the smallest {} which fits.",
    ],
    "news": [
        "Officials in London said on Monday that the {} had been closed.",
        "The minister's {} was rejected by 12 members.",
        '"There is no {}," a spokesman told reporters.',
        "Police were searching the {} after two people were injured.",
        "Prices rose 4 percent last year, according to the {}.",
    ],
}


def document(genre, rng):
    """Mostly the genre's sentences, with a few of any genre."""
    pools = [TEMPLATES[genre]] * 12 + list(TEMPLATES.values())
    sentences = (rng.choice(rng.choice(pools)) for _ in range(rng.randint(8, 16)))
    return " ".join(sentence.format(*rng.sample(NOUNS, 2)) for sentence in sentences)


def labelled(each=40, seed=0):
    rng = random.Random(seed)
    rows = [(document(g, rng), g, f"{g}-{n // 2}") for g in TEMPLATES for n in range(each)]
    return pd.DataFrame(rows, columns=["text", "genre", "group"])


def extractor(preset):
    return Extractor(preset, Symbols.for_tagset(default_tagger().tags))


def examples_of(frame, preset, **options):
    """The frame's examples, and its genres."""
    numbers, genres = pd.factorize(frame.genre, sort=True)
    labels = Labels(np.eye(len(genres))[numbers], pd.factorize(frame.group)[0], np.ones(len(frame)))
    texts = as_strings(pa.array(frame.text))
    batch, sizes = default_tagger().tag(tokenise(texts)), np.diff(byte_bounds(texts))
    return Examples.of(batch, sizes, labels, extractor(preset), **options), list(genres)


def treebank_sentences(data, name):
    from genrespark.parsing.inputs import read_treebanks

    ((_, documents),) = read_treebanks([str(data / "treebanks" / f"{name}.conllu.gz")], exclude="")
    return [sentence for document in documents for sentence in document.sentences]


def tiny_treebank():
    """CoNLL-U in which a word's tag is its length, up to four."""
    row = "{}\t{}\t_\tX\tL{}\t_\t_\t_\t_\t_\n".format
    return "\n".join(
        "".join(row(n, word, min(len(word), 4)) for n, word in enumerate(text.split(), 1))
        for text in labelled(8).text
    )
