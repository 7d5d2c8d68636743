"""One run of `filter` from start to finish, apart from doing its tasks."""

from dataclasses import dataclass

from genrespark.corpus import files
from genrespark.corpus.filtering.closing import close_run, describe
from genrespark.corpus.filtering.ledger import Ledger, Plan, Receipt, Task, load_all
from genrespark.corpus.filtering.opening import open_output
from genrespark.corpus.filtering.planning import make_plan, refreshed, sort_files
from genrespark.corpus.filtering.redo import files_to_redo, remove_rows
from genrespark.corpus.filtering.result import MOST_LISTED, Notes, Result, result_of
from genrespark.corpus.filtering.settings import Request
from genrespark.corpus.filtering.summary import Summary, total_of
from genrespark.corpus.folder import OutputFolder, load
from genrespark.corpus.reading import CHANGED, GONE
from genrespark.corpus.records import DamagedFile
from genrespark.errors import GenresparkError


@dataclass(frozen=True)
class Outcome:
    """What one run did. `result` covers the whole output folder."""

    result: Result
    added: Summary | None  # None if there was nothing to do
    damaged: list[DamagedFile]  # found by this run
    errors_by_file: dict[str, int]  # found by this run
    changed: list[str]  # first seen changed by this run
    old_damage: list[DamagedFile]
    outputs_gone: int
    with_extras: int  # documents kept by this run with fields in the extra column
    replaced_ids: int  # of this run, because they were not integers as the first run's were

    @property
    def has_new_trouble(self) -> bool:
        return bool(self.damaged or self.errors_by_file or self.changed)


class FilterRun:
    """Made without writing anything. If it `has_work`, `start` gives the tasks. Then `finish`."""

    def __init__(self, folder: OutputFolder, request: Request) -> None:
        self._folder, self._opened = folder, open_output(folder, request)
        self.ledger, self.source = self._opened.ledger, self._opened.source
        ledger, inputs = self.ledger, self._opened.listing.files
        self._closed: list[Receipt] = []
        self._started: set[str] = set()
        if (
            ledger.plans
            and not ledger.pending
            and files.exists(ledger.record_path(ledger.last_run))
        ):
            self._closed = close_run(ledger)  # killed in its last step; its record may be in use
        self._sorted = sort_files(inputs, ledger)
        waiting = {part.file.key for task in ledger.pending for part in task.piece.parts}
        self._redo = [
            f for f in files_to_redo(request.redo, inputs, ledger) if f.key not in waiting
        ]
        redone = {file.key for file in self._redo}
        self._sorted.changed = [file for file in self._sorted.changed if file.key not in redone]
        new = [file for file in self._sorted.new if file.key not in redone]
        self.new_files = sorted(new + self._redo, key=lambda file: file.path)
        self.resumed = len(ledger.pending)

    @property
    def has_work(self) -> bool:
        return bool(self.new_files or self.resumed)

    @property
    def reused(self) -> int:
        """How many of the new files have stored posteriors."""
        stored = self.source.files if self.source else {}
        return sum(file.is_unchanged(stored.get(file.path)) for file in self.new_files)

    @property
    def must_tag(self) -> bool:
        return bool(self.resumed) or self.reused < len(self.new_files)

    def start(self, cores: int) -> list[Task]:
        """Store the plan, and return every task that has no receipt, largest first."""
        ledger, tasks = self.ledger, [refreshed(task) for task in self.ledger.pending]
        if self._opened.new_model is not None:
            ledger.create(self._opened.new_model)
        if ledger.folder == self._folder:
            self._folder.discard_draft()
        if self.new_files:
            plan = make_plan(self.new_files, ledger, self.source, cores)
            plan.replaced = [file.path for file in self._redo]
            if self._redo:
                remove_rows(ledger, self._redo)
            self._store(plan)
            tasks += plan.tasks
        describe(ledger)
        self._started = {task.name for task in tasks}
        return sorted(tasks, key=lambda task: -task.piece.weight)

    def _store(self, plan: Plan) -> None:
        ledger = self.ledger
        ledger.store(f"plans/{plan.name}", plan)
        ledger.plans.append(plan)
        # An object store has no lock. Of two runs that plan at once, one at least sees the other.
        stored = {other.name for other in load_all(f"{ledger.folder.state}/plans", Plan)}
        if stored != {p.name for p in ledger.plans} or files.exists(ledger.record_path(plan.run)):
            files.delete(ledger.path_of(f"plans/{plan.name}"))
            raise GenresparkError(
                f"Another run is writing to {self._folder.path}. Try again later."
            )

    def finish(self) -> Outcome:
        ledger, receipts = self.ledger, self._closed
        noted = load(ledger.path_of("notes"), Notes, Notes())
        notes = self._notes()
        if notes != noted:
            ledger.store("notes", notes)
        if ledger.plans:
            self._check_inputs_were_shared()
            inherited = self.source.ledger.examples() if self.source else None
            receipts = receipts + close_run(ledger, inherited)
        if ledger.folder != self._folder:
            receipts = list(ledger.receipts.values())
            ledger.folder.empty_staging()
            self._folder.replace_with_draft()
            ledger = Ledger(self._folder, ledger.settings, [], ledger.receipts)
        gone, result = describe(ledger), result_of(ledger)
        tried = {read.part.file.path for receipt in receipts for read in receipt.reads}
        return Outcome(
            result=result,
            added=total_of(receipt.summary for receipt in receipts) if receipts else None,
            damaged=[damage for damage in result.damaged if damage.file in tried],
            errors_by_file={path: n for path, n in result.errors_by_file.items() if path in tried},
            changed=[
                path for path, seen in notes.changed.items() if noted.changed.get(path) != seen
            ],
            old_damage=[damage for damage in self._sorted.damaged if damage.file not in tried],
            outputs_gone=gone,
            with_extras=sum(receipt.with_extras for receipt in receipts),
            replaced_ids=sum(receipt.replaced_ids for receipt in receipts),
        )

    def _check_inputs_were_shared(self) -> None:
        """Stop if a task missed a file that is still as it was listed, and have it done again."""
        ledger = self.ledger
        ledger.read_receipts()
        unseen = {
            receipt.name: read.part.file.path
            for receipt in ledger.receipts.values()
            for read in receipt.reads
            if receipt.name in self._started
            and read.damage
            and read.damage.cause in (GONE, CHANGED)
            and read.part.file.is_unchanged(files.entry(read.part.file.path))
        }
        for name in unseen:
            files.delete(ledger.path_of(f"receipts/{name}"))
        if unseen:
            raise GenresparkError(
                f"An executor does not see {min(unseen.values())} as the driver does. "
                f"{files.MUST_BE_SHARED} If you move the input, add --overwrite."
            )

    def _notes(self) -> Notes:
        moved = {new: f"already read as {old}" for new, old in self._sorted.moved.items()}
        skipped = sorted(
            (self._opened.listing.skipped | moved).items(), key=lambda s: s[1] == "hidden"
        )
        changed = {file.path: (file.size, file.modified) for file in self._sorted.changed}
        return Notes(changed, dict(skipped[:MOST_LISTED]), len(skipped))
