"""`genrespark train-tagger`: Spark NLP's perceptron from treebanks, and its held-out accuracy."""

import random
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from genrespark.errors import GenresparkError
from genrespark.parsing.inputs import read_treebanks
from genrespark.spark.session import session
from genrespark.spark.spark_nlp import ITERATIONS, TaggedSentence, train_tagger
from genrespark.text.conllu import Document
from genrespark.text.tagger import Tagger
from genrespark.text.tokeniser import from_sentences

HELD_OUT_SHARE = 0.1


@dataclass(frozen=True)
class TrainedTagger:
    tagger: Tagger
    trained_tokens: int
    held_out_tokens: int
    accuracy: float


def tagged_sentences(documents: Sequence[Document], column: str) -> list[TaggedSentence]:
    """Words with their `xpos` or `upos` tags. A sentence with an untagged word is left out."""
    pairs = ((s.forms, getattr(s, column)) for document in documents for s in document.sentences)
    # Tags pass between the engines separated by spaces.
    return [
        (words, [t.replace(" ", "_") for t in tags]) for words, tags in pairs if "_" not in tags
    ]


def accuracy(tagger: Tagger, sentences: Sequence[TaggedSentence]) -> float:
    """The share of gold tokens that get their gold tag."""
    found = tagger.tag(from_sentences([[words for words, _ in sentences]])).tags
    return float(
        np.mean(np.array(tagger.tags)[found] == [t for _, tags in sentences for t in tags])
    )


def _documents(paths: Sequence[str]) -> list[Document]:
    return [document for _, found in read_treebanks(paths, exclude="") for document in found]


def _split(documents: list[Document], column: str, seed: int) -> tuple[list, list]:
    """Hold out whole documents where there are enough, and otherwise sentences."""
    units = [tagged_sentences([document], column) for document in documents]
    if len(units) < 20:
        units = [[sentence] for unit in units for sentence in unit]
    units = [unit for unit in units if unit]
    random.Random(seed).shuffle(units)
    cut = max(1, round(HELD_OUT_SHARE * len(units)))
    train, test = ([s for unit in part for s in unit] for part in (units[cut:], units[:cut]))
    return train, test


def train_from_treebanks(
    paths: Sequence[str],
    *,
    test: Sequence[str] = (),
    column: str = "xpos",
    without_genres: Collection[str] = (),
    iterations: int = ITERATIONS,
    seed: int = 0,
) -> TrainedTagger:
    """Without `test` treebanks, a tenth of the training ones is held out."""
    documents = [d for d in _documents(paths) if d.genre not in without_genres]
    if test:
        train, held_out = (tagged_sentences(d, column) for d in (documents, _documents(test)))
    else:
        train, held_out = _split(documents, column, seed)
    if not train or not held_out:
        other = "upos" if column == "xpos" else "xpos"
        raise GenresparkError(
            f"Too few sentences have {column.upper()} tags to train on. Try --tags {other}."
        )
    with session("spark-nlp") as spark:
        tagger = train_tagger(spark, train, iterations=iterations)
    sizes = (sum(len(words) for words, _ in part) for part in (train, held_out))
    return TrainedTagger(tagger, next(sizes), next(sizes), accuracy(tagger, held_out))
