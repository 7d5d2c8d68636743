"""The three naive Bayes baselines of Feldman et al."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import xlogy
from sklearn.naive_bayes import GaussianNB, MultinomialNB

from genrespark.features.extraction import Extractor
from genrespark.features.histogram import window_statistics
from genrespark.model.examples import Examples
from genrespark.model.projection import Projection

TOP_WORDS, TOP_TRIGRAMS = 10_000, 1_000
Rows = NDArray[np.int64]
Predictor = Callable[[Rows, Rows], NDArray[np.float64]]
"""From training rows and test rows to the test rows' posteriors."""


def information_gain(counts: sparse.csr_array, genre: NDArray[np.int64]) -> NDArray[np.float64]:
    """How much knowing whether each column occurs in a document tells of its genre, in nats."""
    membership = np.eye(genre.max() + 1)[genre] / len(genre)
    present = (counts > 0).T @ membership
    joint = np.stack([present, np.maximum(membership.sum(axis=0) - present, 0)])

    def entropy(shares: NDArray[np.float64], axis: int | tuple[int, ...]) -> NDArray[np.float64]:
        return -xlogy(shares, shares).sum(axis=axis)

    return (
        entropy(membership.sum(axis=0), 0) + entropy(joint.sum(axis=2), 0) - entropy(joint, (0, 2))
    )


def _counts(
    keys: NDArray, offsets: NDArray[np.int64], wanted: NDArray[np.bool_]
) -> sparse.csr_array:
    encoded = pa.array(keys).dictionary_encode()
    shape = len(offsets) - 1, len(encoded.dictionary)
    counts = sparse.csr_array(
        (wanted.astype("f4"), np.array(encoded.indices), offsets.copy()), shape
    )
    counts.sum_duplicates()
    return counts


def _multinomial(
    counts: sparse.csr_array, top: int, genre: NDArray[np.int64], train: Rows, test: Rows
) -> NDArray[np.float64]:
    chosen = np.argsort(-information_gain(counts[train], genre[train]), kind="stable")[:top]
    bayes = MultinomialNB().fit(counts[train][:, chosen], genre[train])
    return bayes.predict_proba(counts[test][:, chosen])


def _gaussian(
    statistics: NDArray[np.float64], genre: NDArray[np.int64], train: Rows, test: Rows
) -> NDArray[np.float64]:
    points = Projection.fit(statistics[train]).transform(statistics)
    return GaussianNB().fit(points[train], genre[train]).predict_proba(points[test])


def baselines(examples: Examples, extractor: Extractor) -> dict[str, Predictor]:
    """By name. Each chooses its features from the training rows alone."""
    words, symbols = (sequence.values.to_numpy() for sequence in examples.sequences)
    offsets, genre = examples.sequences[0].offsets.to_numpy(), examples.labels.genre
    statistics = window_statistics(
        symbols, offsets, size=len(extractor.symbols.names), window=extractor.window
    )
    wide = symbols.astype(np.int32)
    trigrams = wide << 16 | np.roll(wide, 1) << 8 | np.roll(wide, 2)
    place = np.arange(len(symbols)) - np.repeat(offsets[:-1], np.diff(offsets))
    return {
        "naive Bayes, POS histograms": partial(_gaussian, statistics, genre),
        "naive Bayes, words": partial(
            _multinomial, _counts(words, offsets, place >= 0), TOP_WORDS, genre
        ),
        "naive Bayes, POS trigrams": partial(
            _multinomial, _counts(trigrams, offsets, place >= 2), TOP_TRIGRAMS, genre
        ),
    }
