"""Take tokens and tags from the annotations of a user's own Spark NLP pipeline."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from genrespark.errors import GenresparkError
from genrespark.model.genre_model import SLICE_BYTES
from genrespark.spark.tagging import TaggedSlice, column_named, strings
from genrespark.text.tagger import Tagger
from genrespark.text.tokeniser import byte_bounds, from_sentences, slices

_END = "\x1f"
_MOST_UNKNOWN = 0.3


def results(df: DataFrame, name: str, kind: str) -> Column:
    """A column of annotations as one string, which crosses to Python far faster."""
    column = column_named(df, name)
    found = df.select(column).schema[0].metadata.get("annotatorType")
    if found != kind:
        raise GenresparkError(f'The column "{name}" does not hold Spark NLP "{kind}" annotations.')
    return F.array_join(F.transform(column["result"], lambda r: F.translate(r, _END, " ")), _END)


def _lists(joined: pa.LargeStringArray) -> pa.ListArray:
    return pc.split_pattern(pc.if_else(pc.equal(joined, ""), None, joined), _END)


def annotated_slices(tagger: Tagger, tokens: pd.Series, tags: pd.Series) -> Iterator[TaggedSlice]:
    """Like `tagged_slices`, for `results`. The odd tag that `tagger` lacks gives way to its own."""
    all_tags, start = strings(tags), 0
    for part in slices(strings(tokens), SLICE_BYTES):
        rows = slice(start, start := start + len(part))
        batch = from_sentences(pa.ListArray.from_arrays(range(len(part) + 1), _lists(part)))
        given = _lists(all_tags[rows])
        if not np.array_equal(given.value_lengths().fill_null(0), batch.words):
            raise GenresparkError("The token and POS columns must have one tag for each token.")
        names = given.flatten()
        numbers = pc.index_in(names, pa.array(tagger.tags, names.type))
        if numbers.null_count > _MOST_UNKNOWN * len(numbers) + 10:
            unknown = ", ".join(names.filter(numbers.is_null()).unique().to_pylist()[:5])
            raise GenresparkError(
                f"The POS column has tags that the model's tagger lacks ({unknown}). Fit a model "
                "with `tagger` set to the PerceptronModel that made them."
            )
        if numbers.null_count:
            numbers = pc.coalesce(numbers, pa.array(tagger.tag(batch).tags, numbers.type))
        tagged = batch.with_tags(np.array(numbers, np.uint8), tagger.tags)
        yield TaggedSlice(rows, tagged, np.diff(byte_bounds(part)))
