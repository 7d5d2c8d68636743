import json
import shlex

import pytest
from click.testing import CliRunner

from genrespark.cli.main import main
from genrespark.cli.progress import describe
from genrespark.corpus.progress import Progress
from tests.corpus.corpora import documents, ids, write


@pytest.fixture(autouse=True)
def crawl(spark, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return write(tmp_path / "my crawl/a.parquet", documents(30)).parent


def run(line):
    return CliRunner().invoke(main, ["filter", *shlex.split(line)], catch_exceptions=False)


def test_it_echoes_the_thresholds_and_ends_with_a_table_of_what_was_kept():
    result = run("'my crawl' out --keep news --keep howto:0.8")
    assert result.exit_code == 0
    assert "howto >= 0.8, news >= 0.5" in result.stderr and "MB/s" in result.stderr
    table = {line.split()[0]: line.split()[1:] for line in result.stdout.splitlines()}
    assert table["news"][:2] == ["0.5", str(len(ids("out/subsets/news")))]


def test_without_keep_it_gives_a_command_that_writes_subsets():
    advice = run("'my crawl' out").stdout.splitlines()[-1].strip()
    line = advice.removeprefix("genrespark filter").replace("GENRE,GENRE:0.8", "news")
    assert run(line).exit_code == 0
    assert ids("NEW_OUT/subsets/news")


def test_new_damage_exits_with_3_and_old_damage_is_only_listed(crawl):
    write(crawl / "cut.parquet", b"PAR1")
    write(crawl / "notes.pdf", b"%PDF")
    first, second = run("'my crawl' out"), run("'my crawl' out")
    assert (first.exit_code, second.exit_code) == (3, 0)
    assert all(name in r.stderr for r in (first, second) for name in ("cut.parquet", "notes.pdf"))
    assert "Nothing new" in second.stdout


def test_a_sample_prints_and_stores_its_estimate(tmp_path):
    assert "estimated words" in run("'my crawl' out --sample 50% --keep all").stdout
    stored = json.loads((tmp_path / "out/run.json").read_text())
    assert stored["estimate"]["counts"]["records"] == 2 * stored["counts"]["records"]


def test_options_come_from_a_config_file(tmp_path):
    write(tmp_path / "b.jsonl", [{"content": documents(1)[0]["text"]}])
    write(tmp_path / "job.toml", b'keep = ["news:0"]\ntext-column = "content"\n')
    assert run("b.jsonl out --config job.toml").exit_code == 0
    assert ids("out/subsets/news") == [f"{tmp_path}/b.jsonl#0"]


@pytest.mark.parametrize(
    ("line", "status", "message"),
    [
        ("'my crawl'", 2, "then the output folder"),
        ("'my crawl' out --sample 5", 2, "such as 0.01 or 1%"),
        ("'my crawl' out --keep nws", 1, "Did you mean news?"),
        ("'my crawl' out --model absent", 1, "Cannot read absent"),
        ("'my crawl' 'my crawl' --overwrite", 1, "is in the output folder"),
    ],
)
def test_a_mistake_gets_one_message_and_its_exit_status(line, status, message):
    result = run(line)
    assert result.exit_code == status and message in result.stderr


def test_progress_has_a_rate_and_the_time_left():
    line = describe(Progress(0.25, 12_000, 300_000_000, 30))
    assert line == " 25%  0:30  12,000 documents  300.0 MB  10.0 MB/s  1:30 left"
