"""Tag a DataFrame's texts with either engine, and hand the batches to a function."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from pyspark.sql import Column, DataFrame, SparkSession
from pyspark.sql import functions as F
from pyspark.sql.types import NullType, StringType

from genrespark.errors import GenresparkError
from genrespark.model.genre_model import SLICE_BYTES, tokenise_within_limit
from genrespark.spark.session import check_engine
from genrespark.text.batch import Tokens
from genrespark.text.tagger import Tagger
from genrespark.text.tokeniser import as_strings, slices


def column_named(df: DataFrame, name: str) -> Column:
    """The column of this name, whatever characters it has; failing that, a nested field."""
    if name.lower() in map(str.lower, df.columns):
        return df["`" + name.replace("`", "``") + "`"]
    if name.partition(".")[0] in df.columns:
        return df[name]
    raise GenresparkError(f'The DataFrame has no column "{name}". It has: {", ".join(df.columns)}.')


def text_of(df: DataFrame, name: str) -> Column:
    text = column_named(df, name)
    kind = df.select(text).schema[0].dataType
    if not isinstance(kind, StringType | NullType):
        raise GenresparkError(f'The column "{name}" holds {kind.simpleString()}, not strings.')
    return text.cast("string")


def strings(series: pd.Series) -> pa.LargeStringArray:
    return as_strings(pa.array(series, pa.large_string(), from_pandas=True))


def _sentence_lines(texts: pd.Series) -> pd.Series:
    """Our tokens between spaces, one sentence a line."""
    lines = []
    for part in slices(strings(texts), SLICE_BYTES):
        nested = tokenise_within_limit(part)[0].nested()
        sentences = pa.ListArray.from_arrays(nested.offsets, pc.binary_join(nested.values, " "))
        lines.append(pc.binary_join(sentences, "\n"))
    return pa.chunked_array(lines).to_pandas()


def jvm_tags(spark: SparkSession, tagger: Tagger, text: Column, engine: str) -> Column:
    """The tags that Spark NLP gives our tokens, between spaces; null for the compiled engine."""
    check_engine(engine)
    if engine == "compiled":
        return F.lit(None).cast("string")
    from genrespark.spark.spark_nlp import tags_of

    lines = F.pandas_udf(_sentence_lines, StringType())(text)  # type: ignore[call-overload]
    sentences = F.transform(F.array_remove(F.split(lines, "\n"), ""), lambda s: F.split(s, " "))
    return F.array_join(tags_of(spark, tagger, sentences), " ")


@dataclass(frozen=True)
class TaggedSlice:
    rows: slice
    batch: Tokens
    sizes: NDArray[np.int64]


Slicer = Callable[[Tagger, pd.Series, pd.Series], Iterator[TaggedSlice]]


def tagged_slices(tagger: Tagger, texts: pd.Series, tags: pd.Series) -> Iterator[TaggedSlice]:
    """On an executor: the texts with their `jvm_tags`, or as bare tokens if there are none."""
    given, start = strings(tags) if tags.notna().any() else None, 0
    for part in slices(strings(texts), SLICE_BYTES):
        rows = slice(start, start := start + len(part))
        tokens, sizes = tokenise_within_limit(part)
        if given is None:
            yield TaggedSlice(rows, tokens, sizes)
            continue
        names = pc.split_pattern(given[rows], " ").flatten()
        numbers = pc.index_in(names, pa.array(tagger.tags, names.type)).drop_null()
        if len(numbers) != len(tokens.ids):
            raise GenresparkError(
                f"Spark NLP gave {len(numbers)} tags for {len(tokens.ids)} tokens."
            )
        yield TaggedSlice(rows, tokens.with_tags(np.array(numbers, np.uint8), tagger.tags), sizes)
