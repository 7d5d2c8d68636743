"""Labelled documents, read into the few columns that training needs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from genrespark.corpus import files
from genrespark.corpus.inputs import (
    BadRecord,
    Batch,
    Columns,
    Corpus,
    Piece,
    open_corpus,
    read_piece,
)
from genrespark.errors import GenresparkError

SCHEMA = pa.schema(
    {
        "text": pa.string(),
        "genre": pa.string(),
        "group": pa.string(),
        "weight": pa.float64(),
        "soft": pa.list_(pa.float64()),
        "file": pa.string(),
        # A row that has `trouble` stands for a bad record or, with `damaged`, for a whole file.
        "trouble": pa.string(),
        "damaged": pa.bool_(),
    }
)


@dataclass(frozen=True)
class LabelColumns:
    """`group=None` ignores groups, and `weight=None` weighs every document alike."""

    text: str = "text"
    genre: str = "genre"
    group: str | None = "group"
    weight: str | None = None


@dataclass(frozen=True)
class Labelled:
    """A corpus with labels. `soft` names the genres that may have a `p_<genre>` column."""

    corpus: Corpus
    columns: LabelColumns
    soft: tuple[str, ...] = ()
    every_label: str | None = None

    @classmethod
    def open(cls, paths: Sequence[files.Path], columns: LabelColumns) -> "Labelled":
        others = tuple(name for name in (columns.genre, columns.group, columns.weight) if name)
        corpus = open_corpus(
            paths, Columns(columns.text, others=others), label_column=columns.genre
        )
        numbers = (f.name for f in corpus.schema if not pa.types.is_nested(f.type))
        soft = tuple(name[2:] for name in numbers if name.startswith("p_"))
        if len(soft) < 2:
            corpus.require(columns.genre, "--genre-column")
        if columns.group not in ("group", None):
            corpus.require(columns.group or "", "--group-column")
        if columns.weight:
            corpus.require(columns.weight, "--weight-column")
        return cls(corpus, columns, soft if len(soft) > 1 else ())

    @classmethod
    def all_of_one_genre(cls, paths: Sequence[files.Path], text: str, genre: str) -> "Labelled":
        corpus = open_corpus(paths, Columns(text, only=True))
        return cls(corpus, LabelColumns(text, group=None), every_label=genre)

    def read(self, piece: Piece) -> Iterator[pa.Table]:
        """Tables of `SCHEMA`."""
        for item in read_piece(piece, self.corpus.columns):
            if isinstance(item, Batch):
                yield self._table(item)
                continue
            bad = isinstance(item, BadRecord)
            yield pa.Table.from_pylist(
                [{"file": item.file, "trouble": str(item), "damaged": not bad}], SCHEMA
            )

    def _table(self, batch: Batch) -> pa.Table:
        columns, nothing = self.columns, pa.nulls(len(batch))
        genre = pc.utf8_trim_whitespace(batch.strings(columns.genre))
        genre = pc.if_else(pc.equal(genre, ""), None, genre)
        soft = nothing
        if self.every_label:
            genre = pa.repeat(self.every_label, len(batch))
        elif self.soft:
            shares = np.nan_to_num([_numbers(batch, f"p_{name}") for name in self.soft]).T
            likeliest = pa.array(shares.argmax(axis=1), mask=~shares.any(axis=1))
            genre = pc.coalesce(genre, pa.array(self.soft).take(likeliest))
            soft = pa.FixedSizeListArray.from_arrays(shares.ravel(), len(self.soft))
        group = batch.strings(columns.group) if columns.group else nothing
        weight = (
            pa.array(_numbers(batch, columns.weight), from_pandas=True)
            if columns.weight
            else nothing
        )
        values = [batch.texts, genre, group, weight, soft, batch.files, nothing, nothing]
        return pa.table(values, SCHEMA.names).cast(SCHEMA)


def _numbers(batch: Batch, column: str) -> NDArray[np.float64]:
    """NaN where the column is empty."""
    try:
        values = batch.strings(column).cast(pa.float64()).to_numpy(zero_copy_only=False)
    except pa.ArrowInvalid:
        values = np.array([-1.0])
    if ((values < 0) | np.isinf(values)).any():
        raise GenresparkError(
            f'The column "{column}" of {batch.files[0]} must hold numbers from 0 up, such as 0.25.'
        )
    return values
