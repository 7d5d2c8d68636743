from genrespark.parsing.summary import summarise
from tests.parsing.score_rows import ROWS


def summary(method, test):
    (found,) = (row for row in summarise(ROWS) if (row["method"], row["test"]) == (method, test))
    return found


def test_the_mean_gain_and_its_test_over_genres_agree_with_a_worked_example():
    # Gains 4, 3 and -1 total 6. Their eight signings total ±8, ±6, ±2, 0 and 0.
    found = summary("match", "test")
    assert (found["genres"], found["las"], found["gain"], found["p"]) == (3, 72, 2, 4 / 8)


def test_only_differences_that_survive_holms_correction_count_as_better_or_worse():
    found = summary("match", "test")
    assert (found["better"], found["worse"]) == (1, 1)


def test_a_distant_gain_is_set_beside_the_gain_of_the_same_genres():
    found = summary("match", "distant")
    assert (found["gain_on_test_sets"], found["gain"]) == (4, 0.5)


def test_the_baseline_has_scores_but_no_gain():
    found = summary("random", "test")
    assert found["las"] == 70 and "gain" not in found
