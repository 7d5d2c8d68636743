import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from sklearn.linear_model import Ridge
from sklearn.preprocessing import normalize

from genrespark.errors import GenresparkError
from genrespark.features.cues import SLOTS
from genrespark.model import presets, ridge
from genrespark.model.calibration import Calibration, log_softmax
from genrespark.model.cue_weights import CueWeights
from genrespark.model.folds import assign_folds, cross_validation_folds
from genrespark.model.sampling import sampling_rates
from tests.samples import examples_of, extractor, labelled


def fit(frame):
    return presets.fit(*examples_of(frame, "default"), extractor("default"))


def test_twenty_documents_a_genre_are_enough():
    classifier, (unseen, _) = fit(labelled(20)), examples_of(labelled(30, seed=1), "default")
    scores = unseen.scored_by(classifier)
    assert not scores.reasons.any()
    assert np.mean(scores.posteriors.argmax(axis=1) == unseen.labels.genre) > 0.95


def test_labels_that_mean_nothing_give_no_confidence():
    frame = labelled(60)
    frame["genre"] = np.random.default_rng(0).permutation(frame.genre)
    scores = examples_of(labelled(30, seed=1), "default")[0].scored_by(fit(frame))
    assert np.nanmean(scores.posteriors.max(axis=1)) < 0.5


def test_genres_that_each_come_from_one_site_are_still_learned():
    frame = labelled(20)
    examples, _ = examples_of(frame, "default")
    scores = examples.scored_by(fit(frame.assign(group=frame.genre)))
    assert np.mean(scores.posteriors.argmax(axis=1) == examples.labels.genre) > 0.95


def test_too_few_documents_and_a_single_genre_are_named():
    frame = labelled(20)
    with pytest.raises(GenresparkError, match='"news" has 3'):
        fit(frame.iloc[:43])
    with pytest.raises(GenresparkError, match=r'one genre, "chat".*--background'):
        fit(frame.iloc[:20])


@pytest.mark.parametrize("count", [1, 15, 16, 40])
def test_cue_scores_equal_an_explicit_tf_idf_product(count):
    cues, rng = examples_of(labelled(4), "default")[0].features.cues, np.random.default_rng(0)
    idf = ridge.inverse_document_frequencies(cues)
    weights = CueWeights.rounded(idf, rng.normal(size=(count, SLOTS)), rng.normal(size=count))
    slots = cues.entries >> 8
    values = (1 + np.log(cues.entries & 255)) * idf[slots]
    matrix = normalize(sparse.csr_array((values, slots, cues.offsets), (12, SLOTS)))
    expected = matrix @ weights.weights.T * weights.unit + weights.intercepts
    np.testing.assert_allclose(weights.scores(cues), expected, atol=1e-4)


def test_ridge_equals_scikit_learns_for_each_columns_weights():
    rng = np.random.default_rng(0)
    matrix = normalize(sparse.random_array((60, 200), density=0.1, rng=rng, dtype="f4").tocsr())
    targets, weights = (
        rng.normal(size=(60, 3)).astype("f4"),
        rng.integers(0, 3, (60, 3)).astype("f4"),
    )
    coefficients, intercepts = ridge.solve(matrix, targets, weights)
    extended = np.c_[matrix.toarray(), np.full(60, ridge._CONSTANT)]
    for column in range(3):
        oracle = Ridge(ridge.PENALTY, fit_intercept=False).fit(
            extended, targets[:, column], weights[:, column]
        )
        found = matrix @ coefficients[:, column] + intercepts[column]
        np.testing.assert_allclose(found, oracle.predict(extended), atol=0.03)


def test_calibration_recovers_the_temperature_of_each_length():
    rng, tokens = np.random.default_rng(0), np.repeat([11, 799], 4000)
    true = log_softmax(rng.normal(size=(8000, 3)) * 2)
    labels = np.array([rng.multinomial(1, np.exp(row) / np.exp(row).sum()) for row in true], float)
    fitted = Calibration.fit(true * np.where(tokens < 100, 6, 2)[:, None], tokens, labels)
    np.testing.assert_allclose(fitted.temperatures(np.array([11, 799])), [6, 2], rtol=0.15)


@given(
    st.lists(st.tuples(st.integers(0, 2), st.integers(0, 30)), min_size=1, max_size=80),
    st.integers(0, 99),
)
def test_no_group_is_split_between_folds(rows, seed):
    genre, groups = np.array(rows).T
    folds = assign_folds(genre, groups, 4, np.random.default_rng(seed))
    assert pd.Series(folds).groupby(groups).nunique().max() == 1


def test_folds_share_out_each_genre_evenly():
    genre = np.repeat([0, 1], [10, 100])
    folds = cross_validation_folds(genre, np.arange(110), 5, np.random.default_rng(0))
    assert pd.crosstab(genre, folds).to_numpy().tolist() == [[2] * 5, [20] * 5]


def test_sampling_cuts_only_the_largest_genres():
    rates = sampling_rates({"small": 100, "large": 9000, "larger": 45_000}, limit=1000)
    assert rates == {"small": 1, "large": 0.05, "larger": 0.01}
