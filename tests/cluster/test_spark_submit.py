"""spark-submit against a standalone master and two workers."""

import contextlib
import json

import psutil
import pyspark
import pytest
from click.testing import CliRunner

import genrespark
from genrespark.cli.main import main
from tests.cluster.crawls import KEEP, add_pieces, small_crawl
from tests.corpus.corpora import documents, everything, filter_here, write
from tests.parsing.treebanks import treebank

JOB = "jobs/filter_corpus.py"


@pytest.fixture
def model(cluster):
    """Not the default model, and where the workers cannot see it."""
    genrespark.load().with_priors({"news": 0.9}).save(path := cluster.private / "own.model")
    return path


def test_compiled_reads_and_writes_s3_with_keys_from_the_properties_file(
    cluster, store, model, tmp_path
):
    add_pieces(small_crawl(tmp_path / "crawl"), 2)
    crawl, out = store.upload(tmp_path / "crawl", store.new_folder()), store.new_folder()
    options = ["--keep", KEEP, "--model", model]
    job = cluster.submit(JOB, crawl.replace("s3:", "s3a:"), out, *options, store=store).finish()
    assert job.returncode == 3 and "damaged.parquet" in job.said, job.said
    assert store.secret not in job.said
    filter_here(crawl, tmp_path / "clean", keep=KEEP, model=model)
    assert everything(store.download(out, tmp_path / "out")) == everything(tmp_path / "clean")


def test_spark_nlp_gets_its_jar_from_the_properties_file(cluster, model, tmp_path):
    if not pyspark.__version__.startswith("3."):
        pytest.skip("the spark-nlp engine is tested on Spark 3.5")
    crawl, out = write(tmp_path / "a.parquet", documents(40)), tmp_path / "out"
    options = ["--keep", KEEP, "--model", model, "--engine", "spark-nlp"]
    job = cluster.submit(JOB, crawl, out, *options, conf=["spark-nlp.conf"]).finish()
    assert job.returncode == 0, job.said
    filter_here(crawl, tmp_path / "clean", keep=KEEP, model=model)
    assert everything(out) == everything(tmp_path / "clean")


def test_a_killed_executor_costs_no_row_and_doubles_none(cluster, model, tmp_path):
    crawl, out = tmp_path / "crawl", tmp_path / "out"
    add_pieces(crawl, 12)
    with cluster.submit(JOB, crawl, out, "--keep", KEEP, "--model", model) as job:
        assert job.runs_until(lambda: any(out.glob("posteriors/part-0*")), 0.005), job.said
        # All of them, since the first may be idle or left over from the job before.
        for executor in cluster.executors():
            with contextlib.suppress(psutil.NoSuchProcess):
                executor.kill()
        job.finish()
    assert job.returncode == 0 and "ExecutorLostFailure" in job.said, job.said
    filter_here(crawl, tmp_path / "clean", keep=KEEP, model=model)
    assert everything(out) == everything(tmp_path / "clean")


def test_a_path_that_executors_do_not_share_stops_the_command(cluster, tmp_path):
    if not cluster.is_private:
        pytest.skip("needs mount namespaces, to give the workers a disk of their own")
    shared, private = tmp_path, cluster.private
    for folder in (shared, private):
        write(folder / "a.jsonl", documents(30, folder.name))
    select = ["--method", "random", "--words", "1k"]
    commands = [
        ["filter", shared / "a.jsonl", private / "filtered"],
        ["filter", shared / "a.jsonl", private / "a.jsonl", shared / "filtered"],
        ["select", shared / "a.jsonl", private / "selected", *select],
        ["select", shared / "a.jsonl", private / "a.jsonl", shared / "selected", *select],
    ]
    arguments = json.dumps(commands, default=str), tmp_path / "said.json"
    job = cluster.submit("tests/cluster/several_commands.py", *arguments).finish()
    assert job.returncode == 0, job.said
    for command, (status, said) in zip(commands, json.loads(arguments[1].read_text()), strict=True):
        assert status == 1 and "every machine mounts at the same path" in said, (command, said)
    for folder in (shared, private):
        assert not json.loads((folder / "filtered/run.json").read_text())["complete"]
        assert not (folder / "selected/run.json").exists()

    inputs = [shared / "a.jsonl", private / "a.jsonl"]
    for out in ("filtered", "clean"):
        filter_here(inputs, shared / out)
    assert everything(shared / "filtered") == everything(shared / "clean")


def test_a_parser_study_runs_on_s3_and_resumes_to_the_same_report(cluster, store, tmp_path):
    if not pyspark.__version__.startswith("3."):
        pytest.skip("Spark NLP trains the study's tagger, on Spark 3.5")
    home = store.new_folder()
    store.write(f"{home}/bank.conllu", treebank().encode())
    arguments = [f"{home}/bank.conllu", f"{home}/out", "--genres", "chat", "--test-words", 150]
    arguments += ["--budgets", 500, "--runs", 2, "--methods", "match", "--sample-words", 200]
    job = cluster.submit("jobs/parse_study.py", *arguments, conf=["spark-nlp.conf"], store=store)
    assert job.finish().returncode == 0, job.said

    out = store.download(f"{home}/out", tmp_path / "out")
    report = (out / "report.md").read_text()
    assert "| chat |" in report and len(list(out.glob("parses/*/test/chat.conllu.gz"))) > 2
    store.write(f"{home}/out/report.md", b"")
    result = CliRunner().invoke(main, ["parse-study", *map(str, arguments)])
    assert "Parsers to train: 0 of" in result.output, result.output
    assert (store.download(f"{home}/out", out) / "report.md").read_text() == report
