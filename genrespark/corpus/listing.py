"""Turn the files, folders and globs that a user names into a list of input files."""

import fnmatch
import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from urllib.parse import unquote

import msgspec

from genrespark.corpus import files
from genrespark.corpus.files import Entry
from genrespark.errors import GenresparkError

STATE_FOLDER = "_genrespark"  # marks a folder as a command's output

FORMATS = {
    "parquet": "parquet",
    "parq": "parquet",
    "pq": "parquet",
    "jsonl": "jsonl",
    "ndjson": "jsonl",
    "json": "jsonl",
    "wet": "wet",
    "csv": "csv",
    "tsv": "tsv",
    "txt": "txt",
    "conllu": "conllu",
}
COMPRESSIONS = {"gz": "gzip", "gzip": "gzip", "zst": "zstd", "zstd": "zstd", "bz2": "bz2"}

_ABOUT_THE_DATA = re.compile(
    r"(readme|licen[cs]e|copying)\.txt|(dataset_infos?|dataset_dict|state)\.json", re.IGNORECASE
)
_CLOSED = {
    STATE_FOLDER: "an output of genrespark; name a folder of documents inside it",
    "_delta_log": "a Delta table, which keeps old versions; score it with model.transform",
    ".hoodie": "a Hudi table, which keeps old versions; score it with model.transform",
}
_GLOB = re.compile(r"[*?[]")
_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,17}")
_HIVE_NULL = "__HIVE_DEFAULT_PARTITION__"


class InputFile(msgspec.Struct, frozen=True, omit_defaults=True):
    """A file as it was when listed. `fields` are the columns that its folders' names give."""

    path: str
    size: int
    modified: int
    format: str
    compression: str | None = None
    fields: dict[str, str | int | None] = {}
    target: str | None = None  # where the path is a link

    @property
    def key(self) -> str:
        """The same for every name of one file."""
        return self.target or self.path

    def is_unchanged(self, now: "InputFile | Entry | None") -> bool:
        return now is not None and (now.size, now.modified) == (self.size, self.modified)


@dataclass
class Listing:
    files: list[InputFile] = field(default_factory=list)
    skipped: dict[str, str] = field(default_factory=dict)  # path: why
    missing: list[str] = field(default_factory=list)  # arguments that match nothing


def list_inputs(
    paths: Iterable[files.Path], *, exclude: str | None = None, label_column: str | None = None
) -> Listing:
    """Every readable file once, in order of path.

    Nothing in the folder `exclude` is listed. With `label_column`, a .txt file takes that
    column from the name of its folder.
    """
    listing, seen = Listing(), dict[str, str]()
    for path in map(files.normalise, paths):
        try:
            root, matches = _expand(path)
            walk = _Walk(listing.skipped, exclude)
            found = [
                item for match in matches for item in walk.files(match, named=match.path == path)
            ]
        except OSError as error:
            where = error.filename or path
            raise GenresparkError(f"Cannot list {where}: {files.explain(error)}.") from None
        if not matches:
            listing.missing.append(path)
        labels = _labels(root, found) if label_column else {}
        for item in found:
            if item.real in seen:
                if seen[item.real] != item.path:
                    listing.skipped[item.path] = f"the same file as {seen[item.real]}"
                continue
            seen[item.real] = item.path
            fields = _partition_values(root, item.path)
            if label_column and item.path in labels:
                fields.setdefault(label_column, labels[item.path])
            kind, compression = format_of(item.name)
            target = None if item.real == item.path else item.real
            listing.files.append(
                InputFile(item.path, item.size, item.modified, kind, compression, fields, target)
            )
    for path in seen.values():
        listing.skipped.pop(path, None)
    listing.files.sort(key=lambda file: file.path)
    _read_whole_numbers(listing.files)
    return listing


def format_of(name: str) -> tuple[str, str | None]:
    """The format ("" if unknown) and compression that a file's name tells."""
    endings = name.lower().split(".")[1:]
    compression = COMPRESSIONS[endings.pop()] if endings and endings[-1] in COMPRESSIONS else None
    return FORMATS.get(endings[-1], "") if endings else "", compression


