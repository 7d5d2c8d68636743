import re

import numpy as np
import pandas as pd
import pytest

from genrespark.corpus.filtering.result import read_result
from genrespark.model.genre_model import default_model
from genrespark.report.filter_page import filter_page
from genrespark.report.genre_map import Plane, map_section
from genrespark.report.markup import tag
from genrespark.report.page import Palette
from genrespark.report.writing import read_plane
from tests.corpus.corpora import documents, filter_here, write
from tests.report.pages import MARKUP, assert_inert, enlarged, page_of, parse, rows, section, text


def tally(frame):
    return [f"{len(frame):,}", f"{frame.words.sum():,}"]


def test_each_genre_has_the_documents_and_words_of_the_posteriors(filtered):
    table, frame = (
        rows(section(page_of(filtered), "genres")),
        pd.read_parquet(filtered / "posteriors"),
    )
    for genre, own in frame.groupby("genre"):
        assert table[genre][1:3] == tally(own)
    unseen = sorted(set(default_model().genres) - set(frame.genre))
    assert ", ".join(unseen) in text(section(page_of(filtered), "genres"))
    assert table["unscored"][1:3] == tally(frame[frame.genre.isna()])


@pytest.mark.parametrize("keep", ["news:1,howto:0.65", "news:0", None])
def test_the_outcomes_account_for_every_record(crawl, tmp_path, keep):
    filter_here(crawl, tmp_path, keep=keep)
    table = rows(section(page_of(tmp_path), "outcome"))
    frame = pd.read_parquet(tmp_path / "posteriors")
    assert sum(int(cells[0]) for cells in table.values()) == 91
    assert table["Unscored: too_short"][:2] == tally(frame[frame.reason == "too_short"])
    for subset in tmp_path.glob("subsets/*"):
        kept = frame[frame.id.isin(pd.read_parquet(subset).id)]
        assert table[f"Kept: {subset.name}"][:2] == tally(kept)


def test_what_is_not_kept_is_split_by_why(filtered):
    table, frame = (
        rows(section(page_of(filtered), "outcome")),
        pd.read_parquet(filtered / "posteriors"),
    )
    unsure = frame[frame.posterior < frame.genre.map({"news": 1, "howto": 0.65})]
    others = frame[frame.genre.notna() & ~frame.genre.isin(["news", "howto"])]
    assert table["Not kept: unsure"][:2] == tally(unsure)
    assert table["Not kept: other genres"][:2] == tally(others)


def test_each_threshold_has_the_words_that_reach_it(filtered):
    part, frame = section(page_of(filtered), "thresholds"), pd.read_parquet(filtered / "posteriors")
    thresholds = [float(text(cell)) for cell in part.findall(".//thead/tr/th")[1:]]
    for name, *cells in part.iterfind(".//tbody/tr"):
        for threshold, (cell,) in zip(thresholds, cells, strict=True):
            words = frame.words[frame[f"p_{text(name)}"] >= threshold].sum()
            assert cell.get("title") == f"{words:,} words"
            assert (cell.get("class") == "used") == ((text(name), threshold) == ("howto", 0.65))
    assert 0.65 in thresholds


def test_excerpts_are_the_openings_of_the_documents_they_name(filtered):
    texts = {"a.parquet": documents(60, "a"), "b.jsonl": documents(30, "b")}
    figures = section(page_of(filtered), "excerpts").findall(".//figure")
    assert len(figures) >= 9
    for quote, caption in figures:
        file, position = text(caption.find("bdi")).split(", position ")
        assert texts[file][int(position)]["text"].startswith(text(quote).rstrip("…"))


def test_files_with_trouble_are_named(crawl, filtered):
    page = page_of(filtered)
    table = rows(section(page, "files"))
    assert table[str(crawl / "b.jsonl")] == ["1 unreadable record, kept in errors/"]
    assert table[str(crawl / "c.parquet")][0].startswith("Left out")
    assert str(crawl / "d.png") in table
    assert "2 input files had trouble" in text(page.find(".//header"))


def test_the_plane_is_the_models(filtered):
    plane = read_plane(read_result(filtered))
    np.testing.assert_array_equal(plane.centres, default_model().centres)
    np.testing.assert_array_equal(plane.spreads, default_model().spreads)


