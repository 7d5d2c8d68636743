"""Input, model and output on a real S3 server."""

import json

import pytest
from click.testing import CliRunner

import genrespark
from genrespark.cli.main import main
from tests.cluster.crawls import KEEP, small_crawl
from tests.cluster.object_store import BUCKET
from tests.cluster.processes import GENRESPARK, Program, environment
from tests.corpus.corpora import documents, everything, filter_here, ids, json_lines, rows


@pytest.fixture
def home(store, tmp_path):
    """A folder on S3 that holds `crawl`."""
    folder = store.new_folder()
    store.upload(small_crawl(tmp_path / "crawl"), f"{folder}/crawl")
    return folder


@pytest.fixture
def fetched(store, tmp_path):
    return lambda url: store.download(url, tmp_path / "fetched")


@pytest.fixture
def command(spark, store, monkeypatch):
    """Run a command on the shared session, whose Python workers get the server's variables."""
    for name, value in store.variables.items():
        monkeypatch.setitem(spark.sparkContext.environment, name, value)
    return lambda *arguments: CliRunner().invoke(main, list(map(str, arguments)))


def s3a(url):
    return url.replace("s3://", "s3a://")


def test_input_model_and_output_on_s3_give_the_rows_of_a_local_run(home, fetched, tmp_path):
    model = genrespark.load().with_priors({"news": 0.9})
    model.save(s3a(f"{home}/own.model"))
    model.save(tmp_path / "own.model")
    filter_here(f"{home}/crawl", s3a(f"{home}/out"), keep=KEEP, model=f"{home}/own.model")
    filter_here(tmp_path / "crawl", tmp_path / "out", keep=KEEP, model=tmp_path / "own.model")
    found = repr(everything(fetched(f"{home}/out"))).replace(home, str(tmp_path))
    assert found == repr(everything(tmp_path / "out"))
    assert len(ids(tmp_path / "out/posteriors")) == 90


def test_a_later_run_reads_only_new_objects_under_either_scheme(store, home, fetched):
    filter_here(f"{home}/crawl", f"{home}/out", keep=KEEP)
    assert filter_here(s3a(f"{home}/crawl/"), s3a(f"{home}/out"), keep=KEEP).added is None
    store.write(f"{home}/crawl/day=3/new.jsonl", json_lines(documents(7, "new")))
    outcome = filter_here(s3a(f"{home}/crawl/*/*"), f"{home}/out", keep=KEEP)
    assert outcome.added.total.documents == 7 and not outcome.has_new_trouble
    assert len(set(ids(fetched(f"{home}/out") / "posteriors"))) == 97


def test_a_changed_object_is_named_and_redo_replaces_its_rows(store, home, fetched, tmp_path):
    filter_here(f"{home}/crawl", f"{home}/out", keep=KEEP)
    store.write(changed := f"{home}/crawl/day=2/b.jsonl", json_lines(documents(7, "new")))
    assert filter_here(f"{home}/crawl", f"{home}/out", keep=KEEP).changed == [changed]
    filter_here(f"{home}/crawl", f"{home}/out", keep=KEEP, redo=[s3a(changed)])
    filter_here(f"{home}/crawl", tmp_path / "clean", keep=KEEP)
    assert everything(fetched(f"{home}/out")) == everything(tmp_path / "clean")


def test_from_and_overwrite_give_the_rows_of_a_fresh_run(store, home, fetched, tmp_path):
    filter_here(f"{home}/crawl", tmp_path / "clean", keep="fiction:0.1")
    filter_here(f"{home}/crawl", f"{home}/out", keep=KEEP)
    store.write(f"{home}/out/notes.txt", b"Not genrespark's.")
    filter_here([], f"{home}/copy", keep="fiction:0.1", source=s3a(f"{home}/out"))
    filter_here(f"{home}/crawl", f"{home}/out", keep="fiction:0.1", overwrite=True)
    for name in ("copy", "out"):
        assert everything(fetched(f"{home}/{name}")) == everything(tmp_path / "clean")
    left = store.names(f"{home}/out")
    assert "notes.txt" in left and not [n for n in left if "/draft/" in n or "/staging/" in n]


def test_select_on_s3_gives_the_rows_of_a_local_run(command, store, home, fetched, tmp_path):
    store.write(f"{home}/target.jsonl", json_lines(documents(30, "target")[::3]))
    options = ["--words", 3000, "--target", s3a(f"{home}/target.jsonl"), "--method", "moore-lewis"]
    for pool, out in (
        (f"{home}/crawl", s3a(f"{home}/out")),
        (tmp_path / "crawl", tmp_path / "out"),
    ):
        result = command("select", pool, out, *options)
        assert result.exit_code == 3, result.output
    selected = rows(fetched(f"{home}/out") / "selected")
    assert len(selected) > 10 and selected == rows(tmp_path / "out/selected")


def test_select_takes_posteriors_from_s3_and_overwrites_there(command, home, fetched):
    filter_here(f"{home}/crawl", f"{home}/scored")
    for genre, more in (("news", []), ("howto", ["--overwrite"])):
        options = ["--words", 1000, "--mix", f"{genre}=1", "--from", f"{home}/scored", *more]
        result = command("select", f"{home}/crawl", f"{home}/out", *options)
        assert result.exit_code == 3, result.output
        assert {row["genre"] for row in rows(fetched(f"{home}/out") / "selected")} == {genre}


def test_report_writes_its_page_to_s3(store, home, fetched):
    filter_here(f"{home}/crawl", f"{home}/out", keep=KEEP)
    store.write(f"{home}/out/report.html", b"stale")
    result = CliRunner().invoke(main, ["report", s3a(f"{home}/out")])
    assert result.exit_code == 0, result.output
    page = (fetched(f"{home}/out") / "report.html").read_text()
    assert "howto" in page and store.secret not in page


def test_no_key_is_stored_in_an_output(home, store, tmp_path):
    filter_here(f"{home}/crawl", tmp_path / "out", keep=KEEP)
    stored = b"".join(p.read_bytes() for p in (tmp_path / "out").rglob("*") if p.is_file())
    assert store.key.encode() not in stored and store.secret.encode() not in stored
    assert json.loads((tmp_path / "out/run.json").read_text())["complete"]


@pytest.mark.parametrize("mistake", ["wrong key", "no such input", "no such bucket"])
def test_a_mistake_gives_a_message_that_names_the_path(store, home, tmp_path, mistake):
    source, out, variables = f"{home}/crawl", f"{home}/out", dict(store.variables)
    if mistake == "wrong key":
        variables["AWS_SECRET_ACCESS_KEY"] = "mistyped"
        out = tmp_path / "out"
        named = source
    elif mistake == "no such input":
        named = source = f"{home}/absent"
    else:
        named = source = f"s3://{BUCKET}-absent/crawl"
    arguments = [*GENRESPARK, "filter", source, out]
    run = Program(arguments, tmp_path / "log", env=environment(**variables)).finish()
    assert run.returncode == 1 and run.said.startswith("Error: ") and named in run.said, run.said
    assert "Traceback" not in run.said and variables["AWS_SECRET_ACCESS_KEY"] not in run.said
