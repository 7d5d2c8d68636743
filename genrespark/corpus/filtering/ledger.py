"""An output folder's memory: its settings, its model, plans of tasks and their receipts.

A plan is stored before its tasks start, and a task's receipt after its files are in place. So a
task without a receipt is all that a kill can leave, and doing it again is always safe.
"""

import datetime
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import TypeVar

import msgspec

from genrespark.corpus import files
from genrespark.corpus.filtering.examples import Examples
from genrespark.corpus.filtering.settings import Settings
from genrespark.corpus.filtering.summary import Summary
from genrespark.corpus.folder import FORMAT_VERSION, OutputFolder, load, store
from genrespark.corpus.listing import InputFile
from genrespark.corpus.pieces import Piece
from genrespark.corpus.records import DamagedFile, Part

Stored = TypeVar("Stored")


class Task(msgspec.Struct, frozen=True, omit_defaults=True):
    """A piece, and the name that its files take. A sample scores only `share` of its documents."""

    name: str
    piece: Piece
    share: float = 1.0
    scale: float = 1.0  # how many documents of the corpus each one stands for

    @property
    def plan(self) -> str:
        return self.name.rpartition("-")[0]

    @property
    def run(self) -> int:
        return int(self.name.partition("-")[0])


class Plan(msgspec.Struct):
    name: str
    run: int
    started: str
    tasks: list[Task]
    replaced: list[str]  # the files of --redo
    format_version: int = FORMAT_VERSION


class Read(msgspec.Struct, omit_defaults=True):
    """What came of one part of a piece."""

    part: Part
    documents: int = 0
    errors: int = 0
    damage: DamagedFile | None = None


class Receipt(msgspec.Struct):
    name: str
    run: int
    finished: str
    reads: list[Read]
    outputs: dict[str, list[str]] = {}  # each dataset's files, as paths from the output folder
    summary: Summary = msgspec.field(default_factory=Summary)
    scale: float = 1.0
    with_extras: int = 0  # kept documents with something in the extra column
    replaced_ids: int = 0
    format_version: int = FORMAT_VERSION


@dataclass
class Ledger:
    folder: OutputFolder
    settings: Settings
    plans: list[Plan] = field(default_factory=list)  # of the run that has yet to finish
    receipts: dict[str, Receipt] = field(default_factory=dict)

    @classmethod
    def open(cls, folder: OutputFolder) -> "Ledger | None":
        """The ledger of a folder, or None if `filter` has not written there."""
        if (settings := load(f"{folder.state}/settings.json", Settings, None)) is None:
            return None
        ledger = cls(folder, settings, load_all(f"{folder.state}/plans", Plan))
        ledger.read_receipts()
        return ledger

    def create(self, model: bytes) -> None:
        files.write_bytes(self.model_path, model, staging=self.folder.staging)
        self.store("settings", self.settings)

    def store(self, name: str, value: object) -> None:
        store(self.path_of(name), value, self.folder.staging)

    def path_of(self, name: str) -> str:
        return f"{self.folder.state}/{name}.json"

    @property
    def model_path(self) -> str:
        return f"{self.folder.state}/model"

    def record_path(self, run: int) -> str:
        return f"{self.folder.path}/runs/{run:05}.json"

    def read_receipts(self) -> None:
        known = {f"{name}.json" for name in self.receipts}
        new = load_all(f"{self.folder.state}/receipts", Receipt, known)
        self.receipts |= {receipt.name: receipt for receipt in new}

    def write_receipt(self, receipt: Receipt) -> None:
        self.store(f"receipts/{receipt.name}", receipt)
        self.receipts[receipt.name] = receipt

    def examples(self) -> Examples:
        """Those of every finished run."""
        return load(self.path_of("examples"), Examples, Examples())

    @property
    def last_run(self) -> int:
        """The number of the latest run, finished or not. 0 before the first."""
        return max([0, *(p.run for p in self.plans), *(r.run for r in self.receipts.values())])

    @property
    def pending(self) -> list[Task]:
        return [
            task for plan in self.plans for task in plan.tasks if task.name not in self.receipts
        ]

    def reads(self) -> Iterator[Read]:
        """Every part that was read, oldest first."""
        for receipt in sorted(self.receipts.values(), key=lambda r: (r.run, r.finished, r.name)):
            yield from receipt.reads

    def files_with_rows(self) -> dict[str, InputFile]:
        """By path, the files with a document or a bad record in the output."""
        return {r.part.file.path: r.part.file for r in self.reads() if r.documents or r.errors}

    def files_without_rows(self) -> dict[str, Read]:
        """By path, the latest attempt at each damaged or empty file."""
        with_rows = self.files_with_rows()
        return {r.part.file.path: r for r in self.reads() if r.part.file.path not in with_rows}


def load_all(folder: str, kind: type[Stored], but: set[str] | None = None) -> list[Stored]:
    paths = [
        item.path
        for item in files.children(folder)
        if item.name.endswith(".json") and item.name not in (but or ())
    ]
    with ThreadPoolExecutor(1 if files.is_local(folder) else 16) as pool:
        return list(pool.map(lambda path: load(path, kind), paths))


def now() -> str:
    return datetime.datetime.now(datetime.UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ")
