"""An S3 server on loopback: SeaweedFS, which checks signatures against keys made for this run."""

import contextlib
import json
import secrets
import shutil
import tempfile
from pathlib import Path

import psutil
from pyarrow import fs

from tests.cluster.processes import Program, environment, free_ports, missing

BUCKET = "corpus"


class ObjectStore:
    def __init__(self, port):
        self.key, self.secret = secrets.token_hex(8), secrets.token_hex(16)
        self.variables = {
            "AWS_ACCESS_KEY_ID": self.key,
            "AWS_SECRET_ACCESS_KEY": self.secret,
            "AWS_REGION": "us-east-1",
            "AWS_ENDPOINT_URL": f"http://127.0.0.1:{port}",
            "AWS_EC2_METADATA_DISABLED": "true",
        }
        self.client = fs.S3FileSystem(
            access_key=self.key,
            secret_key=self.secret,
            region="us-east-1",
            endpoint_override=self.variables["AWS_ENDPOINT_URL"],
            allow_bucket_creation=True,
            request_timeout=60,
            retry_strategy=fs.AwsStandardS3RetryStrategy(max_attempts=1),
        )

    def new_folder(self):
        return f"s3://{BUCKET}/{secrets.token_hex(4)}"

    def is_ready(self):
        try:
            self.client.create_dir(BUCKET)
            self.write(f"s3://{BUCKET}/ready", b"yes")
        except OSError:
            return False
        return True

    def write(self, url, data):
        with self.client.open_output_stream(_key(url), compression=None) as stream:
            stream.write(data)

    def upload(self, path, url):
        """Copy a file, or all the files below a folder."""
        for file in filter(Path.is_file, [path, *path.rglob("*")]):
            self.write(url + str(file).removeprefix(str(path)), file.read_bytes())
        return url

    def names(self, url):
        """The objects below a folder, as paths from it."""
        selector = fs.FileSelector(_key(url), recursive=True, allow_not_found=True)
        found = self.client.get_file_info(selector)
        return {info.path.removeprefix(_key(url) + "/") for info in found if info.is_file}

    def download(self, url, folder):
        """Copy what a reader would see, so all but the state, into an emptied folder."""
        shutil.rmtree(folder, ignore_errors=True)
        for name in self.names(url):
            if not name.startswith("_genrespark/"):
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                with self.client.open_input_file(f"{_key(url)}/{name}") as stream:
                    (folder / name).write_bytes(stream.read())
        return folder


def _key(url):
    return url.partition("://")[2]


@contextlib.contextmanager
def object_store():
    if not shutil.which("weed"):
        missing("SeaweedFS's weed on the PATH: see .ci/install-services")
    parts = ("s3", "master", "volume", "filer")
    options = [f"-{part}.port{kind}" for part in parts for kind in ("", ".grpc")]
    ports = dict(zip(options, free_ports(len(options)), strict=True))
    store = ObjectStore(ports["-s3.port"])
    keys = {"accessKey": store.key, "secretKey": store.secret}
    user = {"name": "tests", "credentials": [keys], "actions": ["Admin", "Read", "Write", "List"]}
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "s3.json").write_text(json.dumps({"identities": [user]}))
        command = [
            *("weed", "server", "-s3", "-s3.config=s3.json", f"-dir={folder}"),
            *("-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-master.telemetry=false"),
            *("-s3.port.iceberg=0", "-master.peers=none"),
            *("-master.volumeSizeLimitMB=1024", "-volume.max=32", "-volume.minFreeSpace=0"),
            *(f"-{part}.localSocket={folder}/{part}.sock" for part in ("s3", "filer")),
            *(f"{option}={port}" for option, port in ports.items()),
        ]
        with Program(command, Path(folder, "log"), cwd=folder, env=environment()) as server:
            assert server.runs_until(store.is_ready, 0.2), server.said
            sockets = psutil.Process(server.pid).net_connections()
            assert {end.ip for s in sockets for end in (s.laddr, s.raddr) if end} == {"127.0.0.1"}
            yield store
