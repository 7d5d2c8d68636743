import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from genrespark.parsing.results import score_rows
from genrespark.parsing.scores import Attachment
from genrespark.parsing.settings import MEASURES, Design, Settings
from genrespark.parsing.study import divide
from genrespark.parsing.training_sets import Chooser, Condition, conditions, with_documents
from genrespark.text.tagger import default_tagger
from tests.parsing.treebanks import loaded, treebank


def divided(**design):
    documents = loaded(treebank())
    topics = np.random.default_rng(0).dirichlet([1] * 5, len(documents))
    return divide(documents, ["chat", "news"], topics, Design(test_words=150, **design))


@pytest.fixture(scope="module")
def chooser():
    return Chooser(divided(), default_tagger())


@given(st.integers(10, 2000), st.sampled_from(["random", *MEASURES]))
def test_a_set_comes_from_the_pool_and_meets_its_budget_to_within_a_sentence(
    chooser, budget, method
):
    condition = Condition(method, None if method == "random" else "chat", budget)
    chosen = with_documents(condition, chooser.rank(condition))
    words = sum(document.words for document in chosen.documents(chooser.study))
    assert budget - 9 < words <= budget
    splits = chooser.study.splits.values()
    held_out = [at for split in splits for at in split.test + split.distant + split.target]
    assert len(set(chosen.ranked) - set(held_out)) == len(chosen.ranked)


@pytest.mark.parametrize("method", ["in-genre", "match", "moore-lewis"])
def test_each_genre_gets_documents_like_its_own(chooser, method):
    for genre in "chat", "news":
        chosen = chooser.study.take(chooser.rank(Condition(method, genre, 200)))
        assert {document.genre for document in chosen} == {genre}


def test_only_the_papers_topic_setting_looks_at_the_test_sets(monkeypatch):
    study, seen = divided(), []

    def spy(method, pool, targets, seed):
        seen.append([target.words.tolist() for target in targets])
        return np.zeros((len(pool), len(targets)))

    monkeypatch.setattr("genrespark.parsing.training_sets.score_pool", spy)
    for method in MEASURES:
        Chooser(study, default_tagger()).rank(Condition(method, "chat", 200))
        part = "test" if method == "topics-of-test" else "target"
        sets = [study.take(getattr(split, part)) for split in study.splits.values()]
        assert seen[-1] == [[document.words for document in each] for each in sets]


def test_random_runs_differ_and_keep_to_the_baseline_genres():
    chooser = Chooser(divided(baseline_genres=("other",)), default_tagger())
    first, second = (chooser.rank(Condition("random", None, 300, run)) for run in (1, 2))
    assert set(first) != set(second)
    assert {document.genre for document in chooser.study.take(first + second)} == {"other"}


def test_a_genre_has_in_genre_sets_only_for_budgets_it_can_fill():
    planned = conditions(divided(), Settings(budgets=(300, 2000)))
    assert {each.budget for each in planned if each.method == "in-genre"} == {300}


def test_measures_can_be_kept_to_some_budgets_while_baselines_have_all():
    planned = list(conditions(divided(), Settings(budgets=(200, 300), method_budgets=(300,))))
    assert {each.budget for each in planned if each.method in MEASURES} == {300}
    assert {each.budget for each in planned if each.method == "random"} == {200, 300}


def test_runs_are_averaged_and_tested_against_the_mean_of_the_random_runs():
    study = divided()

    def run(method, genre, number, correct):
        chosen = with_documents(Condition(method, genre, 1000, number), study.pool_of("chat")[:1])
        return chosen, {("chat", "test"): Attachment([10] * 4, [10] * 4, correct)}

    baseline, selected = score_rows(
        study,
        dict(
            [
                run("random", None, 1, [4, 5, 4, 9]),
                run("random", None, 2, [6, 5, 6, 9]),
                run("match", "chat", None, [8, 7, 4, 9]),
            ]
        ),
    )
    assert (baseline["las"], baseline["uas"]) == (60, 100)
    assert baseline["las_deviation"] == pytest.approx(50**0.5)
    assert (selected["las"], selected["gain"], selected["p"]) == (70, 10, 0.5)
