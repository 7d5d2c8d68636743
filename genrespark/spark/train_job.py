"""`genrespark train`: features on executors, the fit on the driver."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from pyspark.sql import DataFrame

from genrespark.corpus import files
from genrespark.corpus.labelled import LabelColumns, Labelled
from genrespark.errors import GenresparkError
from genrespark.features.extraction import Extractor
from genrespark.features.symbols import Symbols
from genrespark.model import presets, sampling
from genrespark.model.examples import Examples
from genrespark.model.genre_model import GenreModel
from genrespark.model.priors import resolve_priors
from genrespark.model.sampling import BACKGROUND, Census
from genrespark.model.scores import MAX_DOCUMENT_BYTES
from genrespark.spark.examples import Recipe, collect_examples
from genrespark.spark.labelled import read_labelled, sample, take_census
from genrespark.spark.session import session
from genrespark.spark.spark_nlp import load_tagger
from genrespark.text.tagger import Tagger

_BACKGROUND_BYTES = 1 << 30


@dataclass(frozen=True)
class Trained:
    model: GenreModel
    census: Census
    used: dict[str, int] = field(default_factory=dict)


def extractor_for(preset: str, tagger: Tagger) -> Extractor:
    if preset not in presets.PRESETS:
        raise GenresparkError(f'There is no preset "{preset}". Choose default or paper.')
    return Extractor(preset, Symbols.for_tagset(tagger.tags))


def gather(rows: DataFrame, census: Census, recipe: Recipe, engine: str, seed: int) -> Examples:
    """The examples of the census's sample."""
    expected = round(sum(census.labelled[genre] * rate for genre, rate in census.rates.items()))
    examples = collect_examples(sample(rows, census.rates, seed), recipe, expected, engine)
    census.sampled_out = sum(census.labelled.values()) - len(examples)
    return examples


def fit_model(examples: Examples, census: Census, recipe: Recipe, seed: int) -> Trained:
    """Fit the examples that can be used, with the priors of the data before sampling."""
    too_long = examples.sizes > MAX_DOCUMENT_BYTES
    too_short = (examples.features.tokens < recipe.extractor.window) & ~too_long
    census.too_long, census.too_short = int(too_long.sum()), int(too_short.sum())
    usable = ~too_long & ~too_short & (examples.labels.weights > 0)
    if not usable.all():
        examples = examples.take(np.flatnonzero(usable))
    counts = np.bincount(examples.labels.genre, minlength=len(recipe.genres)).tolist()
    if 0 in counts:
        raise GenresparkError(
            f'Genre "{recipe.genres[counts.index(0)]}" has no document of '
            f"{recipe.extractor.window} tokens or more. Check the text column."
        )
    classifier = presets.fit(examples, recipe.genres, recipe.extractor, seed)
    model = GenreModel(recipe.tagger, recipe.extractor, classifier)
    shares = zip(recipe.genres, classifier.calibration.priors, strict=True)
    model = model.with_priors({g: p / census.prior_rates.get(g, 1) for g, p in shares})
    return Trained(model, census, dict(zip(recipe.genres, counts, strict=True)))


def _with_background(
    rows: DataFrame, census: Census, background: DataFrame
) -> tuple[DataFrame, Census]:
    if BACKGROUND in census.labelled:
        raise GenresparkError(f'--background adds the genre "{BACKGROUND}", which the labels have.')
    background, found = take_census(background)
    sampling.check_genres(found.labelled)
    size = sampling.background_size(sum(census.labelled.values()))
    rates = sampling.sampling_rates(census.labelled, sampling.MAX_DOCUMENTS - size)
    return rows.unionByName(background), replace(
        census,
        labelled=census.labelled | found.labelled,
        rates=rates | sampling.sampling_rates(found.labelled, size),
        background=True,
        troubles=census.troubles + found.troubles,
        trouble_count=census.trouble_count + found.trouble_count,
    )


def train(
    paths: Sequence[files.Path],
    *,
    columns: LabelColumns | None = None,
    preset: str = "default",
    tagger: files.Path | None = None,
    background: Sequence[files.Path] = (),
    priors: Mapping[str, float] | str | None = None,
    engine: str = "compiled",
    seed: int = 0,
) -> Trained:
    """Fit a model to labelled files. `priors` is shares by genre, or "uniform"."""
    labelled = Labelled.open(paths, columns or LabelColumns())
    rest = background and Labelled.all_of_one_genre(background, labelled.columns.text, BACKGROUND)
    loaded = load_tagger(tagger)
    with session(engine) as spark:
        rows, census = take_census(read_labelled(spark, labelled))
        sampling.check_genres(census.labelled)
        if rest:
            others = read_labelled(spark, rest, at_most_bytes=_BACKGROUND_BYTES, seed=seed)
            rows, census = _with_background(rows, census, others)
        genres = tuple(sorted(census.labelled))
        wanted = dict.fromkeys(genres, 1.0) if isinstance(priors, str) else priors or {}
        resolve_priors(
            wanted, genres, np.ones(len(genres))
        )  # a mistake should not wait for the fit
        recipe = Recipe(loaded, extractor_for(preset, loaded), genres, labelled.soft)
        trained = fit_model(gather(rows, census, recipe, engine, seed), census, recipe, seed)
    return replace(trained, model=trained.model.with_priors(wanted))
