"""A miniature study with the real tagger, the real parser and Spark."""

import gzip
import json
import shutil

import pytest
from click.testing import CliRunner

from genrespark.cli.main import main
from genrespark.parsing.settings import MEASURES
from genrespark.text.tagger import Tagger
from tests.parsing.treebanks import ODD_GENRE, treebank

DESIGN = ["--genres", f"chat,{ODD_GENRE}", "--test-words", "150"]
SMALL = ["--budgets", "500", "--runs", "2", "--sample-words", "200", "--hidden-units", "24"]


def study(*arguments):
    return CliRunner().invoke(main, ["parse-study", *map(str, arguments)], catch_exceptions=False)


def rows(text):
    return [line.split("\t") for line in text.splitlines() if line.split("\t")[0].isdigit()]


def sentences(path):
    return set(path.read_text().split("\n\n")) - {""}


def contents(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


@pytest.fixture(scope="module")
def bank(tmp_path_factory):
    path = tmp_path_factory.mktemp("input") / "bank.conllu.gz"
    path.write_bytes(gzip.compress(treebank().encode()))
    return path


@pytest.fixture(scope="module")
def finished(spark_with_jar, bank, tmp_path_factory):
    out = tmp_path_factory.mktemp("study") / "out"
    result = study(bank, out, *DESIGN, *SMALL)
    assert result.exit_code == 0, result.output
    return out


@pytest.fixture
def out(finished, tmp_path):
    return shutil.copytree(finished, tmp_path / "out")


def results(folder):
    return json.loads((folder / "results.json").read_text())


def test_the_report_has_every_table_and_marks_the_setting_that_saw_the_test_set(finished):
    report = (finished / "report.md").read_text()
    assert all(f"## Table {number}:" in report for number in range(1, 8))
    on_test_sets, on_distant_sets = report.split("## Table 6")[1].split("## Table 7")
    assert on_test_sets.count("topics-of-test †") == on_test_sets.count("topics-of-test") == 2
    assert "topics-of-test †" not in on_distant_sets
    assert (finished / "figure-1.png").read_bytes().startswith(b"\x89PNG")
    assert {row["method"] for row in results(finished)["scores"]} == {
        "random",
        "in-genre",
        *MEASURES,
    }
    assert json.loads((finished / "run.json").read_text())["complete"]


def test_a_genres_name_stays_text_in_paths_and_pages(finished):
    assert len(list((finished / "test").iterdir())) == 2
    assert "<b>" not in (finished / "report.md").read_text()


def test_training_within_a_genre_of_unusual_syntax_beats_random(finished):
    (row,) = (
        row
        for row in results(finished)["scores"]
        if (row["method"], row["genre"], row["test"]) == ("in-genre", "chat", "test")
    )
    assert row["gain"] > 0 and row["in_genre_share"] == 1


def test_training_sets_are_the_treebanks_own_lines_and_share_none_with_held_out_sets(finished):
    pool = sentences(finished / "pool.conllu")
    assert pool < set(treebank().split("\n\n"))
    for path in finished.glob("train/**/*.conllu"):
        assert sentences(path) < pool
        assert 490 < len(rows(path.read_text())) <= 500
    held_out = list(finished.glob("*/*.conllu"))
    assert len(held_out) == 6 and not any(sentences(path) & pool for path in held_out)


def test_reported_scores_can_be_counted_from_the_stored_parses(finished):
    found = results(finished)
    parses = finished / found["parses"]["train/random/500-run2.conllu"] / "distant/chat.conllu.gz"
    parsed = rows(gzip.decompress(parses.read_bytes()).decode())
    gold = rows((finished / "distant/chat.conllu").read_text())
    pairs = zip(gold, parsed, strict=True)
    right = sum(a[6] == b[6] and a[7].split(":")[0] == b[7] for a, b in pairs)
    (row,) = (
        row
        for row in found["scores"]
        if (row["method"], row["genre"], row["test"]) == ("random", "chat", "distant")
    )
    assert row["las_runs"][1] == pytest.approx(100 * right / len(gold))


def test_tag_accuracy_can_be_counted_from_the_stored_parses(finished):
    found = results(finished)
    parses = finished / found["parses"]["train/random/500-run1.conllu"]
    right = [
        a[4] == b[4]
        for path in parses.glob("*/*.gz")
        for a, b in zip(
            rows((finished / path.parent.name / path.stem).read_text()),
            rows(gzip.decompress(path.read_bytes()).decode()),
            strict=True,
        )
    ]
    assert found["tag_accuracy"] == pytest.approx(100 * sum(right) / len(right))


def test_a_stopped_study_trains_only_what_is_missing_and_ends_the_same(bank, finished, out):
    for outcome in sorted(out.glob("_genrespark/trainings/*.json"))[:2]:
        outcome.unlink()
    (out / "report.md").unlink()
    assert "Parsers to train: 2 of" in study(bank, out, *DESIGN, *SMALL).output
    assert (out / "report.md").read_text() == (finished / "report.md").read_text()


def test_another_design_or_treebank_is_refused_and_changes_nothing(bank, out, tmp_path):
    before = contents(out)
    (other := tmp_path / "other.conllu").write_text(treebank(15))
    assert "different --seed" in study(bank, out, *DESIGN, *SMALL, "--seed", 1).output
    assert "different treebanks" in study(other, out, *DESIGN, *SMALL).output
    assert study(bank, out, "--budgets", "1M", "--overwrite").exit_code == 1
    assert contents(out) == before


def test_overwriting_spares_the_users_files_and_hides_test_sets_from_the_tagger(
    bank, out, monkeypatch
):
    tagger, seen = Tagger.from_bytes((out / "study.tagger").read_bytes()), []

    def train_tagger(spark, sentences):
        seen.extend(word for words, _ in sentences for word in words)
        return tagger

    monkeypatch.setattr("genrespark.spark.parse_study.train_tagger", train_tagger)
    (mine := out / "test/chat.predicted.conllu").write_text("mine")
    options = ["--genres", "news", "--test-words", 150, "--methods", "match", "--overwrite"]
    assert study(bank, out, *SMALL, *options, "--runs", 1).exit_code == 0
    assert set((out / "test").iterdir()) == {mine, out / "test/news.conllu"}
    assert not (out / "train/grammar").exists()
    allowed = (out / "pool.conllu").read_text() + (out / "target/news.conllu").read_text()
    assert sorted(seen) == sorted(row[1] for row in rows(allowed))


@pytest.mark.parametrize(
    ("name", "data", "options", "message"),
    [
        ("a.conllu", treebank().replace("\t2\tdet", "\t99\tdet", 1), [], "a.conllu, line 4: HEAD"),
        ("a.conllu", treebank().replace("meta::genre", "note"), [], "No document has a genre"),
        ("a.conllu", treebank(), ["--genres", "poems"], 'no genre "poems". There are: Law'),
        ("a.conllu", treebank(), ["--budgets", "1M"], "1,000,000 words is more than"),
        ("a.conllu", "", [], "a.conllu has no sentences"),
        ("a.conllu.gz", "not gzip", [], "a.conllu.gz is damaged"),
        ("a.txt", treebank(), [], "a.txt is not named as a treebank"),
    ],
    ids=["head", "no genres", "unknown genre", "budget", "empty", "gzip", "name"],
)
def test_bad_input_gets_a_message_and_leaves_no_folder(tmp_path, name, data, options, message):
    (tmp_path / name).write_text(data)
    result = study(tmp_path / name, tmp_path / "out", *options)
    assert (result.exit_code, message in result.output) == (1, True), result.output
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    "options",
    [["--budgets", "5"], ["--budgets", "x"], ["--methods", "x"], ["--method-budgets", "1k"]],
)
def test_bad_options_are_wrong_usage(bank, tmp_path, options):
    assert study(bank, tmp_path / "out", *options).exit_code == 2
