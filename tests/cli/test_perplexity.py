import json
import math

import pytest
from click.testing import CliRunner

from genrespark.cli.main import main
from genrespark.selection import perplexity
from tests.selection.dialects import dialect
from tests.selection.test_kneser_ney import events, textbook_model


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, texts in TEXTS.items():
        (tmp_path / name).write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
    return lambda line: CliRunner().invoke(main, ["perplexity", *line.split()])


TEXTS = {
    "near.jsonl": dialect(0, 8),
    "far.jsonl": dialect(1, 8),
    "test.jsonl": dialect(0, 2, seed=1),
    "sample.jsonl": dialect(0, 3, seed=2),
}


@pytest.mark.parametrize(("source", "least"), [("test.jsonl", 1), ("sample.jsonl", 2)])
def test_perplexities_equal_those_of_an_independent_model(run, source, least):
    words = " ".join(TEXTS[source]).split()
    known = {word for word in words if words.count(word) >= least}

    def read(name):
        return [[word if word in known else "?" for word in text.split()] for text in TEXTS[name]]

    options = f"--vocabulary {source} --min-count {least}" if least > 1 else ""
    found = json.loads(run(f"near.jsonl far.jsonl --test test.jsonl --json {options}").stdout)
    for result in found["results"]:
        model = textbook_model(read(result["train"]), 3, len(known) + 1)
        logs = [math.log(model(gram)) for gram in events(read("test.jsonl"), 3) if gram[-1] != "?"]
        assert result["perplexity"] == pytest.approx(math.exp(-sum(logs) / len(logs)))
        assert found["scored_tokens"] == len(logs)
    assert found["results"][0]["perplexity"] < found["results"][1]["perplexity"]


def test_a_bad_record_is_named_and_costs_only_itself(run, tmp_path):
    clean = run("near.jsonl --test test.jsonl")
    with (tmp_path / "near.jsonl").open("a") as file:
        file.write("{broken\n")
    damaged = run("near.jsonl --test test.jsonl")
    assert (clean.exit_code, damaged.exit_code, damaged.stdout) == (0, 3, clean.stdout)
    assert "near.jsonl, record 8" in damaged.stderr


def test_too_much_text_or_none_is_refused(run, tmp_path, monkeypatch):
    (tmp_path / "blank.jsonl").write_text('{"text": " "}\n')
    assert "blank.jsonl has no text" in run("blank.jsonl --test test.jsonl").stderr
    monkeypatch.setattr(perplexity, "MAX_TOKENS", 500)
    assert "near.jsonl has over 500 tokens" in run("near.jsonl --test test.jsonl").stderr
