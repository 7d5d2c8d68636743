"""Posteriors for a DataFrame: a broadcast model in a pandas UDF."""

import pandas as pd
from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F
from pyspark.sql.pandas.types import from_arrow_schema
from pyspark.sql.types import DoubleType

from genrespark.model.genre_model import GenreModel
from genrespark.model.scores import Scores, score_schema
from genrespark.spark.tagging import Slicer, jvm_tags, tagged_slices, text_of

SCORES = "genrespark_scores"
PREFIX = "genrespark_"


def score_column(
    df: DataFrame, model: GenreModel, slicer: Slicer, text: Column, tags: Column
) -> Column:
    """A struct of the posterior columns, with `x` and `y` for the coordinates."""
    shared = df.sparkSession.sparkContext.broadcast(model)
    schema = from_arrow_schema(score_schema(model.genres))

    def posteriors(texts: pd.Series, their_tags: pd.Series) -> pd.DataFrame:
        parts = slicer(shared.value.tagger, texts, their_tags)
        scores = Scores.concatenate([shared.value.score_tokens(p.batch, p.sizes) for p in parts])
        x, y = scores.coordinates.T
        return scores.to_arrow().to_pandas().assign(x=x, y=y)

    udf = F.pandas_udf(posteriors, schema.add("x", DoubleType()).add("y", DoubleType()))  # type: ignore[call-overload]
    # Catalyst would otherwise copy the call into a later filter, and score everything twice.
    return udf.asNondeterministic()(text, tags)


def with_scores(
    df: DataFrame, model: GenreModel, text_column: str = "text", engine: str = "compiled"
) -> DataFrame:
    """`df` with the struct column `SCORES`."""
    text = text_of(df, text_column)
    tags = jvm_tags(df.sparkSession, model.tagger, text, engine)
    return df.withColumn(SCORES, score_column(df, model, tagged_slices, text, tags))


def flattened(scored: DataFrame, model: GenreModel) -> DataFrame:
    """The posterior columns in place of `SCORES`. On a clash, ours takes `PREFIX`."""
    taken, columns = {name.lower() for name in scored.columns}, []
    for field in score_schema(model.genres).names:
        name = field
        while name.lower() in taken:
            name = PREFIX + name
        columns.append(F.col(SCORES).getField(field).alias(name))
    return scored.select("*", *columns).drop(SCORES)
