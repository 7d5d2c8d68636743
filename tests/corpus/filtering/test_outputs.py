import json

import duckdb
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from genrespark.corpus import reading, records
from genrespark.corpus.filtering.result import read_result
from genrespark.errors import GenresparkError
from genrespark.model.genre_model import default_model
from genrespark.model.scores import MAX_DOCUMENT_BYTES
from tests.corpus.corpora import documents, everything, filter_here, ids, rows, write


def test_outputs_hold_what_the_model_says_and_counts_add_up(crawl, out):
    filter_here(crawl, out, keep="news,howto:0.6")
    inputs = pd.DataFrame([row for name in "abc" for row in documents(30, name)])
    expected = default_model().score(pa.array(inputs.text)).to_arrow().to_pandas()
    posteriors = pd.read_parquet(out / "posteriors").sort_values(
        ["file", "position"], ignore_index=True
    )
    assert list(posteriors) == ["id", "file", "position", *expected]
    assert list(posteriors.id) == list(inputs.id)
    pd.testing.assert_frame_equal(posteriors[list(expected)], expected, atol=1e-5)
    for genre, threshold in (("news", 0.5), ("howto", 0.6)):
        wanted = inputs.assign(genre=genre, posterior=expected[f"p_{genre}"])
        wanted = wanted[wanted.posterior >= threshold].reset_index(drop=True)
        assert len(wanted) > 10
        found = pd.read_parquet(out / "subsets" / genre).drop(columns="genrespark_extra")
        pd.testing.assert_frame_equal(found, wanted, atol=1e-5)
    kept = len(ids(out / "subsets/news") + ids(out / "subsets/howto"))
    unscored = int(expected.reason.notna().sum())
    assert json.loads((out / "run.json").read_text())["counts"] == {
        "records": 91,
        "kept": kept,
        "not_kept": 90 - kept - unscored,
        "unscored": unscored,
        "errors": 1,
    }
    (error,) = rows(out / "errors")
    assert (error["file"], error["position"], error["record"]) == (
        str(crawl / "b.jsonl"),
        30,
        "{oops",
    )


def test_odd_texts_and_repeated_integer_ids_get_one_row_each(tmp_path, out):
    texts = [
        None,
        "",
        " \n\t",
        "Two words",
        "a" * (MAX_DOCUMENT_BYTES + 1),
        documents(1)[0]["text"],
    ]
    filter_here(
        write(tmp_path / "a.parquet", pa.table({"id": [7] * 6, "text": texts})), out, keep="all:0"
    )
    found = pq.read_table(out / "posteriors").to_pydict()
    assert found["reason"] == ["empty", "empty", "empty", "too_short", "too_long", None]
    assert (found["id"], found["position"]) == ([7] * 6, list(range(6)))
    assert found["genre"][:5] == found["posterior"][:5] == [None] * 5
    assert ids(out / "subsets" / found["genre"][5]) == [7]


@pytest.mark.parametrize("texts", [[], ["Too short."]])
def test_a_run_that_keeps_nothing_has_outputs_that_open(tmp_path, out, texts):
    table = pa.table({"text": pa.array(texts, pa.string()), "url": pa.array(texts, pa.string())})
    assert filter_here(write(tmp_path / "a.parquet", table), out, keep="news").result.complete
    for folder, count in (("posteriors", len(texts)), ("subsets/news", 0), ("errors", 0)):
        assert len(pd.read_parquet(out / folder)) == count
        assert duckdb.sql(f"select count(*) from '{out}/{folder}/*.parquet'").fetchall() == [
            (count,)
        ]
    assert "url" in pd.read_parquet(out / "subsets/news")


def test_input_columns_keep_their_names_and_values(tmp_path, out):
    theirs = {"Genre": "mine", "posterior": 3, "a.b": [1, 2], "meta": {"tags": ["x"], "n": None}}
    inputs = [row | theirs for row in documents(3)]
    filter_here(write(tmp_path / "a.parquet", inputs), out, keep="news:0")
    for found, row in zip(rows(out / "subsets/news"), inputs, strict=True):
        assert found.items() >= row.items()
        assert (found["genrespark_genre"], found["genrespark_extra"]) == ("news", None)


