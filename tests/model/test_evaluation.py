import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from sklearn import metrics
from sklearn.feature_selection import mutual_info_classif

from genrespark.errors import GenresparkError
from genrespark.model.baselines import information_gain
from genrespark.model.evaluation import evaluate_splits, splits
from genrespark.model.metrics import Trial, summarise
from tests.samples import examples_of, extractor, labelled


@given(st.integers(0, 10_000))
def test_metrics_equal_scikit_learns_with_abstentions_as_wrong(seed):
    rng = np.random.default_rng(seed)
    truth, posteriors = rng.integers(0, 3, 40), rng.dirichlet([1] * 4, 40)
    predicted = np.where(rng.random(40) < 0.2, -1, posteriors.argmax(axis=1))
    posteriors[predicted < 0] = np.nan
    trial = Trial(truth, posteriors, np.ones(40, int))
    assert trial.accuracy() == metrics.accuracy_score(truth, predicted)
    expected = metrics.f1_score(truth, predicted, labels=np.unique(truth), average="macro")
    assert trial.macro_f1() == pytest.approx(expected)


def test_a_worked_example():
    posteriors = np.array([[0.95, 0.05], [0.95, 0.05], [0.4, 0.6], [np.nan, np.nan]])
    summary = summarise(
        [Trial(np.array([0, 1, 1, 0]), posteriors, np.array([10, 20, 40, 80]))], "ab"
    )
    assert summary["accuracy"] == {"mean": 0.5, "std": None}
    assert summary["calibration_error"]["mean"] == pytest.approx((0.9 + 0.4) / 3)
    assert summary["confusion"]["a"] == {"a": 1, "b": 0, "(unscored)": 1}
    at = summary["genres"]["a"]["thresholds"]
    assert at["0.3"] == {"precision": 1 / 3, "recall": 0.5, "words_kept": 70}
    assert at["0.9"] == {"precision": 0.5, "recall": 0.5, "words_kept": 30}


def test_information_gain_equals_mutual_information_of_presence():
    rng = np.random.default_rng(0)
    counts, genre = rng.poisson(0.6, (50, 8)), rng.integers(0, 3, 50)
    expected = mutual_info_classif(counts > 0, genre, discrete_features=True)
    np.testing.assert_allclose(
        information_gain(sparse.csr_array(counts), genre), expected, atol=1e-9
    )


def test_splits_hold_out_a_quarter_of_each_genre_and_differ():
    genre, groups = np.repeat([0, 1], [40, 80]), np.arange(120) // 2
    found = list(splits(genre, groups, 5, seed=0))
    assert len({tuple(test) for _, test in found}) == 5
    for train, test in found:
        assert np.bincount(genre[test]).tolist() == [10, 20]
        assert not set(groups[train]) & set(groups[test])


def test_the_preset_and_the_three_baselines_learn_easy_genres():
    examples, genres = examples_of(labelled(), "default", sequences=True)
    rows = list(splits(examples.labels.genre, examples.labels.groups, 2, 0))
    methods = evaluate_splits(examples, genres, extractor("default"), rows, with_baselines=True)
    assert len(methods) == 4
    assert all(summary["accuracy"]["mean"] > 0.85 for summary in methods.values())


def test_a_genre_from_one_group_cannot_be_split():
    frame = labelled()
    examples, genres = examples_of(frame.assign(group=frame.genre), "default")
    rows = list(splits(examples.labels.genre, examples.labels.groups, 2, 0))
    with pytest.raises(GenresparkError, match="--ignore-groups"):
        evaluate_splits(examples, genres, extractor("default"), rows)
