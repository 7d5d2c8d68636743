"""`genrespark evaluate`: tag once on executors, then score or fit on the driver."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from genrespark.corpus import files
from genrespark.corpus.labelled import LabelColumns, Labelled
from genrespark.features.extraction import Extractor
from genrespark.model import evaluation, sampling
from genrespark.model.examples import Examples
from genrespark.model.genre_model import GenreModel
from genrespark.model.projection import Projection
from genrespark.model.sampling import Census
from genrespark.spark.examples import Recipe
from genrespark.spark.labelled import read_labelled, take_census
from genrespark.spark.session import session
from genrespark.spark.train_job import gather
from genrespark.text.tagger import Tagger


@dataclass(frozen=True)
class Evaluation:
    """Summaries by method, the model's first; and the documents, for a picture."""

    methods: dict[str, dict[str, Any]]
    census: Census
    genres: tuple[str, ...]
    examples: Examples

    def plane(self) -> NDArray[np.float64]:
        """The documents' leading principal components."""
        statistics = self.examples.features.statistics
        return Projection.fit(statistics, threshold=0).leading(2).transform(statistics)


def labelled_examples(
    labelled: Labelled,
    tagger: Tagger,
    extractor: Extractor,
    *,
    sequences: bool = False,
    engine: str = "compiled",
    seed: int = 0,
) -> tuple[Examples, tuple[str, ...], Census]:
    with session(engine) as spark:
        rows, census = take_census(read_labelled(spark, labelled))
        sampling.check_genres(census.labelled)
        recipe = Recipe(tagger, extractor, tuple(sorted(census.labelled)), labelled.soft, sequences)
        return gather(rows, census, recipe, engine, seed), recipe.genres, census


def evaluate_model(
    paths: Sequence[files.Path], columns: LabelColumns, model: GenreModel, engine: str, seed: int
) -> Evaluation:
    examples, genres, census = labelled_examples(
        Labelled.open(paths, columns), model.tagger, model.extractor, engine=engine, seed=seed
    )
    summary = evaluation.evaluate_scores(examples.scored_by(model.classifier), examples, genres)
    return Evaluation({"model": summary}, census, genres, examples)


def evaluate_preset(
    labelled: Labelled,
    tagger: Tagger,
    extractor: Extractor,
    *,
    splits: int,
    baselines: bool = False,
    engine: str = "compiled",
    seed: int = 0,
) -> Evaluation:
    examples, genres, census = labelled_examples(
        labelled, tagger, extractor, sequences=baselines, engine=engine, seed=seed
    )
    rows = list(evaluation.splits(examples.labels.genre, examples.labels.groups, splits, seed))
    methods = evaluation.evaluate_splits(
        examples, genres, extractor, rows, with_baselines=baselines, seed=seed
    )
    return Evaluation(methods, census, genres, examples)
