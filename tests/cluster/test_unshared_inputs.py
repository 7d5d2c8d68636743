"""A file that a task cannot find: gone for everyone, or on the driver's disk alone."""

import pytest

from genrespark.corpus.inputs import Columns, open_corpus, read_piece
from genrespark.errors import GenresparkError
from tests.corpus import corpora
from tests.corpus.corpora import documents, filter_here, ids, write


@pytest.fixture
def crawl(tmp_path):
    for name in "ab":
        write(tmp_path / f"crawl/{name}.jsonl", documents(5, name))
    return tmp_path / "crawl"


def during_tasks(monkeypatch, before, after=lambda: None):
    do_task = corpora.do_task
    monkeypatch.setattr(corpora, "do_task", lambda *given: (before(), do_task(*given), after()))


def test_a_file_deleted_during_filter_costs_only_itself(crawl, tmp_path, monkeypatch):
    during_tasks(monkeypatch, (crawl / "b.jsonl").unlink)
    outcome = filter_here(crawl, tmp_path / "out")
    assert [damage.file for damage in outcome.damaged] == [str(crawl / "b.jsonl")]
    assert outcome.result.complete and len(ids(tmp_path / "out/posteriors")) == 5


def test_filter_stops_if_a_task_has_another_file_at_the_same_path(crawl, tmp_path, monkeypatch):
    path, aside = crawl / "b.jsonl", tmp_path / "aside"
    with monkeypatch.context() as patch:
        during_tasks(
            patch,
            before=lambda: (path.rename(aside), write(path, documents(3, "stale"))),
            after=lambda: aside.rename(path),
        )
        with pytest.raises(GenresparkError, match=r"does not see .*b\.jsonl as the driver does"):
            filter_here(crawl, tmp_path / "out")
    assert not filter_here(crawl, tmp_path / "out").has_new_trouble
    assert ids(tmp_path / "out/posteriors") == [f"{name}{i}" for name in "ab" for i in range(5)]


def test_other_commands_do_not_go_on_with_part_of_their_input(crawl):
    corpus = open_corpus([crawl], Columns())
    (piece,) = corpus.pieces(1)
    (crawl / "b.jsonl").unlink()
    with pytest.raises(GenresparkError, match=r"b\.jsonl was listed, and then not found"):
        list(read_piece(piece, corpus.columns))
