import functools

import pytest

from genrespark.corpus import pieces
from genrespark.corpus.filtering import planning
from tests.corpus.corpora import documents, json_lines, write


@pytest.fixture
def crawl(tmp_path):
    """Three files of 30 documents, one with a bad record as well."""
    folder = tmp_path / "crawl"
    write(folder / "a.parquet", documents(30, "a"))
    write(folder / "b.jsonl", json_lines(documents(30, "b")) + b"{oops\n")
    write(folder / "c.jsonl.gz", documents(30, "c"))
    return folder


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def small_pieces(monkeypatch):
    small = functools.partial(pieces.plan_pieces, smallest=4000, largest=8000)
    monkeypatch.setattr(planning, "plan_pieces", small)
