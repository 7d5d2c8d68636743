"""What can be checked of docker/ without a Docker engine."""

import json
import re
import shlex
import shutil
import subprocess
import sys

import pytest

from tests.cluster.processes import ROOT, environment, missing

DOCKERFILE = (ROOT / "docker/Dockerfile").read_text()


@pytest.fixture(scope="module")
def services():
    """The compose file as Docker's own tool validates and expands it."""
    if not shutil.which("docker-compose"):
        missing("docker-compose on the PATH: see .ci/install-services")
    command = ["docker-compose", "-f", ROOT / "docker/compose.yaml", "--profile", "submit"]
    done = subprocess.run(
        [*command, "config", "--format", "json"],
        env=environment(DATA="/srv/data"),
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)["services"]


def test_all_that_the_image_copies_exists_and_is_let_into_the_build():
    allowed = re.findall(r"^!(.*)", (ROOT / ".dockerignore").read_text(), re.MULTILINE)
    copies = re.findall(r"^COPY (.*) \S+$", DOCKERFILE, re.MULTILINE)
    sources = " ".join(copies).split()
    assert "constraints.txt" in sources
    assert [s for s in sources if not (ROOT / s).exists() or s.split("/")[0] not in allowed] == []


def test_the_command_that_warms_the_image_runs():
    (line,) = re.findall(r"^RUN python (.*)", DOCKERFILE, re.MULTILINE)
    assert subprocess.run([sys.executable, *shlex.split(line)]).returncode == 0


def test_workers_and_driver_share_the_image_the_master_and_the_data(services):
    master, worker, submit = (services[name] for name in ("master", "worker", "submit"))
    assert master["image"] == worker["image"] == submit["image"]
    assert (master["build"]["context"], worker["deploy"]["replicas"]) == (str(ROOT.resolve()), 2)
    assert worker["volumes"] == submit["volumes"]
    assert worker["environment"] == submit["environment"]
    assert "spark://master:7077" in worker["command"]
    assert "--master spark://master:7077" in " ".join(submit["entrypoint"])


def test_no_port_is_open_to_the_network(services):
    ports = [port for service in services.values() for port in service.get("ports", [])]
    assert [(port["host_ip"], port["target"]) for port in ports] == [("127.0.0.1", 8080)]
