"""Write selected documents, and keep a few of them to describe the selection by."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from genrespark.corpus import files
from genrespark.corpus.folder import RUN_FILE, OutputFolder
from genrespark.corpus.inputs import Columns, Piece
from genrespark.corpus.layout import Layout
from genrespark.corpus.writer import ParquetWriter, writing_to
from genrespark.errors import GenresparkError
from genrespark.selection.budget import Keys, best_first
from genrespark.selection.job.keys import Census, groups, joined, spread
from genrespark.selection.job.samples import TextSample
from genrespark.selection.job.scanning import fetch

SHARD_BYTES = 128 << 20
EXCERPTS, _EXCERPT_CHARACTERS = 3, 400
_DESCRIBED = TextSample(size=3 << 20, longest=30_000)

Rows = tuple[Keys, pa.Table]


class Excerpt(NamedTuple):
    """The opening of a document. Excerpts sort best first."""

    minus_score: float
    fingerprint: int
    id: Any
    text: str


@dataclass
class Written:
    """By part: the totals, and the best and worst few. `sample` is of all the parts."""

    totals: dict[int, Census] = field(default_factory=dict)
    excerpts: dict[int, list[Excerpt]] = field(default_factory=dict)
    sample: TextSample = _DESCRIBED

    def merged(self, other: "Written") -> "Written":
        totals, excerpts = dict(self.totals), dict(self.excerpts)
        for part in other.totals:
            totals[part] = totals.get(part, Census()) + other.totals[part]
            both = sorted(excerpts.get(part, []) + other.excerpts[part])
            excerpts[part] = [both[place] for place in _ends(len(both))]
        return Written(totals, excerpts, self.sample.merged(other.sample))


def _ends(count: int) -> list[int]:
    return sorted({*range(count)[:EXCERPTS], *range(count)[-EXCERPTS:]})


class Shard(NamedTuple):
    """The documents that one task sorts and writes."""

    dataset: str
    number: int
    conllu: str | None
    """The name of their CoNLL-U file, if the pool is a treebank."""


@dataclass(frozen=True)
class Output:
    folder: OutputFolder
    layout: Layout
    columns: Columns
    genres: Sequence[str | None]
    """Of each part."""
    shards: Sequence[Shard]
    spans: Sequence[tuple[int, int]]
    """Each part's first shard, and how many it has."""

    def gather(self, piece: Piece, number: int, keys: Keys) -> Iterator[tuple[int, Rows]]:
        """A piece's chosen rows, by shard. Its bad records are written on the way."""
        tables, blocks = [self.layout.schema.empty_table()], []
        with self._writer(number) as writer:
            for batch, rows, own in fetch(piece, self.columns, keys, writer.write_error):
                ours = {"score": pa.array(own["score"].astype(float), mask=np.isinf(own["score"]))}
                if "genre" in self.layout.names:
                    ours["genre"] = pa.array(self.genres, pa.string()).take(own["part"])
                tables.append(self.layout.table(batch, rows, **ours))
                blocks.append(own)
            writer.publish()
        keys, table = joined(blocks), pa.concat_tables(tables)
        first, count = np.array(self.spans)[keys["part"]].T
        for shard, rows in groups(first + spread(keys, count)):
            yield shard, (keys[rows], table.take(rows))

    def write(self, number: int, arrivals: Iterable[Rows]) -> Written:
        """Write one shard, best first."""
        if not (arrivals := list(arrivals)):
            return Written()
        shard, keys = self.shards[number], joined(keys for keys, _ in arrivals)
        order = best_first(keys)
        keys, table = keys[order], pa.concat_tables(table for _, table in arrivals).take(order)
        with self._writer(shard.number) as writer:
            step = max(1, len(table) * (16 << 20) // table.nbytes)
            for start in range(0, len(table), step):
                writer.write(shard.dataset, table.slice(start, step))
            writer.publish()
        if shard.conllu:
            self._write_conllu(shard.conllu, table["conllu"])

        texts, ids = table[self.columns.text], table[self.layout.names["id"]]
        written = Written(sample=_DESCRIBED.add(texts, keys["fingerprint"]))
        for part, rows in groups(keys["part"]):
            written.totals[part], ends = Census.of(keys[rows]), rows[_ends(len(rows))]
            openings = pc.utf8_slice_codeunits(texts.take(ends), 0, _EXCERPT_CHARACTERS)
            ranks = (-keys["score"][ends]).tolist(), keys["fingerprint"][ends].tolist()
            described = ids.take(ends).to_pylist(), openings.to_pylist()
            written.excerpts[part] = list(map(Excerpt, *ranks, *described))
        return written

    def _write_conllu(self, name: str, blocks: pa.ChunkedArray) -> None:
        # A lone sentence after a `# newdoc` would be read as part of that document.
        lines = sorted(blocks.drop_null().to_pylist(), key=lambda block: "# newdoc" in block)
        with writing_to(self.folder.path):
            path = f"{self.folder.draft}/{name}"
            files.write_bytes(path, "".join(lines).encode(), staging=self.folder.staging)

    def _writer(self, number: int) -> ParquetWriter:
        if not files.exists(f"{self.folder.draft}/{RUN_FILE}"):
            raise GenresparkError(
                f"An executor cannot see {self.folder.path}. On a cluster, keep the pool and the "
                "output on S3, or on a disk that every machine mounts at the same path."
            )
        return ParquetWriter(self.folder.draft, f"{number:05}", self.folder.staging)


def plan_shards(
    datasets: Sequence[str], sizes: Sequence[float], *, conllu: bool
) -> tuple[list[Shard], list[tuple[int, int]]]:
    """`Output.shards` and `Output.spans` for parts of so many bytes, which may share a dataset."""
    shards: list[Shard] = []
    spans: dict[str, tuple[int, int]] = {}
    for dataset in dict.fromkeys(datasets):
        size = sum(size for name, size in zip(datasets, sizes, strict=True) if name == dataset)
        spans[dataset] = len(shards), (count := int(size // SHARD_BYTES) + 1)
        for number in range(count):
            stem = dataset.replace("/", "-") + (f"-{number:05}" if count > 1 else "")
            shards.append(Shard(dataset, number, f"{stem}.conllu" if conllu else None))
    return shards, [spans[dataset] for dataset in datasets]
