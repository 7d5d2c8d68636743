import shutil
import subprocess
import sys

import pytest
from pyarrow import fs

from genrespark.corpus import files
from genrespark.corpus.filtering.run import FilterRun
from genrespark.corpus.filtering.settings import Request
from genrespark.corpus.folder import claim
from genrespark.spark.filter_job import filter_corpus
from tests.corpus.corpora import documents, snapshot, write
from tests.report.pages import report


@pytest.fixture
def out(filtered, tmp_path):
    report(filtered)
    shutil.copytree(filtered, tmp_path / "bucket/out")
    (tmp_path / "bucket/out/report.html").unlink()
    return tmp_path / "bucket/out"


def test_every_run_writes_the_page_that_report_rebuilds(spark, tmp_path):
    out, pages = tmp_path / "out", []
    for night, overwrite in enumerate([False, False, True]):
        write(tmp_path / f"in/{night}.jsonl", documents(12, str(night)))
        filter_corpus(tmp_path / "in", out, keep="news", overwrite=overwrite)
        pages.append((out / "report.html").read_bytes())
        (out / "report.html").unlink()
        report(out)
        assert (out / "report.html").read_bytes() == pages[-1]
    assert len(set(pages)) == 3
    before = snapshot(out)
    filter_corpus(tmp_path / "in", out, keep="news")
    assert snapshot(out) == before


def test_a_copy_gives_the_same_page_without_heavy_imports(filtered, out):
    script = (
        "import sys; from genrespark.cli.main import main; main(standalone_mode=False); "
        "assert not {'pyspark', 'matplotlib', 'numba', 'sklearn'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script, "report", out], check=True)
    assert (out / "report.html").read_bytes() == (filtered / "report.html").read_bytes()


def test_an_s3_path_gives_the_same_page(filtered, out, tmp_path, monkeypatch):
    store = fs.SubTreeFileSystem(str(tmp_path), fs.LocalFileSystem())
    monkeypatch.setattr(files, "_connect", lambda *_: store)
    assert report("s3a://bucket/out/") == "Wrote s3://bucket/out/report.html.\n"
    assert (out / "report.html").read_bytes() == (filtered / "report.html").read_bytes()


def test_what_is_not_an_output_is_refused_and_left_alone(tmp_path):
    assert "does not exist" in report(tmp_path / "absent", status=1)
    assert "is not an output" in report(tmp_path, status=1)
    write(tmp_path / "run.json", b'{"loss": 0.1}')
    assert "is not an output" in report(tmp_path, status=1)
    assert "is a file" in report(tmp_path / "run.json", status=1)
    assert [path.name for path in tmp_path.iterdir()] == ["run.json"]
    write(tmp_path / "study/_genrespark/study.json", b"{}")
    assert "is not an output" in report(tmp_path / "study", status=1)


def test_an_unfinished_run_is_refused(crawl, tmp_path):
    with claim(tmp_path / "filter", [crawl]) as folder:
        FilterRun(folder, Request(inputs=[crawl])).start(1)
    write(tmp_path / "select/_genrespark/draft/run.json", b"{}")
    for name in ("filter", "select"):
        assert "has not finished" in report(tmp_path / name, status=1)
    assert not list(tmp_path.rglob("report.html"))


def test_missing_or_newer_state_is_named(out):
    (out / "_genrespark/model").write_bytes(b"cut short")
    assert "Cannot read the model" in report(out, status=1)
    shutil.rmtree(out / "_genrespark")
    assert "_genrespark is missing" in report(out, status=1)
    (out / "run.json").write_text('{"format_version": 99}')
    assert "newer genrespark" in report(out, status=1)
