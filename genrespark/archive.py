"""The file format of taggers and models: NumPy's `.npz`, with a versioned JSON header."""

import hashlib
import io
import json
import zipfile
import zlib
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from genrespark.errors import GenresparkError

Contents = tuple[dict[str, Any], dict[str, NDArray[Any]]]
"""A header of JSON values, and named arrays."""


def pack(kind: str, version: int, contents: Contents) -> bytes:
    header, arrays = contents
    text = json.dumps({"format": f"genrespark {kind}", "version": version, **header})
    entries: dict[str, Any] = {"header": np.frombuffer(text.encode(), np.uint8), **arrays}
    buffer = io.BytesIO()
    np.savez_compressed(buffer, **entries)
    return buffer.getvalue()


def _read(data: bytes) -> tuple[str | None, int, Contents]:
    try:
        with np.lib.npyio.NpzFile(io.BytesIO(data), allow_pickle=False) as archive:
            arrays = dict(archive)
        header = json.loads(arrays.pop("header").tobytes())
        return (
            header.pop("format").removeprefix("genrespark "),
            header.pop("version"),
            (header, arrays),
        )
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError, NotImplementedError):
        return None, 0, ({}, {})


def kind_of(data: bytes) -> str | None:
    """What `pack` was told these bytes are; None if it did not write them."""
    return _read(data)[0]


def unpack(kind: str, version: int, data: bytes, name: str) -> Contents:
    """Open an archive of this kind, up to this version. `name` is for messages."""
    found, found_version, contents = _read(data)
    if found is None:
        raise GenresparkError(f"{name} is not a genrespark {kind}, or is damaged.")
    if found != kind:
        raise GenresparkError(f"{name} is a {found}, where a {kind} is needed.")
    if found_version > version:
        raise GenresparkError(
            f"{name} has format version {found_version}, and this genrespark reads up to "
            f"{version}. Upgrade genrespark."
        )
    return contents


def digest(contents: Contents) -> str:
    """A fingerprint of what is stored, whichever library compressed it."""
    header, arrays = contents
    hasher = hashlib.sha256(json.dumps(header, sort_keys=True).encode())
    for name in sorted(arrays):
        hasher.update(name.encode() + arrays[name].tobytes())
    return hasher.hexdigest()[:16]


def nest(parts: Mapping[str, Contents]) -> Contents:
    """Several parts' contents as one; `part` takes each out again."""
    arrays = {f"{name}/{key}": a for name, (_, own) in parts.items() for key, a in own.items()}
    return {name: header for name, (header, _) in parts.items()}, arrays


def part(contents: Contents, name: str) -> Contents:
    header, arrays = contents
    prefix = f"{name}/"
    return header[name], {
        k.removeprefix(prefix): a for k, a in arrays.items() if k.startswith(prefix)
    }
