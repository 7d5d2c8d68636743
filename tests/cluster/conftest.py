import os
import subprocess

import pytest

from tests.cluster.object_store import object_store
from tests.cluster.standalone import standalone_cluster


@pytest.fixture(scope="session")
def server():
    with object_store() as store:
        yield store


@pytest.fixture
def store(server, monkeypatch):
    """The S3 server, with this process's AWS variables set for it and for nothing else."""
    for name in [name for name in os.environ if name.startswith("AWS_")]:
        monkeypatch.delenv(name)
    for name, value in server.variables.items():
        monkeypatch.setenv(name, value)
    return server


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with standalone_cluster(tmp_path_factory.mktemp("cluster")) as running:
        yield running


class Disk:
    def __init__(self, path):
        self.path = path

    def resize(self, kilobytes):
        subprocess.run(["mount", "-o", f"remount,size={kilobytes}k", self.path], check=True)


@pytest.fixture
def disk(tmp_path):
    """A file system of its own, which can really fill."""
    (path := tmp_path / "disk").mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "tmpfs", path], capture_output=True).returncode:
        pytest.skip("needs the right to mount a tmpfs")
    yield Disk(path)
    subprocess.run(["umount", "--lazy", path], check=True)
