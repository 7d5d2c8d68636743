"""Files on a local disk or in S3. Every path that a command takes goes through here."""

import contextlib
import functools
import os
import re
import stat
import uuid
from typing import Any, NamedTuple
from urllib.parse import unquote

import pyarrow as pa

from genrespark.errors import GenresparkError

Path = str | os.PathLike[str]

_URL = re.compile(r"([A-Za-z][A-Za-z0-9+.-]*)://(.*)", re.DOTALL)
_S3 = "s3://"

MUST_BE_SHARED = (
    "On a cluster, keep the input and the output on S3, or on a disk that every machine mounts at "
    "the same path."
)


class Entry(NamedTuple):
    """A file or folder. `real` is its path with links followed; `modified` is in nanoseconds."""

    path: str
    real: str
    is_folder: bool
    size: int
    modified: int

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]


def normalise(path: Path) -> str:
    """One spelling for a path: absolute, with linked folders followed and `s3a://` as `s3://`."""
    path = os.fspath(path)
    if not path:
        raise GenresparkError("A path is empty. Is a shell variable not set?")
    if url := _URL.fullmatch(path):
        scheme, rest = url[1].lower(), url[2]
        if scheme in ("s3", "s3a"):
            return _normalise_s3(rest)
        if scheme != "file":
            raise GenresparkError(
                f"{scheme}:// is not supported. Use a local, s3:// or s3a:// path."
            )
        path = unquote(rest)
    path = os.path.expanduser(path)
    if os.path.isdir(path):
        return os.path.realpath(path)
    # A link to a file keeps its own name, which tells the format when its target's may not.
    folder, name = os.path.split(path.rstrip("/"))
    return os.path.join(os.path.realpath(folder), name)


def _normalise_s3(rest: str) -> str:
    bucket = rest.partition("/")[0]
    if not bucket or ":" in bucket or "@" in bucket:
        raise GenresparkError(
            "Write an S3 path as s3://bucket/key. Give keys in AWS_ACCESS_KEY_ID and "
            "AWS_SECRET_ACCESS_KEY, and a server's address in AWS_ENDPOINT_URL."
        )
    return _S3 + "/".join(name for name in rest.split("/") if name)


def is_local(path: str) -> bool:
    """Whether a normalised path is on a disk."""
    return not path.startswith(_S3)


def is_within(path: str, folder: str) -> bool:
    """Whether a normalised path is `folder` or lies below it."""
    return path == folder or path.startswith(folder.rstrip("/") + "/")


def exists(path: Path) -> bool:
    return entry(normalise(path)) is not None


def read_bytes(path: Path) -> bytes:
    """The whole of a file, or an error that says why not."""
    try:
        with open_input(normalise(path)) as stream:
            return stream.read()
    except OSError as error:
        raise GenresparkError(f"Cannot read {os.fspath(path)}: {explain(error)}.") from None


def write_bytes(path: Path, data: bytes, *, staging: str | None = None) -> None:
    """Write a file whole or not at all, making its folder. `staging` is a folder for the draft."""
    path = normalise(path)
    folder, _, name = path.rpartition("/")
    draft = f"{staging or folder}/.{name[:100]}.{uuid.uuid4().hex}.tmp" if is_local(path) else path
    try:
        with open_output(draft) as stream:
            stream.write(data)
        if draft != path:
            move(draft, path)
    except OSError as error:
        if draft != path:
            with contextlib.suppress(OSError):
                delete(draft)
        raise GenresparkError(f"Cannot write {path}: {explain(error)}.") from None


def explain(error: BaseException) -> str:
    """The cause of a failure as part of a sentence."""
    number = getattr(error, "errno", None)
    return os.strerror(number).lower() if number else " ".join(str(error).split()).rstrip(".")[:400]


# The functions below take normalised paths, and raise OSError.


def entry(path: str) -> Entry | None:
    """What is at a path, if anything."""
    if is_local(path):
        return _local_entry(path, os.path.realpath(path))
    filesystem, key = _bucket(path)
    return _s3_entry(filesystem.get_file_info(key))