def _expand(path: str) -> tuple[str, list[Entry]]:
    """The folder that an argument is relative to, and what it names."""
    if found := files.entry(path):
        return (path if found.is_folder else path.rpartition("/")[0]), [found]
    wildcard = _GLOB.search(path)
    if not wildcard:
        return path, []
    root = path[: wildcard.start()].rpartition("/")[0]
    return root, list(_glob(root or "/", path[len(root) + 1 :].split("/")))


def _glob(folder: str, patterns: list[str]) -> Iterator[Entry]:
    pattern, *rest = patterns
    children = files.children(folder)
    if pattern == "**" and rest:
        if not _why_closed(children):
            yield from _glob(folder, rest)
            for child in children:
                is_open = child.is_folder and not _why_stray(child, named=False)
                if is_open and not os.path.islink(child.path):
                    yield from _glob(child.path, patterns)
        return
    for child in children:
        if child.name == pattern or fnmatch.fnmatchcase(child.name, pattern):
            if not rest:
                yield child
            elif child.is_folder and (child.name == pattern or not _why_stray(child, named=False)):
                yield from _glob(child.path, rest)


@dataclass
class _Walk:
    skipped: dict[str, str]
    exclude: str | None
    visited: set[str] = field(default_factory=set)

    def files(self, item: Entry, *, named: bool) -> Iterator[Entry]:
        if self.exclude and files.is_within(item.real, self.exclude):
            return
        why, children = _why_stray(item, named=named), []
        if not why and item.is_folder and item.real not in self.visited:
            self.visited.add(item.real)
            why = _why_closed(children := files.children(item.path))
        if why:
            self.skipped[_printable(item.path)] = why
        elif not item.is_folder:
            yield item
        else:
            # Real files first, so that a link beside its target is the one passed over.
            for child in sorted(children, key=lambda child: child.real != child.path):
                yield from self.files(child, named=False)


def _why_stray(item: Entry, *, named: bool) -> str | None:
    name = item.name
    if _printable(item.path) != item.path:
        return "its name is not UTF-8"
    if not named and name.startswith((".", "_", "~$")) and not (item.is_folder and "=" in name):
        return "hidden"
    if item.is_folder:
        return None
    if not format_of(name)[0]:
        return "not a known format"
    is_about = not named and _ABOUT_THE_DATA.fullmatch(name)
    return "about the data, not part of it" if is_about else None


def _why_closed(children: list[Entry]) -> str | None:
    """Why a folder with these contents would give documents twice if all its files were read."""
    return next((_CLOSED[c.name] for c in children if c.is_folder and c.name in _CLOSED), None)


def _printable(path: str) -> str:
    return os.fsencode(path).decode(errors="replace")


def _folders_below(root: str, path: str) -> list[str]:
    return path[len(root) :].strip("/").split("/")[:-1]


def _partition_values(root: str, path: str) -> dict[str, str | int | None]:
    while "=" in root.rpartition("/")[2]:  # one partition may be named by itself
        root = root.rpartition("/")[0]
    pairs = (name.split("=", 1) for name in _folders_below(root, path) if "=" in name[1:])
    return {unquote(key): None if value == _HIVE_NULL else unquote(value) for key, value in pairs}


def _labels(root: str, found: list[Entry]) -> dict[str, str]:
    """A .txt file's first folder below the root, or the root's name if it has no such folders."""
    below = {e.path: _folders_below(root, e.path) for e in found if format_of(e.name)[0] == "txt"}
    if any(below.values()):
        return {path: names[0] for path, names in below.items() if names}
    return dict.fromkeys(below, root.rpartition("/")[2])


def _read_whole_numbers(inputs: list[InputFile]) -> None:
    """Make a partition column an integer where no value would change, as 007 would."""
    textual = {
        key
        for file in inputs
        for key, value in file.fields.items()
        if isinstance(value, str) and not _INTEGER.fullmatch(value)
    }
    for file in inputs:
        for key, value in file.fields.items():
            if key not in textual and value is not None:
                file.fields[key] = int(value)
