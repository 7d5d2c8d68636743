"""The examples in conf/."""

import fcntl
import json
import shlex
import subprocess

import pyspark
import pytest
import yaml
from click.testing import CliRunner

from genrespark.cli.main import main
from genrespark.spark import jar
from tests.cluster.processes import ROOT
from tests.corpus.corpora import documents, rows, write

CONF = ROOT / "conf"


def properties(name):
    lines = (CONF / name).read_text().splitlines()
    return dict(line.split(None, 1) for line in lines if line and not line.startswith("#"))


def parse(arguments):
    """A genrespark command line's settings. It fails as the command would on wrong usage."""
    program, name, *rest = arguments
    assert program == "genrespark"
    return main.get_command(None, name).make_context(name, rest).params


def test_spark_nlp_conf_equals_the_settings_of_a_bare_run():
    if not pyspark.__version__.startswith("3."):
        pytest.skip("the file is for Spark 3.5")
    assert properties("spark-nlp.conf") == jar.settings()


@pytest.mark.parametrize("name", ["laptop.conf", "cluster.conf"])
def test_spark_knows_every_setting(spark, name):
    config = spark._jvm.org.apache.spark.internal.config
    for holder in ("package", "Network", "UI"):
        getattr(getattr(config, f"{holder}$"), "MODULE$")  # loading it registers its settings
    keys = [key for key in properties(name) if not key.startswith("spark.executorEnv.")]
    unknown = [key for key in keys if config.ConfigEntry.findEntry(key) is None]
    assert set(unknown) <= {"spark.master"}


def test_the_toml_examples_run(spark, tmp_path):
    crawl = write(tmp_path / "crawl.jsonl", documents(30))
    for name in ("filter", "select"):
        arguments = [name, crawl, tmp_path / name, "--config", CONF / f"{name}.toml"]
        result = CliRunner().invoke(main, list(map(str, arguments)))
        assert result.exit_code == 0, result.output
    assert set(json.loads((tmp_path / "filter/run.json").read_text())["subsets"]) == {
        "howto",
        "news",
    }
    assert {row["genre"] for row in rows(tmp_path / "select/selected")} == {"howto", "news"}


def nightly(log, script):
    command = [CONF / "nightly.sh", log, "sh", "-c", script]
    return subprocess.run(command, capture_output=True, text=True)


@pytest.mark.parametrize(("status", "says"), [(3, "Finished, but"), (1, "Failed with status 1")])
def test_nightly_is_silent_on_success_and_otherwise_shows_that_night_alone(tmp_path, status, says):
    good = nightly(tmp_path / "log", "echo monday")
    assert (good.returncode, good.stdout, good.stderr) == (0, "", "")
    bad = nightly(tmp_path / "log", f"echo tuesday >&2; exit {status}")
    assert bad.returncode == status and bad.stdout.startswith(says)
    assert "tuesday" in bad.stdout and "monday" not in bad.stdout
    assert "monday" in (tmp_path / "log").read_text()


def test_nightly_does_not_overlap_an_earlier_run(tmp_path):
    with open(tmp_path / "log.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        refused = nightly(tmp_path / "log", f"touch {tmp_path}/ran")
    assert refused.returncode == 75 and "still going" in refused.stdout
    assert not (tmp_path / "ran").exists()


def test_the_crontab_runs_a_valid_command_through_nightly():
    line = (CONF / "crontab").read_text().splitlines()[-1].replace("/opt/genrespark", str(ROOT))
    script, _, *command = shlex.split(line)[5:]
    assert script == str(CONF / "nightly.sh") and parse(command)["keep"] == ("news", "howto:0.8")


def test_the_cronjob_forbids_overlap_and_does_not_retry_status_3():
    schedule = yaml.safe_load((CONF / "cronjob.yaml").read_text())["spec"]
    job = schedule["jobTemplate"]["spec"]
    (container,) = job["template"]["spec"]["containers"]
    rule = job["podFailurePolicy"]["rules"][0]
    assert schedule["concurrencyPolicy"] == "Forbid"
    assert job["template"]["spec"]["restartPolicy"] == "Never"  # which a failure policy requires
    assert rule["action"] == "FailJob" and 3 in rule["onExitCodes"]["values"]
    assert rule["onExitCodes"]["containerName"] == container["name"]
    assert len(parse(container["args"])["paths"]) == 2
