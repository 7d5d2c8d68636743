"""Guard the place where a model or a tagger is about to be written."""

import os

from genrespark import archive
from genrespark.corpus import files
from genrespark.corpus.listing import format_of
from genrespark.errors import GenresparkError

_LARGEST = 1 << 30


def check_replaceable(path: files.Path, kind: str) -> None:
    """Stop unless the path is free or holds an earlier `kind`: it may be a forgotten argument."""
    name, found = os.fspath(path), files.entry(files.normalise(path))
    advice = f"Give a new file name for the {kind} as the last argument."
    if format_of(name.rpartition("/")[2])[0]:
        raise GenresparkError(f"{name} is named like an input, so it is not written. {advice}")
    if found is None or (found.size == 0 and not found.is_folder):
        return
    if found.is_folder or found.size > _LARGEST or archive.kind_of(files.read_bytes(path)) != kind:
        raise GenresparkError(f"{name} exists and is not a {kind}, so it is left alone. {advice}")
