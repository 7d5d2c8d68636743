import gzip
import json
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from click.testing import CliRunner

from genrespark.cli.main import main
from genrespark.corpus.pieces import plan_pieces
from genrespark.selection import budget
from genrespark.selection.in_memory import score_pool
from genrespark.selection.job import output, preparation
from genrespark.selection.job.scanning import POOL_SAMPLE
from genrespark.spark import select_match, select_pool
from genrespark.text.conllu import read_documents
from tests.selection.dialects import dialect, tokens

TARGET = dialect(0, 40, seed=1)
POOL = pd.DataFrame({"text": dialect(0, 150) + dialect(1, 150), "kind": [0] * 150 + [1] * 150})
POOL["id"] = range(300)


@pytest.fixture
def run(spark, tmp_path, monkeypatch):
    """Runs a command line in a folder that holds pool.parquet and target.parquet."""
    monkeypatch.chdir(tmp_path)
    POOL.to_parquet("pool.parquet", row_group_size=50)
    pd.DataFrame({"text": TARGET}).to_parquet("target.parquet")

    def run(line, status=0, command="select"):
        result = CliRunner().invoke(main, [command, *line.split()], catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result.output

    return run


@pytest.fixture
def small_pieces(monkeypatch):
    monkeypatch.setattr(preparation, "plan_pieces", partial(plan_pieces, smallest=20_000))


def selected(out="out"):
    return pd.read_parquet(f"{out}/selected")


def described(out="out"):
    return json.loads(Path(out, "run.json").read_text())


def words(frame):
    return frame.text.str.split().str.len().sum()


def test_match_fills_the_budget_with_distinct_texts_that_are_not_in_the_target(run):
    extra = [*POOL.text[:150], *(f"{text}\r\n" for text in TARGET[:5]), "", None, " "]
    pd.DataFrame({"text": extra, "id": range(300, 458)}).to_parquet("extra.parquet")
    said = run("pool.parquet extra.parquet out --words 10k --target target.parquet")
    rows, facts = selected(), described()
    assert 10_000 - 226 < words(rows) <= 10_000
    assert rows.text.is_unique and set(rows.text) <= set(POOL.text[:150])
    assert rows.score.is_monotonic_decreasing
    assert {"text", "kind", "id", "score"} <= set(rows)
    assert facts["left_out"] == {"duplicate": 150, "in_target": 5, "empty": 3}
    assert "150 duplicated, 5 in the target, 3 empty" in said
    (part,) = facts["parts"]
    assert part["selected"] == {"documents": len(rows), "words": words(rows), "size": words(rows)}
    assert (part["best"][0]["id"], part["cut_off"]) == (rows.id[0], rows.score.min())
    assert sum(part["scores"]["words"]) == part["available"]["words"] == words(POOL)
    assert pd.read_parquet("out/errors").empty
    assert "out " in run("out --test target.parquet", command="perplexity")


@pytest.mark.parametrize("method", ["match", "moore-lewis"])
def test_the_selection_does_not_depend_on_files_or_partitions(run, monkeypatch, method):
    monkeypatch.setattr(select_match, "HAND_WORDS", 12_000)
    monkeypatch.setattr(select_match, "LEAST_CANDIDATE_WORDS", 0)
    pool = pd.concat([POOL, POOL.assign(id=POOL.id + 300)], ignore_index=True)
    pool.to_parquet("pool.parquet")
    options = f"--words 5k --target target.parquet --method {method} --seed 7"
    run(f"pool.parquet whole {options}")

    Path("split").mkdir()
    for number in range(3):
        part = pool.sample(frac=1, random_state=0)[number::3]
        part.to_json(f"split/{number}.jsonl", orient="records", lines=True)
    monkeypatch.setattr(preparation, "plan_pieces", partial(plan_pieces, smallest=200_000))
    monkeypatch.setattr(select_pool, "_KEYS_IN_A_BLOCK", 400)
    monkeypatch.setattr(budget, "MAX_SORTED", 50)
    monkeypatch.setattr(output, "SHARD_BYTES", 25_000)
    run(f"split out {options}")
    ours, theirs = (selected(out).sort_values("id", ignore_index=True) for out in ("out", "whole"))
    pd.testing.assert_frame_equal(ours, theirs, check_like=True)
    assert 5000 - 226 < words(ours) <= 5000
    assert len(list(Path("out/selected").iterdir())) > 1


def test_scores_are_those_of_the_measure_in_memory(run):
    run("pool.parquet out --words 5k --target target.parquet --method surface")
    pool, target = tokens(list(POOL.text)), tokens(TARGET)
    expected = pd.Series(score_pool("surface", pool, [target])[:, 0])
    rows = selected()
    assert rows.id.tolist() == expected.nlargest(len(rows)).index.tolist()
    assert rows.score.tolist() == pytest.approx(expected[rows.id].tolist(), rel=1e-5)


def test_near_copies_that_fill_the_candidates_make_match_look_further(run, monkeypatch):
    monkeypatch.setattr(select_match, "LEAST_CANDIDATE_WORDS", 0)
    # In a large pool the copies would be too rare to show in its sample.
    sample = POOL_SAMPLE.add(pa.array(POOL.text), np.arange(300, dtype=np.uint64))
    monkeypatch.setattr(select_pool.Pool, "sample", lambda *_: sample)
    page = " ".join(TARGET[0].split()[:80] + dialect(0, 1, seed=9)[0].split()[:40])
    pd.DataFrame({"text": [f"{page} {n}" for n in range(300)]}).to_parquet("copies.parquet")
    run("pool.parquet copies.parquet out --words 3k --target target.parquet")
    assert selected().text.str.startswith(page).sum() == 1


def test_each_genre_of_a_target_gets_its_own_folder_and_budget(run):
    labelled = {
        "text": [*TARGET, *dialect(1, 40, seed=1), "x"],
        "genre": ["a/b"] * 40 + ["c"] * 40 + [None],
    }
    pd.DataFrame(labelled).to_csv("target.csv")
    said = run("pool.parquet out --words 4k --target target.csv --per-genre")
    for folder, genre, kind in [("a%2Fb", "a/b", 0), ("c", "c", 1)]:
        rows = pd.read_parquet(Path("out/selected", folder))
        assert set(zip(rows.genre, rows.kind, strict=True)) == {(genre, kind)}
        assert 4000 - 226 < words(rows) <= 4000
    assert "for lack of a genre: 1" in said


def test_a_budget_can_be_in_the_users_own_tokens(run):
    POOL.assign(count=[None, "many", *["100"] * 298], score=1).to_parquet("pool.parquet")
    said = run("pool.parquet out --tokens 2550 --token-column count --method random")
    assert len(selected()) == 25 and (selected().score == 1).all()
    assert "genrespark_score" in selected() and "2 without a token count" in said


def test_a_budget_above_the_pool_takes_it_all_and_says_so(run):
    said = run("pool.parquet out --words 1B --target target.parquet")
    assert len(selected()) == 300
    assert f"larger than the pool, which has only {words(POOL):,}" in said
    assert described()["parts"][0]["shortfall"] == 10**9 - words(POOL)


def test_a_budget_below_every_document_gives_an_empty_dataset_that_opens(run):
    assert "too long to fit" in run("pool.parquet out --words 5 --target target.parquet")
    assert selected().empty and "score" in selected()


def test_damage_costs_only_itself_even_in_one_range_of_a_file(run, small_pieces):
    options = "--words 5k --target target.parquet --method moore-lewis"
    run(f"pool.parquet clean {options}")
    pd.DataFrame({"text": dialect(0, 400, seed=5)}).to_parquet("late.parquet", row_group_size=100)
    start = pq.read_metadata("late.parquet").row_group(3).column(0).dictionary_page_offset
    with open("late.parquet", "r+b") as file:
        file.seek(start)
        file.write(b"\xff" * 200)
    Path("cut.parquet").write_bytes(Path("pool.parquet").read_bytes()[:-9])
    Path("bad.jsonl").write_text('{"text": "", "id": 1}\n{"text": broken\n')
    said = run(f"pool.parquet late.parquet cut.parquet bad.jsonl out {options}", status=3)
    assert selected().text.tolist() == selected("clean").text.tolist()
    assert all(name in said for name in ("late.parquet", "cut.parquet", "bad.jsonl"))
    assert pd.read_parquet("out/errors").record.str.contains("broken").tolist() == [True]
    assert described()["pool"]["documents"] == 301


def test_a_result_is_replaced_only_on_request_and_only_by_a_whole_one(run, monkeypatch):
    line = "pool.parquet out --words 2k --method random"
    write = select_pool.Pool.write

    def write_and_stop(*arguments):
        write(*arguments)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(select_pool.Pool, "write", write_and_stop)
        run(line, status=1)
    assert not Path("out").exists()
    run(line)
    first = selected()
    assert "--overwrite" in run(line, status=1)
    with monkeypatch.context() as patch:
        patch.setattr(select_pool.Pool, "write", write_and_stop)
        run(f"{line} --seed 1 --overwrite", status=1)
    pd.testing.assert_frame_equal(selected(), first)
    run(f"{line} --seed 1 --overwrite")
    assert set(selected().id) != set(first.id) and words(selected()) <= 2000


def test_a_mix_takes_the_surest_of_each_genre_and_the_same_from_stored_posteriors(run, data):
    pages = pd.read_parquet(data / "web/c4.parquet", columns=["id", "text"])
    pages[:300].to_parquet("old.parquet")
    pages[300:400].to_parquet("new.parquet")
    run("old.parquet stored", command="filter")
    run("old.parquet new.parquet all", command="filter")
    options = "--words 30k --mix News=0.1,howto=0.9"
    said = run(f"old.parquet new.parquet out {options}")
    assert "1 of 2 files" in run(f"old.parquet new.parquet again {options} --from stored")
    pd.testing.assert_frame_equal(selected(), selected("again"))

    posteriors = pd.read_parquet("all/posteriors").sort_values("posterior", ascending=False)
    for genre, share in {"news": 3000, "howto": 27_000}.items():
        own = posteriors[(posteriors.genre == genre) & (posteriors.words <= share)]
        assert set(selected().query("genre == @genre").id) == set(
            own.id[own.words.cumsum() <= share]
        )
    assert f"howto is {27_000 - own.words.sum():,} words short" in said
    assert described()["sample"]["genres"]["howto"]["documents"] == len(own)


def test_a_treebank_is_selected_as_a_treebank_too(run, data):
    pool, target = (data / f"treebanks/ewt-{part}.conllu.gz" for part in ("dev", "test"))
    run(f"{pool} out --words 3k --target {target} --method grammar")
    originals = {
        d.id: d.to_conllu() for d in read_documents(gzip.decompress(pool.read_bytes()), "pool")
    }
    written = list(read_documents(Path("out/selected.conllu").read_bytes(), "out"))
    assert [document.id for document in written] == selected().id.tolist() != []
    assert all(document.to_conllu() == originals[document.id] for document in written)


@pytest.mark.parametrize(
    ("options", "status", "message"),
    [
        ("--words 1k", 2, "Say what to select"),
        ("--target target.parquet", 2, "Give one budget"),
        ("--words lots --mix news", 2, "not a budget"),
        ("--tokens 1k --mix news", 2, "go together"),
        ("--words 1k --mix news --target target.parquet", 2, "not both"),
        ("--words 1k --mix news=0.5,howto=0.3", 2, "sum to 0.8"),
        ("--words 1k --mix nwes", 1, "Did you mean news?"),
        ("--words 1k --mix news --from pool.parquet", 1, "not the output"),
        ("--words 1k --target tiny.txt", 1, "too small to learn from: it has 3 words"),
        ("--words 1k --target absent.txt", 1, "does not exist"),
        ("--words 1k --target target.parquet --per-genre", 1, 'no column "genre"'),
        ("--tokens 1k --token-column n --method random", 1, 'no column "n"'),
        ("--tokens 1k --token-column text --method random", 1, "No document has a whole number"),
    ],
)
def test_a_mistake_is_named_and_leaves_no_output(run, options, status, message):
    Path("tiny.txt").write_text("Only three words.")
    assert message in run(f"pool.parquet out {options}", status)
    assert not Path("out").exists()
