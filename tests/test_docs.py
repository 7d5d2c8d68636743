"""The manual's examples run, and its links lead somewhere."""

import re
import shlex
from pathlib import Path

import pandas as pd
import pytest
from click.testing import CliRunner

from genrespark.cli.main import main
from tests.samples import SAMPLE, labelled, tiny_treebank

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def absolute(match):
    return repr(str(Path(match[1]).absolute()))


@pytest.fixture
def home(tmp_path, monkeypatch):
    """A folder with the files that the examples name."""
    monkeypatch.chdir(tmp_path)
    for folder, frame in {
        "crawl": pd.concat([labelled(60, seed=1), pd.DataFrame({"text": SAMPLE.values()})]),
        "sample": labelled(40, seed=2).query("genre == 'chat'"),
    }.items():
        (tmp_path / folder).mkdir()
        frame[["text"]].to_json(f"{folder}/a.jsonl", orient="records", lines=True)
    labelled(20).to_parquet("labelled.parquet")
    (tmp_path / "page.txt").write_text(SAMPLE["news-1"])
    (tmp_path / "treebank.conllu").write_text(tiny_treebank())


@pytest.mark.parametrize(
    "page", ["README.md", "docs/filter.md", "docs/python.md", "docs/training.md"]
)
def test_the_examples_run(page, home, spark_with_jar):
    blocks = re.findall(
        r"^```(\w*)\n(.*?)^```", (ROOT / page).read_text("utf-8"), re.DOTALL | re.MULTILINE
    )
    assert blocks
    for language, code in blocks:
        if language == "python":
            # The shared JVM keeps the working directory that it started in.
            code = re.sub(r'"(crawl/|news|pipeline|labelled.parquet)"(?=\))', absolute, code)
            exec(code, {"spark": spark_with_jar})
        for line in re.findall(r"^(?:\$ )?genrespark (.*)", code, re.MULTILINE):
            command, _, source = line.replace("--words 2M", "--words 2k").partition(" < ")
            given = Path(source).read_text() if source else None
            result = CliRunner().invoke(main, shlex.split(command), given, catch_exceptions=False)
            assert result.exit_code == 0, f"{line}\n{result.output}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
