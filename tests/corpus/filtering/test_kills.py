"""A run is stopped at each of its steps in turn: each time that it would move or delete a file."""

import itertools
import shutil
import types

import pyarrow.parquet as pq
import pytest

from genrespark.corpus import files
from genrespark.corpus.filtering.run import FilterRun
from genrespark.corpus.filtering.settings import Request
from genrespark.corpus.folder import claim
from genrespark.errors import GenresparkError
from genrespark.model.genre_model import default_model
from genrespark.spark.filter_tasks import do_task
from tests.corpus.corpora import documents, everything, filter_here, ids, write


class Killed(BaseException):
    pass


def run_until(step, monkeypatch, *arguments, **options):
    """Whether the run finished. From the fatal step on it changes nothing, as if it were dead."""
    steps = itertools.count()

    def mortal(function):
        def call(*paths):
            if next(steps) >= step:
                raise Killed
            return function(*paths)

        return call

    with monkeypatch.context() as patch:
        for name in ("move", "delete"):
            patch.setattr(files, name, mortal(getattr(files, name)))
        try:
            filter_here(*arguments, **options)
        except Killed:
            return False
    return True


@pytest.mark.parametrize("case", ["first run", "increment", "overwrite", "redo"])
def test_after_a_kill_at_any_step_a_rerun_gives_the_clean_rows(
    crawl, out, tmp_path, monkeypatch, case
):
    start, options = tmp_path / "start", {"keep": "news"}
    start.mkdir()
    if case != "first run":
        filter_here(crawl, start, keep="howto" if case == "overwrite" else "news")
        write(crawl / "d.jsonl", documents(5, "d"))
    if case == "redo":
        options["redo"] = [write(crawl / "b.jsonl", documents(7, "new"))]
    options["overwrite"] = case == "overwrite"
    filter_here(crawl, tmp_path / "clean", keep="news")
    clean = everything(tmp_path / "clean")
    for step in itertools.count():
        shutil.rmtree(out, ignore_errors=True)
        shutil.copytree(start, out)
        if run_until(step, monkeypatch, crawl, out, **options):
            break
        for folder in [*out.glob("posteriors"), *out.glob("subsets/*")]:
            seen = [i for path in folder.iterdir() for i in pq.read_table(path)["id"].to_pylist()]
            assert len(seen) == len(set(seen))
        if case == "overwrite" and not (out / "_genrespark/journal.json").exists():
            assert everything(out) in (everything(start), clean)
        filter_here(crawl, out, **options)
        assert everything(out) == clean, step
    assert step > 10


def test_files_that_change_or_vanish_after_a_kill_are_taken_as_they_now_are(
    crawl, out, monkeypatch
):
    assert not run_until(8, monkeypatch, crawl, out)
    assert list(out.glob("posteriors/part-0*")) and not list(out.glob("_genrespark/receipts/*"))
    (crawl / "a.parquet").unlink()
    write(crawl / "b.jsonl", documents(2, "new"))
    outcome = filter_here(crawl, out)
    assert [damage.file for damage in outcome.damaged] == [str(crawl / "a.parquet")]
    assert ids(out / "posteriors") == sorted(
        r["id"] for r in documents(2, "new") + documents(30, "c")
    )
    assert len(pq.read_table(out / "errors")) == 0


def test_a_task_that_outlives_its_run_publishes_nothing(crawl, out):
    with claim(out, [crawl]) as folder:
        stale = FilterRun(folder, Request(inputs=[crawl], keep="news"))
        (task,) = stale.start(cores=2)
    filter_here(crawl, out, keep="howto", overwrite=True)
    before = everything(out)
    model = types.SimpleNamespace(value=default_model().to_bytes())
    with pytest.raises(GenresparkError, match="taken over"):
        do_task(task, None, stale.ledger, model)
    assert everything(out) == before
