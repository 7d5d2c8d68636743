import functools
from unittest import mock

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from genrespark.errors import GenresparkError
from genrespark.selection import budget
from genrespark.selection.budget import RANKED, find_cuts, parse_amount, taken
from genrespark.selection.shares import parse_mix

SCORES = st.sampled_from([0.0, -0.0, 1.0, -np.inf]) | st.floats(-9, 9, width=32)
FINGERPRINTS = st.integers(0, 9) | st.integers(0, 2**64 - 1)
ROWS = st.tuples(st.integers(0, 1), SCORES, FINGERPRINTS, st.integers(1, 60))


def in_blocks(keys, count):
    return lambda describe, merge: functools.reduce(
        merge, map(describe, np.array_split(keys, count))
    )


def by_sorting(rows, part, left):
    chosen = set()
    fitting = [row for row in rows if row[0] == part and row[3] <= left]
    for _, _, fingerprint, size in sorted(fitting, key=lambda row: (-row[1], row[2])):
        if (left := left - size) < 0:
            break
        chosen.add(fingerprint)
    return chosen


@given(
    st.lists(ROWS, max_size=40, unique_by=lambda row: row[2]),
    st.lists(st.integers(0, 400), min_size=2, max_size=2),
    st.integers(1, 3),
    st.sampled_from([1, 5, 100]),
)
def test_a_cut_takes_what_sorting_would_from_any_blocks(rows, budgets, blocks, sortable):
    keys = np.array(rows, RANKED)
    with mock.patch.object(budget, "MAX_SORTED", sortable):
        cuts = find_cuts(in_blocks(keys, blocks), budgets)
    for part, cut in enumerate(cuts):
        assert set(keys["fingerprint"][cut.takes(keys)].tolist()) == by_sorting(
            rows, part, budgets[part]
        )
        assert cut.spent == keys["size"][cut.takes(keys)].sum() <= budgets[part]


def test_no_more_keys_are_gathered_than_can_be_sorted_even_when_all_scores_tie():
    keys = np.zeros(4 * budget.MAX_SORTED, RANKED)
    keys["fingerprint"] = np.random.default_rng(0).integers(0, 2**64, len(keys), np.uint64)
    keys["size"] = 10
    gathered = []

    def fold(describe, merge):
        views = in_blocks(keys, 8)(describe, merge)
        gathered.extend(len(view.keys) for view in views if view.keys is not None)
        return views

    assert taken(keys, find_cuts(fold, [1_234_567])).sum() == 123_456
    assert 0 < max(gathered) < 100


def test_a_book_that_does_not_fit_is_stepped_over():
    sizes = [40_000, 90_000, *[1_000] * 100]
    keys = np.array([(0, -rank, rank, size) for rank, size in enumerate(sizes)], RANKED)
    chosen = taken(keys, find_cuts(in_blocks(keys, 2), [100_500]))
    assert np.flatnonzero(chosen).tolist() == [0, *range(2, 62)]


@pytest.mark.parametrize(
    ("text", "amount"),
    [
        ("500k", 500_000),
        ("2M", 2_000_000),
        ("1.5B", 1_500_000_000),
        ("4.1m", 4_100_000),
        ("2,000", 2000),
    ],
)
def test_budgets_are_read_as_written(text, amount):
    assert parse_amount(text) == amount


@pytest.mark.parametrize(
    "text", ["", "0", "-5", "1,5M", "2.000", "2MB", "1.0005k", "inf", "9" * 30]
)
def test_an_unclear_budget_is_refused(text):
    with pytest.raises(GenresparkError, match="not a budget"):
        parse_amount(text)


def test_a_mix_takes_shares_percentages_or_one_genre():
    assert parse_mix("howto=0.6, opinion=.4") == {"howto": 0.6, "opinion": 0.4}
    assert parse_mix("q, a=60%,opinion=40%") == {"q, a": 60, "opinion": 40}
    assert parse_mix("news") == {"news": 1}


@pytest.mark.parametrize(
    "text", ["", "a,b", "a=0.6,b=0.3", "a=0.5,a=0.5", "a=1,b=0", "a=0,6,b=0,4", "a=1,b"]
)
def test_an_unclear_mix_is_refused(text):
    with pytest.raises(GenresparkError):
        parse_mix(text)
