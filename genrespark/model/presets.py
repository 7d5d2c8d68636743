"""Fit a classifier to examples, as the paper does or as works best."""

from collections.abc import Sequence
from itertools import product

import numpy as np
from numpy.typing import NDArray

from genrespark.errors import GenresparkError
from genrespark.features.extraction import Extractor, Features
from genrespark.model.calibration import Calibration, fit_tilts
from genrespark.model.classifier import Classifier
from genrespark.model.examples import EXCERPT_TOKENS, Examples, Labels
from genrespark.model.familiarity import Familiarity
from genrespark.model.folds import cross_validation_folds
from genrespark.model.projection import PAPER_THRESHOLD, Projection
from genrespark.model.qda import Gaussians, moments, shrunk
from genrespark.model.ridge import CrossFit, cross_fit

PRESETS = ("default", "paper")
FOLDS = 5
COMPONENTS = (4, 8, 16, 32)
SHRINKAGES = (0.2, 0.5, 0.8, 0.95)

_EXCERPT_WEIGHT = 0.05
_COLLAPSED = 0.25
"""A length is too short if it keeps less than this share of the model's lead over guessing."""


def fit(
    examples: Examples, genres: Sequence[str], extractor: Extractor, seed: int = 0
) -> Classifier:
    """Fit the extractor's preset. Every example must be at least a window long."""
    if len(genres) < 2:
        raise GenresparkError(
            f'All the documents have one genre, "{genres[0]}". Add other genres, or give '
            "unlabelled text with --background."
        )
    if extractor.preset == "paper":
        return fit_paper(examples.features.statistics, examples.labels, genres, extractor.window)
    return _fit_default(examples, tuple(genres), extractor.window, seed)


def fit_paper(
    statistics: NDArray[np.float64],
    labels: Labels,
    genres: Sequence[str],
    window: int,
    *,
    threshold: float = PAPER_THRESHOLD,
) -> Classifier:
    """Standardise, keep components above 1% of the largest variance, fit Gaussians."""
    projection, memberships = Projection.fit(statistics, threshold=threshold), labels.memberships
    gaussians = Gaussians.fit(projection.transform(statistics), memberships, genres)
    priors = memberships.sum(axis=0) / memberships.sum()
    return Classifier(tuple(genres), window, projection, gaussians, Calibration.none(priors))


def _fit_default(examples: Examples, genres: tuple[str, ...], window: int, seed: int) -> Classifier:
    labels, features = examples.labels, examples.features
    assert features.cues is not None and examples.word_samples is not None
    counts = np.bincount(labels.genre, minlength=len(genres))
    if few := [f'"{g}" has {n}' for g, n in zip(genres, counts, strict=True) if n < FOLDS]:
        raise GenresparkError(
            f"Too few documents: {', '.join(few)}. A genre needs {FOLDS}, and 20 or more to be "
            "learned well. Add documents, or leave the genre out."
        )
    folds = cross_validation_folds(labels.genre, labels.groups, FOLDS, np.random.default_rng(seed))
    evidence = np.sqrt(np.minimum(features.tokens / np.median(features.tokens), 1))
    cue_fit = cross_fit(features.cues, labels.shares, labels.weights * evidence, folds)
    projection = Projection.fit(features.statistics).leading(max(COMPONENTS))
    views = [features, *examples.excerpts]
    points = [_held_out_points(view, projection, cue_fit, folds) for view in views]
    judges = _judges(labels, folds)
    search = _Search(points[0], len(projection.components), judges, folds)

    sizes = [size for size in COMPONENTS if size <= len(projection.components)]
    sizes = sizes or [len(projection.components)]
    cue_scores, rows = points[0][:, search.components :], judges.any(axis=1)
    trials = {
        setting: fit_tilts(
            search.held_out(points[0], *setting)[rows], cue_scores[rows], judges[rows]
        )
        for setting in product(sizes, SHRINKAGES)
    }
    size, shrinkage = min(trials, key=lambda setting: trials[setting][1])
    tilts = np.vstack([np.zeros((size, len(genres))), trials[size, shrinkage][0]])
    likelihoods = [search.held_out(view, size, shrinkage, tilts) for view in points]
    calibration = Calibration.fit(
        np.vstack(likelihoods),
        np.concatenate([view.tokens for view in views]),
        np.vstack([judges, *[_EXCERPT_WEIGHT * judges] * len(examples.excerpts)]),
    )
    posteriors = map(calibration.posteriors, likelihoods, (view.tokens for view in views))
    least = _least_tokens([p.argmax(axis=1) for p in posteriors], judges, features.tokens)
    return Classifier(
        genres,
        max(window, least),
        projection.leading(size),
        search.gaussians(None, size, shrinkage, tilts),
        calibration,
        cue_fit.average,
        Familiarity.fit(examples.word_samples),
    )