def test_an_ellipse_holds_half_of_its_genre():
    spread = [[4, -1.5], [-1.5, 1]]
    points = np.random.default_rng(0).multivariate_normal([3, 1], spread, 2000)
    drawn = map_section(
        Plane.of(["a"], [[3, 1]], [spread]), [("a", *p) for p in points], Palette("a"), "corpus"
    )
    page = parse(tag("div", drawn.content))
    ellipse = page.find(".//ellipse")
    x, y, degrees = map(float, re.findall(r"-?\d+", ellipse.get("transform")))
    dots = np.array(re.findall(r"M(\d+) (\d+)", page.find(".//defs/path").get("d")), float)
    turned = (dots - (x, y)) @ (1, 1j) * np.exp(-1j * np.radians(degrees))
    radii = np.hypot(turned.real / float(ellipse.get("rx")), turned.imag / float(ellipse.get("ry")))
    assert np.mean(radii < 1) == pytest.approx(0.5, abs=0.03)


def test_a_model_with_one_component_has_a_map():
    plane = Plane.of(["a", "b"], [[0], [1]], [[[1]], [[2]]])
    page = tag("div", map_section(plane, [("a", 0.5, 0)], Palette("ab"), "corpus").content)
    assert len(parse(page).findall(".//circle")) == 2
    assert "nan" not in page


def test_a_second_run_shows_how_the_mix_moved(tmp_path):
    out, records = tmp_path / "out", documents(9)
    filter_here(write(tmp_path / "in/1.jsonl", records[0::3]).parent, out)
    assert section(page_of(out), "runs") is None
    filter_here(write(tmp_path / "in/2.jsonl", records[1::3]).parent, out)
    moves = rows(section(page_of(out), "runs"))
    assert moves["news"] == ["100%", "0%", "-100.0"]
    assert moves["howto"] == ["0%", "100%", "+100.0"]


@pytest.mark.parametrize(
    ("contents", "said"),
    [(b"{oops\n", "holds no documents"), (b'{"text": ""}\n', "No scored document")],
)
def test_a_run_with_nothing_to_score_says_so(tmp_path, contents, said):
    write(tmp_path / "in/a.jsonl", contents)
    write(tmp_path / "in/b.parquet", pd.DataFrame({"text": pd.Series(dtype=str)}).to_parquet())
    filter_here(tmp_path / "in", tmp_path / "out", keep="news")
    assert said in text(page_of(tmp_path / "out"))


def test_a_sample_shows_estimates_and_calls_them_so(crawl, tmp_path):
    estimate = filter_here(crawl / "a.parquet", tmp_path, sample=0.5).result.estimate
    page = page_of(tmp_path)
    assert "This is a 50% sample" in text(page)
    assert "--from" not in text(page)  # it refuses a sample
    assert rows(section(page, "genres"))["news"][2] == f"≈ {estimate.genres['news'].words:,}"


def test_a_run_from_stored_posteriors_has_the_same_map(crawl, filtered, tmp_path):
    filter_here(crawl, tmp_path, keep="fiction", source=filtered)
    old, new = (page_of(out).find(".//defs/path").get("d") for out in (filtered, tmp_path))
    assert sorted(new.split("M")) == sorted(old.split("M"))
    assert new.count("M") == 81


def test_hostile_texts_files_and_genres_stay_text(hostile):
    page = page_of(hostile / "out")
    assert_inert(page)
    assert MARKUP in rows(section(page, "genres"))
    assert text(page.find(".//blockquote")).startswith(f"{MARKUP} \\x00\\u202e")
    assert "<img src=x" in text(section(page, "files"))


def test_a_hundred_genres_over_hundreds_of_runs_make_a_small_page(filtered):
    written = filter_page(*enlarged(read_result(filtered), genres=100, runs=400))
    page = parse(written)
    assert len(rows(section(page, "genres"))) == 100
    shares = section(page, "runs").find(".//div[@class='columns tall']")
    assert len(shares) <= 60
    assert shares[-1][0].get("title").startswith("Runs 394 to 400: genre 0")
    assert len(written) < 500_000
