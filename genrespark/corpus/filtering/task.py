"""One task: read a piece, score it, write its files, and leave a receipt."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from genrespark.corpus import files
from genrespark.corpus.batches import Batch
from genrespark.corpus.filtering.examples import Collector, keys_of
from genrespark.corpus.filtering.keep import choose
from genrespark.corpus.filtering.ledger import Ledger, Read, Receipt, Task, now
from genrespark.corpus.filtering.summary import summarise
from genrespark.corpus.pieces import Piece
from genrespark.corpus.reading import Damage, read_piece
from genrespark.corpus.records import BadRecord, Columns, DamagedFile
from genrespark.corpus.writer import ParquetWriter
from genrespark.errors import GenresparkError

# From a batch to its words, genre, posterior, p_<genre>... and reason, and perhaps x and y.
Scorer = Callable[[Batch], pa.Table]


def run_task(
    task: Task, ledger: Ledger, make_scorer: Callable[[], Scorer], *, hopeful: bool = True
) -> tuple[int, int]:
    """Do a task, and return how many documents and bytes it read.

    If a file fails after some of its rows were written, the task starts again without it, and
    with a new scorer.
    """
    if not files.exists(ledger.path_of("settings")):
        raise GenresparkError(
            f"An executor cannot see {ledger.folder.path}. {files.MUST_BE_SHARED}"
        )
    damaged: dict[str, DamagedFile] = {}
    while True:
        parts = tuple(part for part in task.piece.parts if part.file.path not in damaged)
        items = read_task(
            task, ledger.settings.choices.columns, hopeful=hopeful, piece=Piece(parts)
        )
        with ParquetWriter(ledger.folder.path, task.name, ledger.folder.staging) as writer:
            attempt = _Attempt(task, ledger, make_scorer(), writer)
            try:
                for item in (item for source in (damaged.values(), items) for item in source):
                    attempt.add(item)
            except Damage as damage:
                damaged[damage.damaged.file] = damage.damaged
                continue
            attempt.finish()
            return attempt.receipt.summary.total.documents, attempt.size


def read_task(
    task: Task, columns: Columns, *, hopeful: bool, piece: Piece | None = None
) -> Iterable[Batch | BadRecord | DamagedFile]:
    """`read_piece`, thinned if the task is part of a sample."""
    for item in read_piece(piece or task.piece, columns, hopeful=hopeful, may_vanish=True):
        if task.share == 1 or not isinstance(item, Batch):
            yield item
        elif len(rows := np.flatnonzero(keys_of(item) < task.share)):
            yield item.subset(rows)


@dataclass
class _Attempt:
    task: Task
    ledger: Ledger
    score: Scorer
    writer: ParquetWriter
    size: int = 0

    def __post_init__(self) -> None:
        task, settings = self.task, self.ledger.settings
        self.reads = {part.file.path: Read(part) for part in task.piece.parts}
        self.receipt = Receipt(task.name, task.run, "", [*self.reads.values()], scale=task.scale)
        self.collector = Collector(settings.choices.genres)
        self.schema, self.subsets = settings.posteriors_schema, settings.subsets

    def add(self, item: Batch | BadRecord | DamagedFile) -> None:
        if isinstance(item, DamagedFile):
            self.reads[item.file].damage = item
        elif isinstance(item, BadRecord):
            self.writer.write_error(item)
            self.reads[item.file].errors += 1
            self.receipt.summary.errors += 1
        else:
            self._add_batch(item)

    def _add_batch(self, batch: Batch) -> None:
        choices, layout = self.ledger.settings.choices, self.ledger.settings.layout
        scores, ids = self.score(batch), layout.ids(batch)
        columns = [ids, batch.files, batch.positions, *(scores[n] for n in self.schema.names[3:])]
        self.writer.write("posteriors", pa.table(columns, schema=self.schema))
        chosen = choose(scores, choices.keep)
        for index, (genre, dataset) in enumerate(self.subsets.items()):
            if len(rows := np.flatnonzero(chosen == index)):
                kept = layout.table(
                    batch,
                    rows,
                    id=ids.take(rows),
                    genre=pa.repeat(genre, len(rows)),
                    posterior=scores[f"p_{genre}"].take(rows),
                )
                self.receipt.with_extras += len(kept) - kept[layout.extra_column].null_count
                self.writer.write(dataset, kept)
        self.receipt.summary.add(summarise(scores, choices.genres, choices.keep))
        self.collector.add(batch, scores)
        self.receipt.replaced_ids += layout.replaced_ids(batch)
        self.size += batch.size
        for path, count in batch.spans:
            self.reads[path].documents += count

    def finish(self) -> None:
        # An executor can outlive its driver, and must then stay out of whatever came next.
        if not files.exists(self.ledger.path_of(f"plans/{self.task.plan}")):
            raise GenresparkError(f"Another run has taken over {self.ledger.folder.path}.")
        self.receipt.outputs = self.writer.publish()
        self.receipt.finished = now()
        self.ledger.store(f"examples/{self.task.name}", self.collector.examples())
        self.ledger.store(f"receipts/{self.task.name}", self.receipt)
