import json
import os
import random

import pyarrow.parquet as pq
import pytest

from genrespark.corpus import reading
from genrespark.errors import GenresparkError
from genrespark.model import genre_model
from genrespark.spark import filter_tasks
from tests.corpus.corpora import documents, everything, filter_here, ids, snapshot, write


def assert_equals_a_fresh_run(inputs, out, **options):
    fresh = out.with_name("fresh")
    filter_here(inputs, fresh, overwrite=True, **options)
    assert everything(out) == everything(fresh)


def test_the_same_command_again_changes_nothing(crawl, out, monkeypatch):
    assert filter_here(crawl, out, keep="news").has_new_trouble
    before = snapshot(out)
    monkeypatch.chdir(crawl)
    again = filter_here([".", "a.parquet"], out, keep="news:0.5")
    assert (again.added, again.has_new_trouble, snapshot(out)) == (None, False, before)


def test_new_files_are_added_and_their_rows_can_be_found(crawl, out):
    filter_here(crawl, out, keep="news")
    write(crawl / "d.parquet", documents(5, "d"))
    assert filter_here(crawl, out, keep="news").added.total.documents == 5
    record = json.loads(
        (out / json.loads((out / "run.json").read_text())["latest_run"]).read_text()
    )
    assert (record["run"], [i["file"] for i in record["inputs"]]) == (2, [str(crawl / "d.parquet")])
    assert ids([out / name for name in record["outputs"]["posteriors"]]) == [
        f"d{i}" for i in range(5)
    ]
    assert_equals_a_fresh_run(crawl, out, keep="news")


def test_the_output_keeps_its_model(crawl, out, tmp_path, monkeypatch):
    other = genre_model.default_model().with_priors({"news": 0.9})
    path = write(tmp_path / "other.model", other.to_bytes())
    filter_here(crawl / "a.parquet", out, model=path)
    monkeypatch.setattr(filter_tasks, "_models", {})
    filter_here(crawl, out)
    assert_equals_a_fresh_run(crawl, out, model=path)
    write(path, genre_model.default_model().to_bytes())
    with pytest.raises(GenresparkError, match=f"--model was {other.fingerprint}"):
        filter_here(crawl, out, model=path)


def test_other_settings_stop_the_run_with_what_differs_and_the_way_on(crawl, out):
    filter_here(crawl, out, keep="news")
    before = snapshot(out)
    with pytest.raises(GenresparkError, match=r"was news:0.5 and is now news:0.9.*--from.*--overw"):
        filter_here(crawl, out, keep="news:0.9")
    assert snapshot(out) == before


def test_vanished_and_moved_inputs_keep_their_rows_once(crawl, out):
    os.utime(crawl / "b.jsonl", ns=(0, 1_700_000_000_123_000_000))
    inputs = [crawl, crawl / "a.parquet"]
    filter_here(inputs, out)
    before = everything(out)
    (crawl / "a.parquet").unlink()
    os.renames(crawl / "b.jsonl", crawl / "done/b.jsonl")
    assert filter_here(inputs, out).added is None
    assert everything(out) == before
    with pytest.raises(GenresparkError, match="does not exist"):
        filter_here(crawl / "mistyped", out)


def test_a_changed_file_is_named_and_skipped_until_it_is_redone(crawl, out):
    filter_here(crawl, out, keep="all")
    changed = write(crawl / "b.jsonl", documents(7, "new"))
    write(crawl / "d.jsonl", documents(5, "d"))
    outcome = filter_here(crawl, out, keep="all")
    assert (outcome.changed, outcome.added.total.documents) == ([str(changed)], 5)
    again = filter_here(crawl, out, keep="all")
    assert list(again.result.notes.changed) == [str(changed)] and not again.has_new_trouble
    result = filter_here(crawl, out, keep="all", redo=[changed]).result
    assert not result.notes.changed
    assert_equals_a_fresh_run(crawl, out, keep="all")


def test_redo_spares_the_rows_of_a_vanished_file_in_the_same_piece(crawl, out):
    filter_here(crawl, out, keep="all")
    before = everything(out)
    (crawl / "a.parquet").unlink()
    filter_here(crawl, out, keep="all", redo=[crawl / "c.jsonl.gz"])
    assert everything(out) == before


def test_redo_does_not_trade_good_rows_for_a_damaged_file(crawl, out):
    filter_here(crawl, out)
    before = snapshot(out)
    with pytest.raises(GenresparkError, match="Nothing was replaced"):
        filter_here(crawl, out, redo=[write(crawl / "a.parquet", b"PAR1")])
    assert snapshot(out) == before


