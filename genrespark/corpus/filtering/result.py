"""What an output folder holds, summed from its receipts: the matter of run.json and the report."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

import msgspec

from genrespark import __version__
from genrespark.corpus import files
from genrespark.corpus.filtering.examples import Examples
from genrespark.corpus.filtering.ledger import Ledger, Receipt
from genrespark.corpus.filtering.settings import Settings
from genrespark.corpus.filtering.summary import Summary, Tally, total_of
from genrespark.corpus.folder import FORMAT_VERSION, OutputFolder, load
from genrespark.corpus.records import DamagedFile
from genrespark.errors import GenresparkError

MOST_LISTED = 1000


class Notes(msgspec.Struct):
    """The files that the latest run passed over."""

    changed: dict[str, tuple[int, int]] = {}  # path: its size and time when last seen
    skipped: dict[str, str] = {}  # path: why; at most MOST_LISTED
    skipped_count: int = 0
    format_version: int = FORMAT_VERSION


@dataclass(frozen=True)
class Run:
    number: int
    finished: str  # ISO 8601, UTC
    summary: Summary


@dataclass(frozen=True)
class Result:
    path: str
    settings: Settings
    complete: bool
    summary: Summary
    estimate: Summary | None  # of the whole corpus, where this is a sample
    runs: list[Run]  # oldest first
    files_read: int
    damaged: list[DamagedFile]  # and not repaired since
    errors_by_file: dict[str, int]
    notes: Notes
    examples: Examples
    model_path: str

    def run_file(self) -> dict[str, Any]:
        choices = self.settings.choices
        contents = {
            "command": "filter",
            "version": __version__,
            "complete": self.complete,
            "model_fingerprint": choices.fingerprint,
            "settings": {
                name: getattr(choices, name)
                for name in ("keep", "engine", "text_column", "id_column", "sample")
            },
            **tallies_of(self.summary, self.settings),
            "subset_columns": self.settings.layout.names,
            "latest_run": f"runs/{self.runs[-1].number:05}.json" if self.complete else None,
            "files": {
                "read": self.files_read,
                "damaged": {item.file: item.cause for item in self.damaged},
                "with_errors": self.errors_by_file,
                "changed": list(self.notes.changed),
                "skipped": self.notes.skipped,
            },
        }
        if self.estimate:
            contents["estimate"] = tallies_of(self.estimate, self.settings)
        return contents


def read_result(out: files.Path) -> Result:
    """The result in an output folder of `filter`. Needs neither Spark nor the input."""
    folder = OutputFolder(files.normalise(out))
    if (ledger := Ledger.open(folder)) is None:
        raise GenresparkError(f"{folder.path} is not an output of `genrespark filter`.")
    return result_of(ledger)


def result_of(ledger: Ledger) -> Result:
    by_run: dict[int, list[Receipt]] = {}
    estimate = Summary()
    for _, receipt in sorted(ledger.receipts.items()):
        by_run.setdefault(receipt.run, []).append(receipt)
        if ledger.settings.choices.sample:
            estimate.add(receipt.summary, receipt.scale)
    runs = [
        Run(number, max(r.finished for r in receipts), total_of(r.summary for r in receipts))
        for number, receipts in sorted(by_run.items())
    ]
    errors = Counter[str]()
    for read in ledger.reads():
        errors[read.part.file.path] += read.errors
    return Result(
        path=ledger.folder.path,
        settings=ledger.settings,
        complete=bool(runs) and not ledger.plans,
        summary=total_of(run.summary for run in runs),
        estimate=estimate if ledger.settings.choices.sample else None,
        runs=runs,
        files_read=len(ledger.files_with_rows()),
        damaged=[read.damage for read in ledger.files_without_rows().values() if read.damage],
        errors_by_file=dict(+errors),
        notes=load(ledger.path_of("notes"), Notes, Notes()),
        examples=ledger.examples(),
        model_path=ledger.model_path,
    )


def tallies_of(summary: Summary, settings: Settings) -> dict[str, Any]:
    return {
        "counts": summary.counts,
        "subsets": {
            genre: {"folder": folder, **msgspec.structs.asdict(summary.kept.get(genre, Tally()))}
            for genre, folder in settings.subsets.items()
        },
        "genres": summary.genres,
        "unscored_by_reason": dict(sorted(summary.unscored.items())),
    }
