"""Take files' rows out of an output, leaving those of the files they shared a piece with."""

from collections import deque
from collections.abc import Sequence

import msgspec
import numpy as np
import pyarrow as pa

from genrespark.corpus import files
from genrespark.corpus.filtering.keep import choose
from genrespark.corpus.filtering.ledger import Ledger, Receipt
from genrespark.corpus.filtering.stored_scores import read_outputs
from genrespark.corpus.filtering.summary import Summary, codes_of, summarise
from genrespark.corpus.folder import files_below, store
from genrespark.corpus.listing import STATE_FOLDER, InputFile, list_inputs
from genrespark.corpus.reading import Damage, read_part
from genrespark.corpus.records import Part
from genrespark.corpus.writer import ParquetWriter
from genrespark.errors import GenresparkError


def files_to_redo(
    paths: Sequence[files.Path], inputs: Sequence[InputFile], ledger: Ledger
) -> list[InputFile]:
    """The files of --redo, each read through, so that no good rows give way to a damaged file."""
    named = list_inputs(paths, exclude=ledger.folder.path)
    if paths and (named.missing or not named.files):
        path = [*named.missing, *named.skipped, *paths][0]
        raise GenresparkError(f"--redo {path} names no file that can be read. Check the path.")
    known = {file.key: file for file in [*ledger.files_with_rows().values(), *inputs]}
    found = []
    for file in named.files:
        if file.key not in known:
            raise GenresparkError(f"--redo {file.path} is not among the inputs. Check the path.")
        found.append(
            msgspec.structs.replace(known[file.key], size=file.size, modified=file.modified)
        )
        try:
            deque(read_part(Part(found[-1]), ledger.settings.choices.columns), maxlen=0)
        except Damage as damage:
            raise GenresparkError(f"{damage.damaged} Nothing was replaced.") from None
    return found


def remove_rows(ledger: Ledger, redone: Sequence[InputFile]) -> None:
    """Remove these files' rows, counts and examples, all in one step."""
    names = {name for file in redone for name in (file.path, file.key)}
    paths = {
        read.part.file.path
        for read in ledger.reads()
        if read.part.file.path in names or read.part.file.key in names
    }
    folder, deletions, receipts = ledger.folder, set[str](), list[Receipt]()
    folder.discard_draft()
    for receipt in ledger.receipts.values():
        if any(read.part.file.path in paths for read in receipt.reads):
            deletions.update(name for names in receipt.outputs.values() for name in names)
            receipts.append(_without(ledger, receipt, paths))
            store(f"{folder.draft}/{STATE_FOLDER}/receipts/{receipt.name}.json", receipts[-1])
    examples = ledger.examples().of_files(lambda path: path not in paths)
    store(f"{folder.draft}/{STATE_FOLDER}/examples.json", examples)
    rewritten = files_below(folder.draft)
    folder.change(
        deletions=sorted(deletions.difference(rewritten)),
        moves=[(f"{STATE_FOLDER}/draft/{name}", name) for name in rewritten],
    )
    ledger.receipts |= {receipt.name: receipt for receipt in receipts}


def _without(ledger: Ledger, receipt: Receipt, paths: set[str]) -> Receipt:
    """Write to the draft what remains of a piece's files, and return its new receipt."""
    folder, settings, choices = ledger.folder, ledger.settings, ledger.settings.choices
    reads = [read for read in receipt.reads if read.part.file.path not in paths]
    rest = Receipt(receipt.name, receipt.run, receipt.finished, reads, summary=Summary())
    if not any(read.documents or read.errors for read in reads):
        return rest

    def tables(dataset: str) -> list[pa.Table]:
        return list(read_outputs(f"{folder.path}/{n}" for n in receipt.outputs.get(dataset, [])))

    def stays(table: pa.Table) -> np.ndarray:
        return codes_of(table["file"], list(paths)) < 0

    with ParquetWriter(folder.draft, receipt.name, folder.staging) as writer:
        posteriors = pa.concat_tables(
            tables("posteriors") or [settings.posteriors_schema.empty_table()]
        )
        staying, chosen = stays(posteriors), choose(posteriors, choices.keep)
        writer.write("posteriors", posteriors.filter(staying))
        rest.summary = summarise(posteriors.filter(staying), choices.genres, choices.keep)
        rest.summary.errors = sum(read.errors for read in reads)
        for table in tables("errors"):
            writer.write("errors", table.filter(stays(table)))
        # A subset has no file column, but its rows are in the order of their posteriors.
        for index, dataset in enumerate(settings.subsets.values()):
            mask = staying[chosen == index]
            for table in tables(dataset):
                writer.write(dataset, table.filter(mask[: len(table)]))
                mask = mask[len(table) :]
        rest.outputs = writer.publish()
    return rest
