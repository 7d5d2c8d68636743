import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from genrespark.corpus.filtering.keep import choose, parse_keep, subset_folders
from genrespark.errors import GenresparkError

GENRES = ("howto", "news", "a:b", "x, y")


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("news,howto:0.8", {"howto": 0.8, "news": 0.5}),
        (" News : .7 , ", {"news": 0.7}),
        ("all:0.6,news:0.9", dict.fromkeys(GENRES, 0.6) | {"news": 0.9}),
        ("a:b,x, y:0.2", {"a:b": 0.5, "x, y": 0.2}),
        ({"news": 1}, {"news": 1}),
    ],
)
def test_keep_gives_a_threshold_for_each_genre(written, expected):
    assert parse_keep(written, GENRES) == expected


@pytest.mark.parametrize(
    ("written", "message"),
    [
        ("new", "Did you mean news"),
        ("news:80", "from 0 to 1"),
        ("news:nan", "from 0 to 1"),
        ("news:high", "from 0 to 1"),
        ("news:0,8", 'no genre "8"'),
        ("news,news:0.9", "two thresholds"),
        ("", "names no genre"),
    ],
)
def test_a_wrong_keep_is_explained(written, message):
    with pytest.raises(GenresparkError, match=message):
        parse_keep(written, GENRES)


shares = st.sampled_from([0.0, 0.2, 0.5, 0.8, 1.0])


@given(
    st.lists(st.none() | st.tuples(shares, shares, shares)),
    st.dictionaries(st.sampled_from("abc"), shares),
)
def test_a_document_goes_to_the_likeliest_genre_that_reaches_its_threshold(documents, keep):
    rows = [dict(zip("abc", row or [None] * 3, strict=True)) for row in documents]
    table = pa.table({f"p_{g}": pa.array([row[g] for row in rows], pa.float64()) for g in "abc"})
    for row, index in zip(rows, choose(table, keep), strict=True):
        reached = [g for g in keep if row[g] is not None and row[g] >= keep[g]]
        assert [*keep, None][index] == max(reached, key=row.get, default=None)


@given(st.lists(st.text("aA./_=%* é"), unique=True))
def test_any_genres_get_distinct_plain_folders(genres):
    names = [folder.removeprefix("subsets/") for folder in subset_folders(genres).values()]
    assert len({name.lower() for name in names}) == len(genres)
    assert not any(name[0] in "._" or set(name) & set("/=*") for name in names)
