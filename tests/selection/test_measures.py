import pickle

import numpy as np
import pyarrow.parquet as pq
import pytest

from genrespark.selection.in_memory import score_pool, take_best
from genrespark.selection.measures import METHODS, measure_named
from genrespark.text.tagger import default_tagger
from tests.selection.dialects import dialect, tokens


def tagged(texts):
    return default_tagger().tag(tokens(texts))


@pytest.fixture(scope="module")
def talk_and_news(data):
    table = pq.read_table(data / "genres/six.parquet", columns=["text", "genre"]).to_pandas()
    return [
        table.text[table.genre == genre].sample(60, random_state=0).tolist()
        for genre in ("sb", "nw")
    ]


@pytest.mark.parametrize("method", [method for method in METHODS if method != "random"])
def test_each_target_gets_its_own_kind_of_real_text(talk_and_news, method):
    talk, news = talk_and_news
    pool = tagged(talk[20:] + news[20:])
    scores = score_pool(method, pool, [tagged(talk[:20]), tagged(news[:20])])
    for kind in (0, 1):
        chosen = take_best(pool, scores[:, kind], budget=8_000)
        assert np.mean(chosen // 40 == kind) >= 0.8


@pytest.mark.parametrize("method", METHODS)
def test_a_score_survives_pickling_and_owes_nothing_to_its_batch(method):
    texts = [*dialect(0, 20), "", "Hi", *dialect(1, 20)]
    measure = measure_named(method)([tagged(dialect(0, 20, seed=1))], tagged(texts), 0)
    copy = pickle.loads(pickle.dumps(measure))
    alone = np.vstack([copy.score(tagged([text])) for text in texts])
    np.testing.assert_array_equal(alone, measure.score(tagged(texts)))
    assert np.isfinite(alone[:20]).all()


def test_any_count_can_be_the_budget_and_copies_are_taken_once():
    pool = tokens(["a b", "a  b", "c", "", "d e f", "g"])
    chosen = take_best(pool, [5, 5, np.nan, 9, 4, 3], budget=30, sizes=[10] * 6)
    assert chosen.tolist() == [0, 4, 5]


def test_equal_scores_give_a_selection_that_follows_the_seed():
    pool = tokens(dialect(0, 50))
    first, again, other = (
        take_best(pool, [0] * 50, budget=1500, seed=s).tolist() for s in (1, 1, 2)
    )
    assert first == again != other