def children(folder: str, *, recursive: bool = False) -> list[Entry]:
    """What a folder holds, by name; nothing if it is absent. Recursion does not follow links."""
    found: list[Entry | None] = []
    if is_local(folder):
        real_folder = os.path.realpath(folder)
        with contextlib.suppress(FileNotFoundError, NotADirectoryError), os.scandir(folder) as scan:
            for item in scan:
                real = os.path.join(real_folder, item.name)
                # A broken link is listed, so that reading it fails by name.
                found.append(
                    _local_entry(item.path, os.path.realpath(real) if item.is_symlink() else real)
                    or (Entry(item.path, real, False, 0, 0) if item.is_symlink() else None)
                )
                if recursive and item.is_dir(follow_symlinks=False):
                    found += children(item.path, recursive=True)
    else:
        from pyarrow.fs import FileSelector

        filesystem, key = _bucket(folder)
        selector = FileSelector(key, allow_not_found=True, recursive=recursive)
        found += map(_s3_entry, filesystem.get_file_info(selector))
    return sorted(filter(None, found))


def open_input(path: str) -> pa.NativeFile:
    """A file to read and seek in."""
    if is_local(path):
        if os.path.isdir(path):
            raise OSError("it is a folder")
        return pa.OSFile(path)
    filesystem, key = _bucket(path)
    return filesystem.open_input_file(key)


def open_output(path: str) -> pa.NativeFile:
    """A new file to write, in a folder made if need be."""
    if is_local(path):
        os.makedirs(os.path.dirname(path), exist_ok=True)
        return pa.OSFile(path, "wb")
    filesystem, key = _bucket(path)
    return filesystem.open_output_stream(key, compression=None)


def move(source: str, target: str) -> None:
    """Put a finished file at `target` in one step, replacing what is there."""
    if is_local(source):
        # Without this a power cut could keep the new name and lose the contents.
        with open(source, "rb") as stream:
            os.fsync(stream.fileno())
        os.makedirs(os.path.dirname(target), exist_ok=True)
        os.replace(source, target)
    else:
        filesystem, key = _bucket(source)
        filesystem.move(key, target.removeprefix(_S3))


def delete(path: str) -> None:
    """Delete a file if it is there."""
    with contextlib.suppress(FileNotFoundError):
        if is_local(path):
            os.remove(path)
        else:
            filesystem, key = _bucket(path)
            filesystem.delete_file(key)


def delete_empty_folders(folder: str) -> None:
    """Delete the folders at and below `folder` that hold no file."""
    if is_local(folder):
        for path, _, _ in os.walk(folder, topdown=False):
            with contextlib.suppress(OSError):
                os.rmdir(path)
    elif (found := entry(folder)) and found.is_folder:
        for child in children(folder):
            if child.is_folder:
                delete_empty_folders(child.path)
        if not children(folder):
            filesystem, key = _bucket(folder)
            filesystem.delete_dir(key)


def _local_entry(path: str, real: str) -> Entry | None:
    try:
        status = os.stat(path)
    except (FileNotFoundError, NotADirectoryError):
        return None
    return Entry(path, real, stat.S_ISDIR(status.st_mode), status.st_size, status.st_mtime_ns)


def _s3_entry(info: Any) -> Entry | None:
    if info.type.name == "NotFound":
        return None
    path = _S3 + info.path.rstrip("/")
    # A listing may give milliseconds where a look at the same object gives seconds.
    modified = (info.mtime_ns or 0) // 10**9 * 10**9
    return Entry(path, path, not info.is_file, info.size or 0, modified)


def _bucket(path: str) -> tuple[Any, str]:
    key, setting = path.removeprefix(_S3), os.environ.get
    endpoint = setting("AWS_ENDPOINT_URL_S3") or setting("AWS_ENDPOINT_URL")
    region = setting("AWS_REGION") or setting("AWS_DEFAULT_REGION")
    return _connect(key.partition("/")[0], endpoint, region), key


@functools.cache
def _connect(bucket: str, endpoint: str | None, region: str | None) -> Any:
    from pyarrow.fs import AwsStandardS3RetryStrategy, S3FileSystem, resolve_s3_region

    region = region or ("us-east-1" if endpoint else resolve_s3_region(bucket))
    # By default a request is given up after three silent seconds, which a busy store can take.
    return S3FileSystem(
        endpoint_override=endpoint or None,
        region=region,
        connect_timeout=10,
        request_timeout=60,
        retry_strategy=AwsStandardS3RetryStrategy(max_attempts=5),
    )
