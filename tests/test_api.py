import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from importlib import resources

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

import genrespark
from genrespark.model.genre_model import tokenise_within_limit
from genrespark.model.metrics import Trial
from genrespark.model.scores import MAX_DOCUMENT_BYTES
from genrespark.text.tokeniser import as_strings
from studies import disturbances
from tests.samples import SAMPLE

model = genrespark.load()
TEXTS = [*SAMPLE.values(), None, "", " \n"]


def verdicts(texts):
    scores = model.classify(list(texts))
    return scores.genre.fillna(scores.reason)


def test_importing_the_package_loads_nothing_heavy():
    code = "import sys, genrespark; print({'pyspark', 'numba', 'numpy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_classify_gives_the_documented_columns_and_keeps_an_index():
    scores = model.classify(pd.Series([SAMPLE["howto-4"], None], index=["x", "y"]))
    assert list(scores) == [
        "words",
        "genre",
        "posterior",
        *(f"p_{g}" for g in model.genres),
        "reason",
    ]
    assert (len(model.genres), scores.genre["x"], scores.reason["y"]) == (15, "howto", "empty")
    assert scores.filter(like="p_").loc["x"].sum() == pytest.approx(1)
    assert scores.loc["y"].drop(["words", "reason"]).isna().all()
    assert list(model.classify([])) == list(scores)


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        (" \t\n\u00a0", "empty"),
        ("Too few words here.", "too_short"),
        ("word " * (MAX_DOCUMENT_BYTES // 5 + 1), "too_long"),
        (SAMPLE["german-19"], "unfamiliar"),
        ("图书馆因施工关闭至三月底" * 30, "unfamiliar"),
        ("Home Shop Blog News Sport Travel Jobs Events Music Games " * 9, "unfamiliar"),
        (SAMPLE["fiction-15"] * 6000, "fiction"),
    ],
    ids=["blank", "short", "huge", "German", "Chinese", "links", "book"],
)
def test_a_text_is_judged_or_has_a_reason(text, verdict):
    scores = model.classify([SAMPLE["news-1"], text, SAMPLE["howto-4"]])
    assert scores.genre.fillna(scores.reason).tolist() == ["news", verdict, "howto"]
    assert scores.words[1] == len(text.split())


def test_code_base64_and_numbers_are_unfamiliar():
    for texts in disturbances.not_prose().values():
        assert set(verdicts(texts)) == {"unfamiliar"}


@given(st.lists(st.integers(0, len(TEXTS) - 1), min_size=1, max_size=12))
def test_posteriors_do_not_depend_on_the_batch_even_in_the_last_bit(chosen):
    expected = model.classify(TEXTS).iloc[chosen].reset_index(drop=True)
    pd.testing.assert_frame_equal(
        model.classify([TEXTS[n] for n in chosen]), expected, check_exact=True
    )


def test_threads_can_share_a_model():
    with ThreadPoolExecutor(4) as pool:
        for found in pool.map(model.classify, [TEXTS * 20] * 8):
            pd.testing.assert_frame_equal(found, model.classify(TEXTS * 20))


@pytest.mark.parametrize("texts", [[1, 2], pd.DataFrame({"text": ["a"]}), ["\ud800"]])
def test_what_is_not_text_gets_a_clear_error(texts):
    with pytest.raises(genrespark.GenresparkError, match="classify takes"):
        model.classify(texts)


def test_priors_act_by_bayes_rule_and_survive_saving(tmp_path):
    model.with_priors({"news": 0.5}).save(tmp_path / "m")
    changed = genrespark.load(tmp_path / "m")
    assert changed.priors["news"] == pytest.approx(0.5)
    assert changed.fingerprint != model.fingerprint == pickle.loads(pickle.dumps(model)).fingerprint
    before, after = (
        m.classify([SAMPLE["opinion-9"]]).filter(like="p_").iloc[0] for m in (model, changed)
    )
    expected = before * [changed.priors[genre] / model.priors[genre] for genre in model.genres]
    np.testing.assert_allclose(after, expected / expected.sum())


def test_saving_never_replaces_another_file(tmp_path):
    (tmp_path / "notes").write_text("mine")
    with pytest.raises(genrespark.GenresparkError, match="left alone"):
        model.save(tmp_path / "notes")
    assert (tmp_path / "notes").read_text() == "mine"


def test_an_explanation_adds_up_to_the_log_odds_less_a_constant_of_the_two_genres():
    remainders = []
    for text in (SAMPLE["conversation-5"], SAMPLE["conversation-5"].replace("car", "van")):
        why, scores = model.explain(text), model.classify([text]).iloc[0]
        first, second = (scores[f"p_{g}"] / model.priors[g] for g in (why.genre, why.runner_up))
        reach = model.core.classifier.calibration.reach
        log_odds = reach * np.expm1(np.log(first / second) / reach)  # as they were before softening
        remainders.append(log_odds - sum(item.log_odds for item in why.tags + why.cues))
        assert any("uh" in item.what.lower() for item in why.cues[:10])
    assert remainders[0] == pytest.approx(remainders[1], abs=1e-3)
    assert model.explain("Too short.") is None


def test_the_packaged_model_is_under_15_mb_with_its_tagger():
    assert (
        sum(len(f.read_bytes()) for f in resources.files("genrespark").joinpath("data").iterdir())
        < 15e6
    )


def test_accuracy_abstention_and_steadiness_on_real_pages(data):
    dev = pd.read_parquet(data / "genres" / "web-dev.parquet")
    scores, found = model.classify(dev.text), verdicts(dev.text)
    trial = Trial(
        pd.Index(model.genres).get_indexer(dev.genre),
        scores.filter(like="p_").to_numpy(),
        scores.words,
    )
    assert trial.accuracy() >= 0.72
    assert trial.macro_f1() >= 0.675
    assert trial.calibration_error() <= 0.06
    assert np.mean(found == "unfamiliar") <= 0.02
    assert (
        np.mean(
            verdicts(pd.read_parquet(data / "web" / "not-english.parquet").text) == "unfamiliar"
        )
        >= 0.98
    )
    for change in (disturbances.rewrapped, disturbances.joined, disturbances.curly_quotes):
        assert np.mean(verdicts(map(change, dev.text)) != found) <= 0.03
    for furniture in disturbances.FURNITURE:
        assert (
            np.mean(verdicts(disturbances.furnished(furniture, t) for t in dev.text) != found)
            <= 0.08
        )


@given(st.lists(st.tuples(st.integers(0, len(TEXTS) - 1), st.sampled_from([1, 1, 40])), max_size=6))
def test_tagging_only_what_is_read_changes_nothing(chosen):
    texts = as_strings(
        pa.array([" ".join([TEXTS[n] or ""] * times) for n, times in chosen], pa.string())
    )
    tokens, sizes = tokenise_within_limit(texts)
    lazy, eager = (
        model.core.score_tokens(b, sizes) for b in (tokens, model.core.tagger.tag(tokens))
    )
    assert lazy.to_arrow() == eager.to_arrow()
