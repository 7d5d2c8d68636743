import pandas as pd
import pytest

from genrespark.selection.job.request import Request
from genrespark.spark.select_job import select_data
from tests.corpus.corpora import documents, write
from tests.report.pages import MARKUP, assert_inert, page_of, report, rows, section, text

pytestmark = pytest.mark.usefixtures("spark")


def test_a_mix_shows_its_budgets_shortfall_and_what_was_left_out(crawl, tmp_path):
    select_data(Request(pool=[crawl], budget=10_000, mix={"news": 0.1, "howto": 0.9}), tmp_path)
    written = (tmp_path / "report.html").read_bytes()
    (tmp_path / "report.html").unlink()
    page, frame = page_of(tmp_path), pd.read_parquet(tmp_path / "selected")
    assert (tmp_path / "report.html").read_bytes() == written
    words = frame.text.str.split().str.len().groupby(frame.genre).sum()
    table = rows(section(page, "outcome"))
    assert table.pop("news")[1:3] == [f"{words['news']:,}", "1,000"]
    assert table.pop("howto")[1:3] == [f"{words['howto']:,}", "9,000"]
    assert sum(int(cells[0]) for cells in table.values()) == 90
    assert f"howto is {9000 - words['howto']:,} words short" in text(page)
    assert rows(section(page, "genres"))["news"][2] == f"{words['news']:,}"
    assert str(crawl / "c.parquet") in rows(section(page, "files"))


def test_hostile_texts_ids_and_target_genres_stay_text(hostile, tmp_path):
    labelled = [{**d, "genre": MARKUP if i % 2 else "b"} for i, d in enumerate(documents(20))]
    target = write(tmp_path / "target.jsonl", labelled)
    request = Request(pool=[hostile / "in"], budget=3000, target=[target], per_genre=True)
    select_data(request, tmp_path / "out")
    page = page_of(tmp_path / "out")
    assert_inert(page)
    assert MARKUP in rows(section(page, "outcome"))
    assert f"id {MARKUP}" in text(section(page, "excerpts"))
    assert section(page, "thresholds") is not None


def test_an_empty_selection_says_why(crawl, tmp_path):
    select_data(Request(pool=[crawl], budget=1, method="random"), tmp_path)
    assert "too long to fit" in text(page_of(tmp_path))
    (tmp_path / "run.json").write_text('{"command": "select", "complete": true}')
    assert "run.json is damaged" in report(tmp_path, status=1)
