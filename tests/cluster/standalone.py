"""A standalone Spark master and two one-core workers on loopback, from pip's pyspark."""

import contextlib
import itertools
import subprocess
import sys
from pathlib import Path

import psutil
import pyspark

from tests.cluster.processes import ROOT, Program, environment, free_ports

_HOME = Path(pyspark.__file__).parent
_QUICK_JVM = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"
_UNSHARE = ["unshare", "--map-root-user", "--mount"]


def spark_environment(**settings):
    return environment(SPARK_HOME=str(_HOME), PYSPARK_PYTHON=sys.executable, **settings)


def spark_submit(arguments, log, **variables):
    command = [_HOME / "bin/spark-submit", "--driver-java-options", _QUICK_JVM, *arguments]
    return Program(command, log, env=spark_environment(**variables), cwd=log.parent)


def _hiding(folder):
    """A prefix that runs a command with an empty disk of its own at `folder`, if Linux allows."""
    prefix = [*_UNSHARE, "sh", "-c", 'mount -t tmpfs tmpfs "$0" && exec "$@"', folder]
    with contextlib.suppress(OSError):
        if subprocess.run([*prefix, "true"], capture_output=True).returncode == 0:
            return prefix
    return []


class Cluster:
    """The workers have no AWS keys. If `is_private`, only drivers see what `private` holds."""

    def __init__(self, folder, stack):
        self.folder, self.private, self._jobs = folder, folder / "private", itertools.count()
        self.private.mkdir()
        port, *pages = free_ports(4)
        self.url, prefix = f"spark://127.0.0.1:{port}", _hiding(self.private)
        self.is_private = bool(prefix)
        variables = spark_environment(
            SPARK_DAEMON_JAVA_OPTS=f"{_QUICK_JVM} -Dspark.master.rest.enabled=false",
            SPARK_LOCAL_DIRS=str(folder),
        )

        def start(prefix, kind, *arguments):
            page = pages.pop()
            command = [*prefix, _HOME / "bin/spark-class", f"org.apache.spark.deploy.{kind}"]
            command += ["--host", "127.0.0.1", "--webui-port", page, *arguments]
            return stack.enter_context(Program(command, folder / f"{page}.log", env=variables))

        master = start([], "master.Master", "--port", port)
        assert master.runs_until(lambda: "ALIVE" in master.said), master.said
        self.workers = [
            start(prefix, "worker.Worker", self.url, "-c", 1, "-m", "2g", "-d", folder / name)
            for name in ("worker-1", "worker-2")
        ]
        assert master.runs_until(lambda: master.said.count("Registering worker") >= 2), master.said

    def submit(self, script, *arguments, conf=(), store=None):
        """Start a job with conf/cluster.conf and the files `conf`, joined as the docs say."""
        name = self.private / f"job-{next(self._jobs)}"
        variables = store.variables if store else {}
        lines = [(ROOT / "conf" / file).read_text() for file in ("cluster.conf", *conf)]
        lines += [f"spark.executorEnv.{key} {value}" for key, value in variables.items()]
        name.with_suffix(".conf").write_text("\n".join(lines))
        settings = {
            "spark.executor.cores": 1,
            "spark.executor.extraJavaOptions": _QUICK_JVM,
            "spark.driver.host": "127.0.0.1",
            "spark.ui.enabled": "false",
            "spark.cores.max": 2,
            "spark.scheduler.minRegisteredResourcesRatio": 1,
        }
        options = ["--master", self.url, "--properties-file", name.with_suffix(".conf")]
        options += [
            word for key, value in settings.items() for word in ("--conf", f"{key}={value}")
        ]
        command = [*options, ROOT / script, *arguments]
        return spark_submit(command, name.with_suffix(".log"), **variables)

    def executors(self):
        """The running executors' JVMs, which are the children of this cluster's workers."""
        return [child for worker in self.workers for child in psutil.Process(worker.pid).children()]


@contextlib.contextmanager
def standalone_cluster(folder):
    with contextlib.ExitStack() as stack:
        yield Cluster(folder, stack)
