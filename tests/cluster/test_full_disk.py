"""The output's disk really fills."""

import shutil

import pytest
from click.testing import CliRunner

from genrespark.cli.main import main
from genrespark.errors import GenresparkError
from tests.cluster.crawls import KEEP, add_pieces, assert_readable, small_crawl
from tests.cluster.processes import GENRESPARK, Program, environment
from tests.corpus.corpora import documents, everything, filter_here, rows, write

ROOMY = 100_000


def used(disk):
    return shutil.disk_usage(disk.path).used // 1024


def test_the_command_names_the_full_disk_and_a_rerun_finishes(disk, tmp_path):
    crawl, out = tmp_path / "crawl", disk.path / "out"
    filter_here(small_crawl(crawl), out, keep=KEEP)
    add_pieces(crawl, 2)
    disk.resize(used(disk) + 100)
    command = [*GENRESPARK, "filter", crawl, out, "--keep", KEEP]
    run = Program(command, tmp_path / "log", env=environment()).finish()
    last = run.said.splitlines()[-1]
    assert run.returncode == 1 and last.startswith(f"Error: Cannot write to {out}"), run.said
    assert "no space left on device" in last and len(run.said.splitlines()) < 8
    assert_readable(out)

    disk.resize(ROOMY)
    filter_here(crawl, out, keep=KEEP)
    filter_here(crawl, tmp_path / "clean", keep=KEEP)
    assert everything(out) == everything(tmp_path / "clean")


@pytest.mark.parametrize("case", ["first run", "increment", "overwrite", "redo"])
def test_wherever_the_disk_fills_nothing_is_lost(disk, tmp_path, case):
    crawl, out, start = small_crawl(tmp_path / "crawl"), disk.path / "out", tmp_path / "start"
    options = {"keep": KEEP, "overwrite": case == "overwrite"}
    start.mkdir()
    if case != "first run":
        filter_here(crawl, start, keep="fiction" if case == "overwrite" else KEEP)
        write(crawl / "new.jsonl", documents(20, "new"))
    if case == "redo":
        options["redo"] = [write(crawl / "day=2/b.jsonl", documents(7, "changed"))]
    filter_here(crawl, tmp_path / "clean", keep=KEEP)
    model = (tmp_path / "clean/_genrespark/model").stat().st_size // 1024
    least = model if case in ("first run", "overwrite") else 0

    failures = 0
    for room in [4, *range(least + 8, ROOMY, 16)]:
        shutil.rmtree(out, ignore_errors=True)
        shutil.copytree(start, out)
        disk.resize(used(disk) + room)
        try:
            filter_here(crawl, out, **options)
            break
        except GenresparkError as error:
            assert "no space left on device" in str(error)
        failures += 1
        assert_readable(out)
        disk.resize(ROOMY)
        filter_here(crawl, out, **options)
        assert everything(out) == everything(tmp_path / "clean"), room
    assert failures > 2


def test_select_names_the_full_disk_and_keeps_its_old_result(spark, disk, tmp_path):
    pool, out = write(tmp_path / "pool.jsonl", documents(3000)), disk.path / "out"

    def select(words):
        options = ["--method", "random", "--words", words, "--overwrite"]
        return CliRunner().invoke(main, ["select", str(pool), str(out), *options])

    assert select("2k").exit_code == 0
    old = rows(out / "selected")
    disk.resize(used(disk) + 40)
    result = select("300k")
    assert result.exit_code == 1 and "no space left on device" in result.output
    assert rows(out / "selected") == old


def test_a_full_disk_under_sparks_temporary_files_is_named_too(disk, tmp_path):
    disk.resize(200)
    command = [*GENRESPARK, "filter", write(tmp_path / "a.jsonl", documents(5)), tmp_path / "out"]
    variables = environment(SPARK_LOCAL_DIRS=str(disk.path))
    run = Program(command, tmp_path / "log", env=variables).finish()
    assert run.returncode == 1, run.said
    assert run.said.splitlines()[-1].startswith("Error: Spark cannot write its temporary files")
