from importlib import metadata

import pytest

from genrespark import GenresparkError
from genrespark.spark import jar
from genrespark.spark.java import check_java
from genrespark.spark.session import session


@pytest.mark.parametrize(
    ("says", "message"),
    [
        (None, "has no bin/java"),
        ('openjdk version "1.7.0_80"', "is Java 7"),
        ("broken", "does not run"),
    ],
)
def test_a_missing_or_unsuitable_java_gets_advice(tmp_path, monkeypatch, says, message):
    monkeypatch.setenv("JAVA_HOME", str(tmp_path))
    if says:
        (tmp_path / "bin").mkdir()
        (tmp_path / "bin" / "java").write_text(f"#!/bin/sh\necho '{says}' >&2\n")
        (tmp_path / "bin" / "java").chmod(0o755)
    with pytest.raises(GenresparkError, match=f"{message}.*Install Java 17"):
        check_java()


def test_a_jar_of_another_version_gets_advice(spark_with_jar, monkeypatch):
    monkeypatch.setattr(metadata, "version", lambda _: "9.9.9")
    with pytest.raises(
        GenresparkError, match=r"Python package is 9\.9\.9.*pip install spark-nlp==5"
    ):
        jar.require(spark_with_jar)


def test_an_error_in_a_task_arrives_without_a_stack_trace(spark):
    def fail(_):
        raise GenresparkError("Something to fix.")

    with pytest.raises(GenresparkError, match=r"^Something to fix\.$"), session() as active:
        active.range(1).mapInPandas(fail, "id long").collect()
