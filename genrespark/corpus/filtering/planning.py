"""Decide which files a run reads, and in which tasks."""

import math
import secrets
from collections.abc import Sequence
from dataclasses import dataclass, field

import msgspec

from genrespark.corpus import files
from genrespark.corpus.filtering.ledger import Ledger, Plan, Task, now
from genrespark.corpus.listing import InputFile
from genrespark.corpus.pieces import Piece, plan_pieces
from genrespark.corpus.records import DamagedFile, Part

_SAMPLED_PIECES = 64


@dataclass
class Sorted:
    """Tonight's input files, by what the output already has of them."""

    new: list[InputFile] = field(default_factory=list)
    changed: list[InputFile] = field(default_factory=list)
    damaged: list[DamagedFile] = field(default_factory=list)  # as they were when they failed
    moved: dict[str, str] = field(default_factory=dict)  # new path: old path


def sort_files(inputs: Sequence[InputFile], ledger: Ledger) -> Sorted:
    pending = [part.file for task in ledger.pending for part in task.piece.parts]
    waiting = {name for file in pending for name in (file.path, file.key)}
    done, rowless = ledger.files_with_rows(), ledger.files_without_rows()
    by_key = {file.key: file for file in done.values()}
    by_stamp = {_stamp(file): file for file in done.values()}
    found = Sorted()
    for file in inputs:
        if file.path in waiting or file.key in waiting:
            continue
        if before := done.get(file.path) or by_key.get(file.key):
            if not file.is_unchanged(before):
                found.changed.append(file)
        elif (read := rowless.get(file.path)) and file.is_unchanged(read.part.file):
            if read.damage and read.damage.passing:
                found.new.append(file)
            elif read.damage:
                found.damaged.append(read.damage)
        elif (before := by_stamp.get(_stamp(file))) and _has_moved(before):
            found.moved[file.path] = before.path
        else:
            found.new.append(file)
    return found


def _stamp(file: InputFile) -> tuple[str, int, int]:
    return file.path.rpartition("/")[2], file.size, file.modified


def _has_moved(file: InputFile) -> bool:
    # A time in whole seconds, as archives and S3 keep it, is too coarse to tell a file by.
    return file.modified % 10**9 != 0 and not file.is_unchanged(files.entry(file.path))


def refreshed(task: Task) -> Task:
    """A stopped run's task, with whole files as they are now."""
    parts = []
    for part in task.piece.parts:
        if part.stop is None and (found := files.entry(part.file.path)):
            file = msgspec.structs.replace(part.file, size=found.size, modified=found.modified)
            part = msgspec.structs.replace(part, file=file)
        parts.append(part)
    return msgspec.structs.replace(task, piece=Piece(tuple(parts)))


def make_plan(
    inputs: Sequence[InputFile], ledger: Ledger, source: "Source | None", cores: int
) -> Plan:
    """Tasks for new files. They join a stopped run, or else begin the next."""
    pieces = source.pieces(inputs) if source else []
    reused = {part.file.path for piece in pieces for part in piece.parts}
    pieces = plan_pieces([file for file in inputs if file.path not in reused], cores) + pieces
    share = scale = 1.0
    if sample := ledger.settings.choices.sample:
        pieces, share = _sampled(pieces, sample)
        scale = 1 / sample
    run = ledger.last_run + (not ledger.plans)
    name = f"{run:05}-{secrets.token_hex(4)}"
    tasks = [Task(f"{name}-{i:05}", piece, share, scale) for i, piece in enumerate(pieces)]
    return Plan(name, run, now(), tasks, [])


def _sampled(pieces: list[Piece], sample: float) -> tuple[list[Piece], float]:
    """Pieces spread over the corpus, and the share of their documents that makes up the sample."""
    count = min(len(pieces), max(_SAMPLED_PIECES, math.ceil(2 * sample * len(pieces))))
    chosen = [pieces[(2 * step + 1) * len(pieces) // (2 * count)] for step in range(count)]
    share = sample * sum(p.weight for p in pieces) / sum(p.weight for p in chosen)
    return (chosen, share) if share <= 1 else (pieces, sample)


class Source:
    """The output named by --from, whose posteriors serve for files that have not changed."""

    def __init__(self, ledger: Ledger) -> None:
        self.ledger = ledger
        unfinished = {part.file.path for task in ledger.pending for part in task.piece.parts}
        unfinished |= {
            read.damage.file
            for plan in ledger.plans
            for task in plan.tasks
            if task.name in ledger.receipts
            for read in ledger.receipts[task.name].reads
            if read.damage
        }
        self.files = {p: f for p, f in ledger.files_with_rows().items() if p not in unfinished}
        self._receipts = {
            _span(read.part): receipt
            for receipt in ledger.receipts.values()
            for read in receipt.reads
            if (read.documents or read.errors) and read.part.file.path in self.files
        }

    def pieces(self, inputs: Sequence[InputFile]) -> list[Piece]:
        """The source's own pieces, cut down to these files."""
        same = {f.path: f for f in inputs if f.is_unchanged(self.files.get(f.path))}
        pieces = []
        for receipt in self.ledger.receipts.values():
            parts = [
                msgspec.structs.replace(read.part, file=same[read.part.file.path])
                for read in receipt.reads
                if read.part.file.path in same and self._receipts.get(_span(read.part)) is receipt
            ]
            pieces += [Piece(tuple(parts))] if parts else []
        return pieces

    def posteriors_for(self, piece: Piece) -> list[str] | None:
        """The files that hold a piece's posteriors, if the source has them."""
        first, *rest = (self._receipts.get(_span(part)) for part in piece.parts)
        if first is None or any(receipt is not first for receipt in rest):
            return None
        return [f"{self.ledger.folder.path}/{name}" for name in first.outputs.get("posteriors", [])]


def _span(part: Part) -> tuple[str, int, int, int, int | None]:
    return part.file.path, part.file.size, part.file.modified, part.start, part.stop
