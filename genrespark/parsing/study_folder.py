"""What a study keeps in its output folder, and how a later run takes it up."""

import hashlib
from collections.abc import Iterable, Sequence
from typing import Any
from urllib.parse import quote

import msgspec

from genrespark.corpus import files
from genrespark.corpus.folder import (
    FORMAT_VERSION,
    RUN_FILE,
    OutputFolder,
    files_below,
    load,
    store,
    write_run_file,
)
from genrespark.corpus.listing import STATE_FOLDER
from genrespark.errors import GenresparkError
from genrespark.parsing.settings import Design, ParserSettings, Settings
from genrespark.parsing.splits import Split
from genrespark.parsing.training import Outcome, Training
from genrespark.parsing.training_sets import Condition
from genrespark.text.conllu import Document
from genrespark.text.tagger import Tagger

TAGGER = "study.tagger"
_STATE = f"{STATE_FOLDER}/study.json"
_OUTCOMES = f"{STATE_FOLDER}/trainings"


class State(msgspec.Struct):
    """Every choice made so far. A later run repeats none, so it cannot choose differently."""

    treebanks: str
    design: Design
    splits: dict[str, Split]
    has_tagger: bool = False
    rankings: dict[str, list[int]] = {}
    """By the name of the training set's file."""
    written: set[str] = set()
    """The files that `--overwrite` may delete."""
    format_version: int = FORMAT_VERSION


def digest(*parts: bytes) -> str:
    hashed = b"".join(hashlib.sha256(part).digest() for part in parts)
    return hashlib.sha256(hashed).hexdigest()[:20]


def fingerprint(documents: Sequence[Document]) -> str:
    return digest(*(f"{each.genre}\n{each.to_conllu()}".encode() for each in documents))


def held_out_file(genre: str, part: str) -> str:
    return f"{part}/{_file_name(genre)}.conllu"


def training_file(condition: Condition) -> str:
    genre = "" if condition.genre is None else f"{_file_name(condition.genre)}/"
    run = "" if condition.run is None else f"-run{condition.run}"
    return f"train/{condition.method}/{genre}{condition.budget}{run}.conllu"


def _file_name(genre: str) -> str:
    """Safe in a path, and different for two genres even on a disk that ignores case."""
    name = quote(genre, safe="").replace(".", "%2E")
    is_plain = len(name) <= 80 and genre == genre.lower()
    return name if is_plain else f"{name[:80]}.{digest(genre.encode())[:6]}"


class StudyFolder:
    def __init__(self, folder: OutputFolder) -> None:
        self._folder, self.path = folder, folder.path
        self._previous = load(f"{self.path}/{_STATE}", State, None)
        if self._previous is None and folder.has_result:
            raise GenresparkError(
                f"{self.path} holds the output of another command. Name a new or empty folder."
            )

    def resumable(self, treebanks: str, design: Design) -> State | None:
        """The state that an earlier run of this study left."""
        if (state := self._previous) is None:
            return None
        changed = [
            "--" + name.replace("_", "-")
            for name, value in vars(design).items()
            if value != getattr(state.design, name)
        ]
        if changed or state.treebanks != treebanks:
            raise GenresparkError(
                f"{self.path} holds a study with different {' and '.join(changed) or 'treebanks'}. "
                "Name another folder, or replace that study with --overwrite."
            )
        return state

    def begin(self, state: State, settings: Settings) -> None:
        """Go on from `state`. If that is not what the folder held, its study is deleted."""
        if self._previous is not None and state is not self._previous:
            outcomes = [f"{_OUTCOMES}/{name}" for name in files_below(f"{self.path}/{_OUTCOMES}")]
            deletions = [RUN_FILE, *sorted(self._previous.written), *outcomes, _STATE]
            self._folder.change(deletions=deletions, moves=[])
            for top in {name.partition("/")[0] for name in deletions} - {STATE_FOLDER}:
                files.delete_empty_folders(f"{self.path}/{top}")
        self.state = state
        self.save()
        self.record(settings, complete=False)

    def save(self, about_to_write: Iterable[str] = ()) -> None:
        self.state.written.update(about_to_write)
        store(f"{self.path}/{_STATE}", self.state, self._folder.staging)

    def record(self, settings: Settings, *, complete: bool, **counts: Any) -> None:
        contents = {"command": "parse-study", "complete": complete, "settings": settings, **counts}
        write_run_file(f"{self.path}/{RUN_FILE}", contents, self._folder.staging)

    def read(self, name: str) -> bytes:
        return files.read_bytes(f"{self.path}/{name}")

    def tagger(self) -> Tagger:
        return Tagger.from_bytes(self.read(TAGGER), f"{self.path}/{TAGGER}")

    def has(self, name: str) -> bool:
        return files.exists(f"{self.path}/{name}")

    def write(self, name: str, data: bytes) -> None:
        """Write a file, unless it is there with these contents."""
        if name not in self.state.written:
            self.save([name])
        if not self.has(name) or self.read(name) != data:
            files.write_bytes(f"{self.path}/{name}", data, staging=self._folder.staging)

    def training(
        self, train: str, tests: Sequence[str], parser: ParserSettings, contents: str
    ) -> Training:
        """A training, named by all that its result depends on. `contents` digests its files."""
        key = digest(contents.encode(), parser.options.encode(), *map(str.encode, tests))
        places = f"parses/{key}", f"{_OUTCOMES}/{key}.json"
        staging = self._folder.staging
        return Training(self.path, staging, TAGGER, train, tuple(tests), parser, *places)

    def outcome(self, training: Training) -> Outcome:
        return load(f"{self.path}/{training.outcome}", Outcome)