def test_fields_that_come_later_or_conflict_survive_as_json(tmp_path, out):
    (first,), (second,) = documents(1, "a"), documents(1, "b")
    write(tmp_path / "in/a.jsonl", [first | {"year": 2024}])
    filter_here(tmp_path / "in", out, keep="news:0")
    write(tmp_path / "in/b.parquet", [second | {"year": "unknown", "late": {"x": 1}}])
    assert filter_here(tmp_path / "in", out, keep="news:0").with_extras == 1
    old, new = rows(out / "subsets/news")
    assert (old["year"], new["year"]) == (2024, None)
    assert json.loads(new["genrespark_extra"]) == {"year": "unknown", "late": {"x": 1}}


def test_a_later_id_that_is_no_integer_is_reported_and_kept(tmp_path, out):
    (row,) = documents(1)
    write(tmp_path / "in/a.jsonl", [row | {"id": 1}])
    filter_here(tmp_path / "in", out, keep="news:0")
    write(tmp_path / "in/b.jsonl", [row])
    assert filter_here(tmp_path / "in", out, keep="news:0").replaced_ids == 1
    assert {r["genrespark_extra"] for r in rows(out / "subsets/news")} == {None, '{"id":"d0"}'}


def test_results_depend_on_neither_pieces_nor_batches_nor_retries(
    crawl, tmp_path, request, monkeypatch
):
    filter_here(crawl, tmp_path / "whole", keep="all")
    request.getfixturevalue("small_pieces")
    for module in (reading, records):
        monkeypatch.setattr(module, "BATCH_BYTES", 3000)
    filter_here(crawl, tmp_path / "split", keep="all", cores=7, attempts=2)
    assert len(list(tmp_path.glob("split/posteriors/*"))) > 3
    assert everything(tmp_path / "split") == everything(tmp_path / "whole")
    whole, split = (read_result(tmp_path / name) for name in ("whole", "split"))
    assert split.summary == whole.summary
    assert [e.key for e in split.examples.excerpts] == [e.key for e in whole.examples.excerpts]
    assert [p.key for p in split.examples.points] == [p.key for p in whole.examples.points]


def test_the_summary_and_examples_agree_with_the_posteriors(crawl, out):
    result = filter_here(crawl, out).result
    frame = pd.read_parquet(out / "posteriors")
    assert {g: t.words for g, t in result.summary.genres.items() if t.words} == dict(
        frame.groupby("genre").words.sum()
    )
    expected = [frame.words[frame.p_news >= step / 20].sum() for step in range(20)]
    assert result.summary.words_at_threshold["news"] == expected
    assert len(result.examples.points) == frame.genre.notna().sum()
    texts = {row["id"]: row["text"] for name in "abc" for row in documents(30, name)}
    assert {"unscored", "sure"} <= {excerpt.band for excerpt in result.examples.excerpts}
    for excerpt in result.examples.excerpts:
        row = frame.set_index(["file", "position"]).loc[excerpt.file, excerpt.position]
        assert texts[row.id][:400] == excerpt.text
        assert excerpt.label == (row.reason if excerpt.band == "unscored" else row.genre)


def test_the_output_may_lie_inside_the_input_folder(crawl):
    for name in ("out", "out", "other"):
        assert filter_here(crawl, crawl / name, keep="all").result.summary.total.documents == 90


@pytest.mark.parametrize(
    ("path", "options", "message"),
    [
        ("absent", {}, "does not exist"),
        (".", {"keep": "nws"}, "no genre"),
        (".", {"text_column": "body"}, 'no column "body"'),
        (".", {"source": "."}, "not an output"),
    ],
)
def test_a_mistake_stops_the_run_before_anything_is_written(crawl, out, path, options, message):
    with pytest.raises(GenresparkError, match=message):
        filter_here(crawl / path, out, **options)
    assert not out.exists()
