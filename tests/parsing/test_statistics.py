import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from sklearn.linear_model import LinearRegression

from genrespark.parsing.regression import regress, regress_each
from genrespark.parsing.significance import SHUFFLES, holm, randomisation_test


def test_the_randomisation_test_agrees_with_a_worked_example():
    # Differences 3, 2, -1 and 0 total 4. Their eight signings total ±6, ±4, ±2, 0 and 0.
    assert randomisation_test([8, 7, 4, 9], [5, 5, 5, 9]) == 4 / 8


def test_equal_systems_do_not_differ():
    assert randomisation_test([3, 4, 5], [3, 4, 5]) == 1


@settings(max_examples=30)
@given(st.lists(st.tuples(st.integers(0, 9), st.integers(0, 45)), min_size=2, max_size=9))
def test_small_tests_equal_scipys_exact_permutation_test(pairs):
    first, five_runs = np.array(pairs).T
    oracle = stats.permutation_test((5 * first - five_runs,), np.sum, permutation_type="samples")
    assert randomisation_test(first, five_runs / 5) == pytest.approx(oracle.pvalue)


def test_large_tests_approach_the_sign_test_when_every_difference_is_one():
    p = randomisation_test([1] * 60 + [0] * 40, [0] * 60 + [1] * 40)
    assert p == pytest.approx(stats.binomtest(60, 100).pvalue, abs=0.008)


def test_a_sampled_p_value_is_never_zero():
    assert randomisation_test([2] * 100, [1] * 100) == 1 / (SHUFFLES + 1)


def test_holms_correction_agrees_with_a_worked_example():
    assert holm([0.04, 0.01, 0.03, 0.9]) == pytest.approx([0.09, 0.04, 0.09, 0.9])


def test_a_single_predictor_has_scipys_slope_and_p_value():
    length, las = [10, 14, 15, 21, 25], [80, 79, 75, 76, 70]
    oracle = stats.linregress(length, las)
    assert regress_each(las, {"length": length, "constant": [1] * 5}) == {
        "length": pytest.approx({"beta": oracle.slope * np.std(length, ddof=1), "p": oracle.pvalue})
    }


def test_joint_slopes_are_scikit_learns_and_p_values_those_of_dropping_the_predictor():
    random = np.random.default_rng(0)
    columns = random.normal(size=(12, 3))
    las = columns @ [2, 0, -1] + random.normal(size=12)

    def error(kept):
        return np.sum((las - LinearRegression().fit(kept, las).predict(kept)) ** 2)

    slopes = regress(las, dict(zip("abc", columns.T, strict=True)))
    betas = LinearRegression().fit(columns, las).coef_ * columns.std(axis=0, ddof=1)
    for at, name in enumerate("abc"):
        ratio = 8 * (error(np.delete(columns, at, axis=1)) / error(columns) - 1)
        assert slopes[name] == pytest.approx({"beta": betas[at], "p": stats.f.sf(ratio, 1, 8)})


def test_a_model_that_cannot_be_tested_gives_no_slopes():
    assert regress([70, 75, 71], {"a": [1, 2, 4], "b": [3, 1, 2]}) == {}
    assert regress([70, 75, 71, 60], {"a": [1, 2, 4, 5], "b": [2, 4, 8, 10]}) == {}
