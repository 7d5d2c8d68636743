import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

from genrespark.cli.main import COMMANDS, main
from tests.samples import SAMPLE


def run(*arguments, **options):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False, **options)


def test_standard_input_is_classified_and_explained_without_spark_or_scikit_learn():
    code = """if True:
        import sys
        from genrespark.cli.main import main
        main(["classify", "--explain"], standalone_mode=False)
        print({"pyspark", "sklearn"} & set(sys.modules))
    """
    said = subprocess.check_output([sys.executable, "-c", code], input=SAMPLE["howto-4"], text=True)
    assert said.startswith("-: howto") and said.endswith("set()\n")
    assert "Words and pairs that favour howto" in said


def test_files_come_in_order_and_an_unreadable_one_costs_only_itself(tmp_path):
    (tmp_path / "b.md").write_bytes(SAMPLE["news-1"].encode("utf-8-sig"))
    (tmp_path / "bad.txt").write_bytes(b"caf\xe9")
    (tmp_path / "a.jsonl").write_text(json.dumps({"id": 7, "text": "Hi"}) + "\n")
    result = run(
        "classify", "--json", *(tmp_path / name for name in ("b.md", "bad.txt", "a.jsonl"))
    )
    rows = [json.loads(line) for line in result.stdout.splitlines()]
    assert [(row["genre"], row["reason"]) for row in rows] == [("news", None), (None, "too_short")]
    assert result.exit_code == 3 and "bad.txt is not UTF-8" in result.stderr


def test_a_missing_file_or_model_is_named(tmp_path):
    assert "does not exist" in run("classify", tmp_path / "none.txt").stderr
    assert "Cannot read" in run("classify", "--model", tmp_path / "none", input="text").stderr


def test_options_come_from_a_config_file_and_unknown_ones_are_refused(tmp_path):
    config = tmp_path / "c.toml"
    config.write_text("[classify]\njson = true\n[filter]\nkeep = 'news'\n")
    assert json.loads(run("classify", "--config", config, input="").stdout)["reason"] == "empty"
    config.write_text("jsno = true\n")
    result = run("classify", "--config", config, input="")
    assert result.exit_code == 2 and '"jsno"' in result.stderr


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help(command):
    assert command in run("--help").stdout
    assert "--config" in run(command, "--help").stdout
