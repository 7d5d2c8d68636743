"""Bring an output folder into line with its receipts. Every step here can be done twice."""

from dataclasses import replace

import msgspec

from genrespark.corpus import files
from genrespark.corpus.filtering.examples import Examples
from genrespark.corpus.filtering.ledger import Ledger, Read, Receipt, now
from genrespark.corpus.filtering.result import result_of, tallies_of
from genrespark.corpus.filtering.summary import total_of
from genrespark.corpus.folder import RUN_FILE, load, write_run_file
from genrespark.corpus.writer import EMPTY_FILE, write_empty
from genrespark.errors import GenresparkError


def describe(ledger: Ledger) -> int:
    """Write run.json, and keep every dataset openable. Returns how many output files are gone."""
    folder = ledger.folder
    write_run_file(f"{folder.path}/{RUN_FILE}", result_of(ledger).run_file(), folder.staging)
    gone = 0
    for dataset, schema in ledger.settings.datasets.items():
        present = {f"{dataset}/{item.name}" for item in files.children(f"{folder.path}/{dataset}")}
        written = {
            n for receipt in ledger.receipts.values() for n in receipt.outputs.get(dataset, [])
        }
        gone += len(written - present)
        if written & present:
            if f"{dataset}/{EMPTY_FILE}" in present:
                files.delete(f"{folder.path}/{dataset}/{EMPTY_FILE}")
        elif f"{dataset}/{EMPTY_FILE}" not in present:
            write_empty(f"{folder.path}/{dataset}", schema, folder.staging)
    return gone


def close_run(ledger: Ledger, inherited: Examples | None = None) -> list[Receipt]:
    """Finish a run whose tasks are all done, and return its receipts."""
    ledger.read_receipts()
    if ledger.pending:
        raise GenresparkError(
            f"{len(ledger.pending)} tasks left no receipt in {ledger.folder.path}. "
            "Run the same command again."
        )
    _retract_damaged(ledger)
    receipts = [r for _, r in sorted(ledger.receipts.items()) if r.run == ledger.last_run]
    _delete_leftovers(ledger, receipts)
    _merge_examples(ledger, inherited or Examples())
    _write_record(ledger, receipts)
    describe(replace(ledger, plans=[]))
    for plan in ledger.plans:
        files.delete(ledger.path_of(f"plans/{plan.name}"))
    ledger.plans = []
    return receipts


def _retract_damaged(ledger: Ledger) -> None:
    """A file that was read in ranges gives no rows if any range of it failed."""
    for plan in ledger.plans:
        ranges = [ledger.receipts[t.name] for t in plan.tasks if t.piece.parts[0].stop is not None]
        damaged = {r.damage.file: r.damage for receipt in ranges for r in receipt.reads if r.damage}
        for receipt in ranges:
            for read in receipt.reads:
                if not read.damage and (damage := damaged.get(read.part.file.path)):
                    reads = [Read(read.part, damage=damage)]
                    ledger.write_receipt(Receipt(receipt.name, receipt.run, now(), reads))


def _delete_leftovers(ledger: Ledger, receipts: list[Receipt]) -> None:
    """Delete this run's files that no receipt names: retracted, or from a failed attempt."""
    prefixes = tuple(f"part-{plan.name}-" for plan in ledger.plans)
    for dataset in ledger.settings.datasets:
        named = {name for receipt in receipts for name in receipt.outputs.get(dataset, [])}
        for item in files.children(f"{ledger.folder.path}/{dataset}"):
            if item.name.startswith(prefixes) and f"{dataset}/{item.name}" not in named:
                files.delete(item.path)


def _merge_examples(ledger: Ledger, inherited: Examples) -> None:
    examples, is_read = ledger.examples(), ledger.files_with_rows().__contains__
    examples.add(inherited.of_files(is_read))
    paths = [item.path for item in files.children(f"{ledger.folder.state}/examples")]
    for path in paths:
        examples.add(load(path, Examples).of_files(is_read))
    ledger.store("examples", examples)
    for path in paths:
        files.delete(path)


def _write_record(ledger: Ledger, receipts: list[Receipt]) -> None:
    inputs: dict[str, dict[str, object]] = {}
    for receipt in sorted(receipts, key=lambda receipt: receipt.finished):
        for read in receipt.reads:
            file = read.part.file
            row = inputs.setdefault(file.path, {"file": file.path, "documents": 0, "errors": 0})
            counts = {n: getattr(read, n) + row[n] for n in ("documents", "errors")}
            row |= {"bytes": file.size, **counts, "damage": read.damage and read.damage.cause}
    record = {
        "run": ledger.last_run,
        "started": min(plan.started for plan in ledger.plans),
        "finished": now(),
        **tallies_of(total_of(receipt.summary for receipt in receipts), ledger.settings),
        "outputs": {
            dataset: [name for receipt in receipts for name in receipt.outputs.get(dataset, [])]
            for dataset in ledger.settings.datasets
        },
        "replaced": [path for plan in ledger.plans for path in plan.replaced],
        "inputs": msgspec.to_builtins([inputs[path] for path in sorted(inputs)]),
    }
    write_run_file(ledger.record_path(ledger.last_run), record, ledger.folder.staging)
