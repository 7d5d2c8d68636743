"""An output folder: whose it is, one run at a time, and changes that survive a kill.

with claim(out, inputs) as folder:
    if folder.has_result and not overwrite: ...
    folder.discard_draft()
    ...  # write the new result below folder.draft, staging files in folder.staging
    folder.replace_with_draft()
"""

import contextlib
import fcntl
import json
import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, TypeVar

import msgspec

from genrespark.corpus import files
from genrespark.corpus.listing import STATE_FOLDER
from genrespark.corpus.writer import writing_to
from genrespark.errors import GenresparkError

FORMAT_VERSION = 1
RUN_FILE = "run.json"

# What a result holds beside the files of its draft. No other file is ever deleted.
_OURS = re.compile(
    rf"run\.json|report\.html|runs/\d+\.json|{STATE_FOLDER}/(?!lock$|journal\.json$|draft/|staging/).*"
    r"|(posteriors|errors|subsets/[^/]+)/part-(empty|\d{5,}-[0-9a-f]{8}-\d+-\d+)\.parquet"
)
_LEFT_BY_SYSTEMS = {"lost+found", ".DS_Store"}

Stored = TypeVar("Stored")


class _Change(msgspec.Struct):
    """Deletions and then moves, as paths from the folder. Both can be done twice."""

    deletions: list[str]
    moves: list[tuple[str, str]]
    format_version: int = FORMAT_VERSION


@dataclass(frozen=True)
class OutputFolder:
    path: str

    @property
    def state(self) -> str:
        return f"{self.path}/{STATE_FOLDER}"

    @property
    def staging(self) -> str:
        """For files that are not yet whole. Emptied before and after each run."""
        return f"{self.state}/staging"

    @property
    def draft(self) -> str:
        """For a new result, while the old one stays in place."""
        return f"{self.state}/draft"

    @property
    def has_result(self) -> bool:
        return files.exists(f"{self.path}/{RUN_FILE}")

    def empty_staging(self) -> None:
        _delete_tree(self.staging)

    def discard_draft(self) -> None:
        _delete_tree(self.draft)

    def replace_with_draft(self) -> None:
        """Delete the old result and move the draft in. The next run finishes this after a kill."""
        new = sorted(files_below(self.draft), key=lambda name: name == RUN_FILE)
        manifest = f"{STATE_FOLDER}/files.json"
        listed = set(load(f"{self.path}/{manifest}", dict[str, Any], {"files": []})["files"])
        old = [name for name in files_below(self.path) if name in listed or _OURS.fullmatch(name)]
        store(f"{self.draft}/{manifest}", {"format_version": FORMAT_VERSION, "files": new})
        self.change(
            deletions=sorted(old, key=lambda name: name != RUN_FILE),
            moves=[(f"{STATE_FOLDER}/draft/{name}", name) for name in [manifest, *new]],
        )

    def change(self, *, deletions: list[str], moves: list[tuple[str, str]]) -> None:
        """Delete and then move files, given as paths from the folder: all of them or none."""
        store(f"{self.state}/journal.json", _Change(deletions, moves), self.staging)
        self.finish_change()

    def finish_change(self) -> None:
        journal = f"{self.state}/journal.json"
        if (change := load(journal, _Change, None)) is None:
            return
        for name in change.deletions:
            files.delete(f"{self.path}/{name}")
        # A move may reuse a deleted name, which a second attempt must not delete again.
        store(journal, _Change([], change.moves), self.staging)
        for source, target in change.moves:
            if files.entry(f"{self.path}/{source}"):
                files.move(f"{self.path}/{source}", f"{self.path}/{target}")
        for folder in {name.rpartition("/")[0] for name in change.deletions} - {"", STATE_FOLDER}:
            files.delete_empty_folders(f"{self.path}/{folder}")
        for folder in ("subsets", f"{STATE_FOLDER}/draft"):
            files.delete_empty_folders(f"{self.path}/{folder}")
        files.delete(journal)


@contextlib.contextmanager
def claim(out: files.Path, inputs: Iterable[files.Path]) -> Iterator[OutputFolder]:
    """Take a new or empty folder, or one that genrespark wrote, for the length of a run.

    It may lie inside an input folder: pass its path as `exclude` when listing.
    """
    folder = OutputFolder(files.normalise(out))
    with writing_to(folder.path):
        is_new = _check(folder, map(files.normalise, inputs))
    with contextlib.ExitStack() as stack:
        with writing_to(folder.path):
            stack.enter_context(_lock(folder, is_new))
            folder.finish_change()
            folder.empty_staging()
        try:
            yield folder
        finally:
            with contextlib.suppress(OSError):
                if not files.entry(f"{folder.state}/journal.json"):
                    folder.empty_staging()


