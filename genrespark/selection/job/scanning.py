"""Read one piece of the pool: to sample it, to rank its documents, or to fetch some of them."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import TypeVar

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray

from genrespark.corpus.inputs import BadRecord, Batch, Columns, DamagedFile, Piece, read_piece
from genrespark.corpus.reading import Damage
from genrespark.errors import GenresparkError
from genrespark.model.scores import MAX_DOCUMENT_BYTES
from genrespark.selection.budget import Keys, rankable
from genrespark.selection.fingerprints import fingerprints
from genrespark.selection.job.judges import Judge
from genrespark.selection.job.keys import KEY, joined
from genrespark.selection.job.samples import TextSample
from genrespark.text.tokeniser import as_strings, byte_bounds

Value = TypeVar("Value")
Items = Iterator[Batch | BadRecord]

POOL_SAMPLE = TextSample(size=6 << 20, longest=30_000)


def without(piece: Piece, damaged: dict[str, DamagedFile]) -> Piece:
    return Piece(tuple(part for part in piece.parts if part.file.path not in damaged))


def read_around_damage(
    piece: Piece, columns: Columns, work: Callable[[Items], Value]
) -> tuple[Value, dict[str, DamagedFile]]:
    """`work` on what is readable. It starts again if a file fails after giving some rows."""
    damaged: dict[str, DamagedFile] = {}

    def items() -> Items:
        for item in read_piece(without(piece, damaged), columns, hopeful=True):
            if isinstance(item, DamagedFile):
                damaged[item.file] = item
            else:
                yield item

    while True:
        try:
            return work(items()), damaged
        except Damage as damage:
            damaged[damage.damaged.file] = damage.damaged


def sample_texts(items: Items, seed: int) -> TextSample:
    sample = POOL_SAMPLE
    for batch in (item for item in items if isinstance(item, Batch)):
        sample = sample.add(batch.texts, fingerprints(batch.texts, seed))
    return sample


@dataclass
class Findings:
    """What pieces held, apart from their keys."""

    documents: int = 0
    words: int = 0
    bytes: int = 0
    left_out: Counter[str] = field(default_factory=Counter)
    """Documents that no part may take, by reason."""
    errors: Counter[str] = field(default_factory=Counter)
    """Bad records, by file."""
    offered: Counter[int] = field(default_factory=Counter)
    """Documents that compete, by part, duplicates included."""

    def __add__(self, other: "Findings") -> "Findings":
        return Findings(*(getattr(self, name) + getattr(other, name) for name in vars(self)))


@dataclass(frozen=True)
class Scanner:
    judge: Judge
    seed: int
    token_column: str | None
    excluded: NDArray[np.uint64]
    """The sorted fingerprints of the target."""

    def scan(self, items: Items, piece: int) -> tuple[Findings, Keys]:
        findings, blocks, judge = Findings(), [], self.judge.for_piece(piece)
        for batch in items:
            if isinstance(batch, BadRecord):
                findings.errors[batch.file] += 1
                continue
            words, scores, competes = judge(batch)
            keys = np.zeros(len(batch), KEY)
            keys["fingerprint"] = fingerprints(batch.texts, self.seed)
            keys["id"] = fingerprints(batch.ids, self.seed)
            keys["piece"], keys["row"] = piece, findings.documents + np.arange(len(batch))
            keys["words"] = words
            keys["size"] = _counts(batch, self.token_column) if self.token_column else words

            usable = np.ones(len(batch), np.bool_)
            for reason, applies in self._reasons(batch, keys, competes).items():
                findings.left_out[reason] += int(np.count_nonzero(usable & applies))
                usable &= ~applies
            rows, parts = np.nonzero(competes & usable[:, None])
            blocks.append(block := keys[rows])
            block["part"], block["score"] = parts, rankable(scores[rows, parts])
            findings.offered.update(dict(enumerate(np.bincount(parts).tolist())))
            findings.documents += len(batch)
            findings.words += int(words.sum())
            findings.bytes += batch.size
        return findings, joined(blocks)

    def _reasons(
        self, batch: Batch, keys: Keys, competes: NDArray[np.bool_]
    ) -> dict[str, NDArray[np.bool_]]:
        prints = keys["fingerprint"]
        return {
            "empty": keys["words"] == 0,
            "too_long": np.diff(byte_bounds(as_strings(batch.texts))) > MAX_DOCUMENT_BYTES,
            "in_target": self.excluded.searchsorted(prints, "right")
            > self.excluded.searchsorted(prints),
            "no_token_count": keys["size"] <= 0,
            "not_in_mix": ~competes.any(axis=1),
        }


def _counts(batch: Batch, column: str) -> NDArray[np.int64]:
    """A column of whole numbers, with 0 for anything else."""
    found = pc.extract_regex(batch.strings(column), r"^\s*(?P<count>\d{1,12})(?:\.0*)?\s*$")
    return pc.struct_field(found, "count").cast("int64").fill_null(0).to_numpy()


def fetch(
    piece: Piece, columns: Columns, keys: Keys, on_bad_record: Callable[[BadRecord], None]
) -> Iterator[tuple[Batch, NDArray[np.intp], Keys]]:
    """The batches that hold the documents of `keys`, each with their rows in it and their keys."""
    keys, start = keys[np.argsort(keys["row"], kind="stable")], 0
    try:
        for item in read_piece(piece, columns, hopeful=True):
            if isinstance(item, DamagedFile):
                raise Damage(item)
            if isinstance(item, BadRecord):
                on_bad_record(item)
                continue
            first, last = np.searchsorted(keys["row"], [start, start + len(item)])
            if first < last:
                yield item, keys["row"][first:last] - start, keys[first:last]
            start += len(item)
    except Damage as damage:
        raise GenresparkError(
            f"{damage.damaged.file} changed or became unreadable after it was scored, so nothing "
            "was selected. Run the same command again."
        ) from None
