"""Get a Spark session: the caller's, spark-submit's, or a quiet local one."""

import os
import re
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import resources
from pickle import PicklingError
from typing import IO

from py4j.protocol import Py4JJavaError
from pyspark import SparkContext
from pyspark.errors import PySparkException
from pyspark.sql import SparkSession

from genrespark.errors import GenresparkError
from genrespark.spark import jar
from genrespark.spark.java import check_java, check_version

ENGINES = ("compiled", "spark-nlp")

# Spark bounds a UDF's batches in rows, and documents can be long.
_BATCH_SETTING, _BATCH_ROWS = "spark.sql.execution.arrow.maxRecordsPerBatch", "1000"
_OUR_ERROR = re.compile(r"^genrespark\.errors\.GenresparkError: (.*)$", re.MULTILINE)


def _local_settings(engine: str) -> dict[str, str]:
    logging = resources.files("genrespark").joinpath("data/log4j2.properties")
    options = f'"-Dlog4j2.configurationFile={logging}"'
    settings = {
        "spark.master": "local[*]",
        "spark.driver.host": "127.0.0.1",
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.driver.maxResultSize": "0",
        "spark.driver.memory": "4g",
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        _BATCH_SETTING: _BATCH_ROWS,
        "spark.sql.shuffle.partitions": str(4 * (os.cpu_count() or 1)),
        # A laptop that sleeps has not lost its only executor.
        "spark.network.timeout": "7d",
    }
    if engine == "spark-nlp":
        return {**settings, **jar.settings(), "spark.driver.extraJavaOptions": options}
    # The JVM only hands out tasks, so it should start quickly and leave the cores to Python.
    options += " -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Xms128m"
    options += " -XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote"
    settings |= {
        "spark.sql.codegen.wholeStage": "false",
        "spark.sql.codegen.factoryMode": "NO_CODEGEN",
        "spark.sql.adaptive.enabled": "false",
    }
    return {**settings, "spark.driver.extraJavaOptions": options}


@contextmanager
def _output_to(log: IO[bytes]) -> Iterator[None]:
    """Processes started in this block write to `log`, where the terminal would have been."""
    sys.stdout.flush()
    sys.stderr.flush()
    saved = {stream: os.dup(stream) for stream in (1, 2)}
    for stream in saved:
        os.dup2(log.fileno(), stream)
    try:
        yield
    finally:
        for stream, original in saved.items():
            os.dup2(original, stream)
            os.close(original)


def _start_local(engine: str) -> SparkSession:
    check_java()
    os.environ.setdefault("PYSPARK_PYTHON", sys.executable)
    os.environ.setdefault("SPARK_LOCAL_IP", "127.0.0.1")
    builder = SparkSession.builder.appName("genrespark").config(map=dict(_local_settings(engine)))
    with tempfile.TemporaryFile() as log:
        try:
            with _output_to(log):
                return builder.getOrCreate()
        except (PySparkException, Py4JJavaError) as error:
            log.seek(0)
            said = log.read().decode(errors="replace")
            if re.search("unresolved dependency|download failed", said):
                raise jar.unresolved() from error
            lines = [line for line in f"{said}\n{error}".splitlines() if not line.startswith("\t")]
            raise GenresparkError(
                "\n".join(["Spark did not start. It said:", *lines[-8:]])
            ) from error


def _start_submitted() -> SparkSession:
    """The JVM is up already. Whatever the user passed to spark-submit stands."""
    context = SparkContext.getOrCreate()
    java = context._jvm.System.getProperty  # type: ignore[union-attr]
    check_version(java("java.home"), int(java("java.specification.version").removeprefix("1.")))
    builder, given = SparkSession.builder, context.getConf()
    if not given.contains("spark.log.level"):
        context.setLogLevel("WARN")
    if not given.contains(_BATCH_SETTING):
        builder = builder.config(_BATCH_SETTING, _BATCH_ROWS)
    return builder.getOrCreate()


def check_engine(engine: str) -> None:
    if engine not in ENGINES:
        raise GenresparkError(f'There is no engine "{engine}". Choose {" or ".join(ENGINES)}.')


def get_session(engine: str = "compiled") -> SparkSession:
    """The active session, or a new one that can run this engine."""
    check_engine(engine)
    spark = SparkSession.getActiveSession() or SparkSession._instantiatedSession
    if spark is None and "PYSPARK_GATEWAY_PORT" in os.environ:  # started by spark-submit
        spark = _start_submitted()
    spark = spark or _start_local(engine)
    if engine == "spark-nlp":
        jar.require(spark)
    return spark


@contextmanager
def plain_errors() -> Iterator[None]:
    """Raise a task's `GenresparkError` as itself, without the stack traces that Spark adds."""
    try:
        yield
    except (PySparkException, Py4JJavaError, PicklingError) as error:
        if match := _OUR_ERROR.search(str(error)):
            raise GenresparkError(match[1]) from error
        if "No space left on device" in str(error):
            raise GenresparkError(
                "Spark cannot write its temporary files: no space left on device. Free some, or "
                "name another disk in SPARK_LOCAL_DIRS, and run the same command again."
            ) from error
        raise


@contextmanager
def session(engine: str = "compiled") -> Iterator[SparkSession]:
    """`get_session` with `plain_errors`. The session lasts until the process ends."""
    with plain_errors():
        yield get_session(engine)