def test_damage_fails_once_is_listed_after_and_is_picked_up_once_repaired(crawl, out, monkeypatch):
    monkeypatch.setattr(reading, "BATCH_BYTES", 1000)  # so that rows are written before the fault
    filter_here(crawl, out, keep="news")
    whole = write(crawl / "e.jsonl.gz", documents(3000, "e")).read_bytes()
    cut = write(crawl / "e.jsonl.gz", whole[:-20])
    write(crawl / "d.jsonl", documents(5, "d"))
    write(crawl / "empty.jsonl", b"")
    first, second = (filter_here(crawl, out, keep="news") for _ in range(2))
    assert [damage.file for damage in first.damaged] == [str(cut)]
    assert len(ids(out / "posteriors")) == 95
    assert second.old_damage == first.damaged and not second.has_new_trouble
    write(cut, documents(4, "e"))
    write(crawl / "empty.jsonl", documents(2, "f"))
    repaired = filter_here(crawl, out, keep="news")
    assert not repaired.has_new_trouble and not repaired.result.damaged
    assert_equals_a_fresh_run(crawl, out, keep="news")


def test_a_split_file_with_one_bad_page_gives_no_rows(crawl, out, small_pieces):
    path = write(crawl / "big.parquet", documents(300, "big"), row_group_size=50)
    start = pq.read_metadata(path).row_group(3).column(1).dictionary_page_offset
    data = path.read_bytes()
    write(path, data[:start] + random.Random(0).randbytes(300) + data[start + 300 :])
    outcome = filter_here(crawl, out, keep="all")
    assert [damage.file for damage in outcome.damaged] == [str(path)]
    assert_equals_a_fresh_run(sorted(set(crawl.iterdir()) - {path}), out, keep="all")


def test_overwrite_replaces_everything(crawl, out):
    filter_here(crawl, out, keep="news,fiction")
    filter_here(crawl / "a.parquet", out, keep="howto", overwrite=True)
    assert [path.name for path in (out / "subsets").iterdir()] == ["howto"]
    assert_equals_a_fresh_run(crawl / "a.parquet", out, keep="howto")


@pytest.mark.parametrize("case", ["inputs named", "inputs left out", "in place", "one file"])
def test_from_gives_the_rows_of_a_fresh_run_without_tagging(
    crawl, out, tmp_path, monkeypatch, case
):
    old = out if case == "in place" else tmp_path / "old"
    points = filter_here(crawl, old).result.examples.points
    inputs = [crawl / "b.jsonl" if case == "one file" else crawl]
    with monkeypatch.context() as patch:
        patch.delattr(genre_model.GenreModel, "score")
        named = [] if case == "inputs left out" else inputs
        result = filter_here(named, out, source=old, keep="all:0.7", overwrite=old == out).result
    assert result.examples.points == [p for p in points if p.file.startswith(str(inputs[0]))]
    assert_equals_a_fresh_run(inputs, out, keep="all:0.7")


def test_from_tags_the_files_that_are_new_or_changed(crawl, out, tmp_path, small_pieces):
    filter_here(crawl, tmp_path / "old")
    write(crawl / "c.jsonl.gz", documents(30, "changed"))
    write(crawl / "d.jsonl", documents(5, "d"))
    filter_here(crawl, out, source=tmp_path / "old", keep="news")
    assert_equals_a_fresh_run(crawl, out, keep="news")


@pytest.mark.parametrize("in_small_pieces", [False, True])
def test_a_sample_estimates_the_yield_and_never_passes_for_the_whole(
    tmp_path, out, request, in_small_pieces
):
    if in_small_pieces:
        request.getfixturevalue("small_pieces")
    for i in range(100):
        write(tmp_path / f"in/{i}.jsonl.gz", documents(30, f"{i}-"))
    sample = filter_here(tmp_path / "in", out, keep="news:0", sample=0.2).result
    assert sample.summary.total.documents == pytest.approx(600, rel=0.2)
    assert sample.estimate.kept["news"].documents == pytest.approx(2700, rel=0.2)
    with pytest.raises(GenresparkError, match=r"--sample was 0\.2"):
        filter_here(tmp_path / "in", out, keep="news:0")
    with pytest.raises(GenresparkError, match="only a sample"):
        filter_here(tmp_path / "in", tmp_path / "new", source=out)