def _check(folder: OutputFolder, inputs: Iterable[str]) -> bool:
    """Refuse a folder that is not ours to write. Returns whether it has yet to be made."""
    found = files.entry(folder.path)
    forgotten = "The last argument is the output folder: did you leave it out?"
    if found and not found.is_folder:
        raise GenresparkError(f"{folder.path} is a file. {forgotten}")
    if not found and re.search(r"[*?]", folder.path.rpartition("/")[2]):
        raise GenresparkError(f"{folder.path} is a pattern. {forgotten}")
    for path in inputs:
        if files.is_within(os.path.realpath(path) if files.is_local(path) else path, folder.path):
            raise GenresparkError(
                f"The input {path} is in the output folder {folder.path}. Write to another folder."
            )
    names = {child.name for child in files.children(folder.path)} - _LEFT_BY_SYSTEMS
    if names and STATE_FOLDER not in names:
        raise GenresparkError(
            f"{folder.path} holds files that genrespark did not write, such as {min(names)}, so it "
            f"is left alone, even with --overwrite. Name a new or empty folder. {forgotten}"
        )
    parent = folder.path
    while (parent := parent.rpartition("/")[0]) and files.is_local(folder.path):
        inside = folder.path[len(parent) + 1 :].partition("/")[0]
        is_dataset = inside in ("posteriors", "subsets", "errors", "selected", "runs", STATE_FOLDER)
        if is_dataset and files.entry(f"{parent}/{STATE_FOLDER}"):
            raise GenresparkError(f"{folder.path} is part of the output {parent}. Write elsewhere.")
    return not found


@contextlib.contextmanager
def _lock(folder: OutputFolder, is_new: bool) -> Iterator[None]:
    """The system frees the lock when its process dies. An object store has no such thing."""
    if not files.is_local(folder.path):
        yield
        return
    os.makedirs(folder.state, exist_ok=True)
    with open(f"{folder.state}/lock", "ab") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise GenresparkError(
                f"Another run is writing to {folder.path} and holds its lock. Wait for it to end."
            ) from None
        try:
            yield
        finally:
            if files_below(folder.state) == ["lock"]:  # a refused run leaves nothing behind
                files.delete(lock.name)
                files.delete_empty_folders(folder.path if is_new else folder.state)


def files_below(folder: str) -> list[str]:
    """Every file below a folder, as a path from it."""
    found = (item for item in files.children(folder, recursive=True) if not item.is_folder)
    return [item.path[len(folder) + 1 :] for item in found]


def _delete_tree(folder: str) -> None:
    # run.json goes first, so that what a kill leaves is not taken for a result.
    for name in sorted(files_below(folder), key=lambda name: name != RUN_FILE):
        files.delete(f"{folder}/{name}")
    files.delete_empty_folders(folder)


def store(path: str, value: Any, staging: str | None = None) -> None:
    """Write a value as JSON, whole or not at all."""
    files.write_bytes(path, msgspec.json.encode(value), staging=staging)


def load(path: str, kind: type[Stored], default: Any = ...) -> Stored:
    """Read stored JSON as `kind`. Refuses a file from a later release."""
    if default is not ... and not files.entry(path):
        return default
    data = files.read_bytes(path)
    try:
        if msgspec.json.decode(data, type=_Versioned).format_version > FORMAT_VERSION:
            raise GenresparkError(f"{path} is from a newer genrespark. Upgrade to use it.")
        return msgspec.json.decode(data, type=kind)
    except msgspec.DecodeError as error:
        raise GenresparkError(
            f"{path} is damaged: {error}. Restore it, or write to a new folder."
        ) from None


class _Versioned(msgspec.Struct):
    format_version: int = FORMAT_VERSION


def write_run_file(path: str, contents: dict[str, Any], staging: str | None = None) -> None:
    """Write JSON for people to read, with the format's version. An equal file is left alone."""
    contents = {"format_version": FORMAT_VERSION, **msgspec.to_builtins(contents)}
    data = json.dumps(contents, indent=2, ensure_ascii=False).encode() + b"\n"
    if not files.entry(path) or files.read_bytes(path) != data:
        files.write_bytes(path, data, staging=staging)
