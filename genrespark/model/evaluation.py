"""Evaluate a saved model, or a preset over repeated splits."""

import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from genrespark.errors import GenresparkError
from genrespark.features.extraction import Extractor
from genrespark.model import presets
from genrespark.model.baselines import Predictor, Rows, baselines
from genrespark.model.examples import Examples
from genrespark.model.folds import assign_folds
from genrespark.model.metrics import Trial, summarise
from genrespark.model.scores import Scores

_DOCUMENTS_IN_MEMORY = 60_000


def evaluate_scores(scores: Scores, examples: Examples, genres: Sequence[str]) -> dict[str, Any]:
    """`genres` are the labels' own. One that the model lacks is never predicted."""
    if not set(genres) & set(scores.genres):
        raise GenresparkError(
            f"The labels ({', '.join(genres)}) are none of the model's genres "
            f"({', '.join(scores.genres)}). Use --splits to evaluate a preset on them."
        )
    names = [*scores.genres, *(genre for genre in genres if genre not in scores.genres)]
    truth = np.array([names.index(genre) for genre in genres])[examples.labels.genre]
    posteriors = np.pad(scores.posteriors, ((0, 0), (0, len(names) - len(scores.genres))))
    return summarise([Trial(truth, posteriors, scores.words)], names)


def splits(
    genre: NDArray[np.int64], groups: NDArray[np.int64], count: int, seed: int
) -> Iterator[tuple[Rows, Rows]]:
    """Random 75/25 splits of each genre, with no group on both sides."""
    rng = np.random.default_rng(seed)
    for _ in range(count):
        held_out = assign_folds(genre, groups, 4, rng) == 0
        yield np.flatnonzero(~held_out), np.flatnonzero(held_out)


def evaluate_splits(
    examples: Examples,
    genres: Sequence[str],
    extractor: Extractor,
    rows: Sequence[tuple[Rows, Rows]],
    *,
    with_baselines: bool = False,
    seed: int = 0,
) -> dict[str, dict[str, Any]]:
    """A summary for the preset, and one for each baseline, by name."""
    truth, usable = examples.labels.genre, examples.features.tokens >= extractor.window
    for train, test in rows:
        missing = set(range(len(genres))) - set(truth[train[usable[train]]].tolist())
        if missing or not len(test):
            raise GenresparkError(
                f'Genre "{genres[min(missing, default=0)]}" has too few documents or groups to '
                "split. Add some, leave it out, or split by document with --ignore-groups."
            )

    def preset(train: Rows, test: Rows) -> NDArray[np.float64]:
        classifier = presets.fit(examples.take(train), genres, extractor, seed)
        return examples.take(test).scored_by(classifier).posteriors

    def summary(predict: Predictor) -> dict[str, Any]:
        def trial(split: tuple[Rows, Rows]) -> Trial:
            train, test = split
            return Trial(truth[test], predict(train[usable[train]], test), examples.words[test])

        return summarise(list(pool.map(trial, rows)), genres)

    methods = {extractor.preset: preset} | (
        baselines(examples, extractor) if with_baselines else {}
    )
    threads = max(1, min(os.cpu_count() or 1, 8, _DOCUMENTS_IN_MEMORY // len(examples)))
    with threadpool_limits(1), ThreadPoolExecutor(threads) as pool:
        return {name: summary(predict) for name, predict in methods.items()}
