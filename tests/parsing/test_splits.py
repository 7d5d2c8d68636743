import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from genrespark.parsing.splits import OVERSHOOT, mean_distance, split_genre


def test_the_test_set_shares_a_topic_and_the_distant_set_avoids_it():
    topics = np.random.default_rng(0).dirichlet([5, 5, 5], 20)
    topics[[2, 7, 11]] = [0.9, 0.1, 0]
    topics[[3, 4, 15]] = [[0, 0, 1], [0, 0.1, 0.9], [0, 1, 0]]
    split = split_genre(np.arange(20), np.full(20, 100), topics, test_words=300, seed=0)
    assert (split.test, split.distant, len(split.target)) == ([2, 7, 11], [3, 4, 15], 3)
    assert mean_distance(topics, split.test, split.test) == 0
    assert mean_distance(topics, [3], [4, 15]) == (0.2 + 2) / 2


def test_a_small_genre_gives_a_quarter_and_has_no_distant_set():
    split = split_genre(np.arange(12), np.full(12, 100), np.eye(12), test_words=8000, seed=0)
    assert (len(split.test), split.distant, len(split.target)) == (3, [], 3)


def test_a_large_genre_gives_a_tenth():
    split = split_genre(np.arange(100), np.full(100, 100), np.eye(100), test_words=200, seed=0)
    assert len(split.test) == len(split.distant) == 10


@given(st.lists(st.integers(1, 900), min_size=3, max_size=30), st.integers(1, 2000))
def test_sets_are_disjoint_documents_of_the_genre_and_near_their_size(lengths, test_words):
    words, members = np.array(lengths), np.arange(1, len(lengths))
    topics = np.random.default_rng(0).dirichlet([1] * 4, len(words))
    split = split_genre(members, words, topics, test_words=test_words, seed=1)
    held_out = split.test + split.distant + split.target
    assert split.test and split.target
    assert len(set(held_out)) == len(held_out) and 0 not in held_out
    for chosen in split.test, split.distant, split.target:
        assert len(chosen) <= 1 or words[chosen].sum() <= OVERSHOOT * words[members].sum() / 4