def _judges(labels: Labels, folds: NDArray[np.int64]) -> NDArray[np.float64]:
    """The memberships that everything after the cue scores is fitted to.

    Agreeing with the model that made soft labels is not being right, so hard labels alone decide
    where every genre has enough.
    """
    hard = labels.memberships * (labels.shares.max(axis=1) == 1)[:, None]
    enough = all(np.count_nonzero(hard[folds != fold], axis=0).min() >= 10 for fold in range(FOLDS))
    return hard if enough else labels.memberships


def _held_out_points(
    features: Features, projection: Projection, cue_fit: CrossFit, folds: NDArray[np.int64]
) -> NDArray[np.float64]:
    """Cue scores come from weights that have not seen the document, or QDA would overtrust them."""
    assert features.cues is not None
    scores = np.stack([weights.scores(features.cues) for weights in cue_fit.by_fold])
    return np.hstack([projection.transform(features.statistics), scores[folds, range(len(folds))]])


class _Search:
    """Gaussians for any number of components and shrinkage, from moments taken once per fold."""

    def __init__(
        self,
        points: NDArray[np.float64],
        components: int,
        judges: NDArray[np.float64],
        folds: NDArray[np.int64],
    ) -> None:
        self.folds, self.components, self.width = folds, components, points.shape[1]
        self.moments = {}
        for fold in (None, *np.unique(folds).tolist()):
            memberships = judges * (folds != fold)[:, None]
            self.moments[fold] = *moments(points, memberships), memberships.sum(axis=0)

    def _columns(self, size: int) -> NDArray[np.int64]:
        return np.r_[:size, self.components : self.width]

    def gaussians(
        self, without: int | None, size: int, shrinkage: float, tilts: NDArray | None = None
    ) -> Gaussians:
        (means, covariances, sizes), kept = self.moments[without], self._columns(size)
        return Gaussians(
            means[:, kept], shrunk(covariances[:, kept][:, :, kept], sizes, shrinkage), tilts
        )

    def held_out(
        self, points: NDArray[np.float64], size: int, shrinkage: float, tilts: NDArray | None = None
    ) -> NDArray:
        """Each point's log likelihoods under the Gaussians that have not seen its fold."""
        likelihoods = np.empty((len(points), len(self.moments[None][0])))
        for fold in np.unique(self.folds).tolist():
            rows, gaussians = self.folds == fold, self.gaussians(fold, size, shrinkage, tilts)
            likelihoods[rows] = gaussians.log_likelihoods(points[rows][:, self._columns(size)])
        return likelihoods


def _least_tokens(
    predictions: list[NDArray[np.int64]], judges: NDArray[np.float64], tokens: NDArray[np.int64]
) -> int:
    """The shortest excerpt length from which on accuracy has not collapsed."""
    whole, *cut = (judges[range(len(judges)), chosen].sum() for chosen in predictions)
    guessing = judges.sum(axis=0).max()
    least = EXCERPT_TOKENS[-1]
    for size, right in zip(EXCERPT_TOKENS[::-1], cut[::-1], strict=True):
        if right - guessing < _COLLAPSED * (whole - guessing):
            break
        least = size
    # Texts as short as those it was trained on are what a model is for.
    return min(least, int(np.quantile(tokens, 0.01)))
