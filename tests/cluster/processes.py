"""Start programs in process groups of their own, wait on them, and leave none behind."""

import contextlib
import os
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
GENRESPARK = [sys.executable, "-m", "genrespark"]
PATIENCE = 600  # seconds; only a hung program should meet it


def environment(**settings):
    """This process's, without what ties it to its own Spark session or to any cloud account."""
    kept = {k: v for k, v in os.environ.items() if not k.startswith(("AWS_", "PYSPARK_", "SPARK_"))}
    return kept | {"AWS_EC2_METADATA_DISABLED": "true", "SPARK_LOCAL_IP": "127.0.0.1"} | settings


def missing(what):
    """Skip a test for want of a program, except in CI, which installs them all."""
    (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"needs {what}")


def free_ports(count):
    with contextlib.ExitStack() as stack:
        sockets = [
            stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)
        ]
        return [each.getsockname()[1] for each in sockets]


class Program(subprocess.Popen):
    """A running command whose output goes to `log`. Leaving its `with` block kills it."""

    def __init__(self, command, log, **options):
        self.log = log
        with open(log, "wb") as stream:
            super().__init__(
                list(map(str, command)),
                stdin=subprocess.DEVNULL,
                stdout=stream,
                stderr=stream,
                process_group=0,
                **options,
            )

    def __exit__(self, *error):
        self.kill_group()

    @property
    def said(self):
        return self.log.read_text(errors="replace")

    def kill_group(self):
        if self.poll() is None:
            os.killpg(self.pid, signal.SIGKILL)
        self.wait()

    def finish(self):
        with self:
            self.wait(PATIENCE)
        return self

    def runs_until(self, condition, interval=0.05):
        """Wait for a condition. False if the program ended first."""
        deadline = time.monotonic() + PATIENCE
        while self.poll() is None:
            if condition():
                return True
            assert time.monotonic() < deadline, self.said
            time.sleep(interval)
        return False
