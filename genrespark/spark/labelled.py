"""Labelled files as a DataFrame, and a seeded sample of such a DataFrame."""

import random
from collections.abc import Iterable, Iterator
from typing import Any

from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F
from pyspark.sql.pandas.types import from_arrow_schema

from genrespark.corpus.labelled import SCHEMA, Labelled
from genrespark.model import sampling
from genrespark.model.sampling import Census
from genrespark.spark.tasks import one_partition_each

_NAMED_TROUBLES = 10
_DRAWS = 1 << 40


def read_labelled(
    spark: SparkSession, labelled: Labelled, *, at_most_bytes: int | None = None, seed: int = 0
) -> DataFrame:
    """Rows of `SCHEMA`; with `at_most_bytes`, from a random few of the pieces."""
    # The plan must not depend on the cluster if pieces are drawn from it.
    pieces = labelled.corpus.pieces(64 if at_most_bytes else spark.sparkContext.defaultParallelism)
    if at_most_bytes:
        wanted = len(pieces) * at_most_bytes // sum(piece.weight for piece in pieces) + 1
        pieces = random.Random(seed).sample(pieces, min(wanted, len(pieces)))
    shared = spark.sparkContext.broadcast((labelled, pieces))

    def read(batches: Iterable[Any]) -> Iterator[Any]:
        source, plan = shared.value
        for index in (index for batch in batches for index in batch["id"].to_pylist()):
            for table in source.read(plan[index]):
                yield from table.to_batches()

    return one_partition_each(spark, len(pieces)).mapInArrow(read, from_arrow_schema(SCHEMA))


def take_census(rows: DataFrame) -> tuple[DataFrame, Census]:
    """The labelled rows of undamaged files, and their count by genre."""
    trouble = F.col("trouble").isNotNull()
    kind = F.when(trouble, None).otherwise(F.col("genre")).alias("genre")
    troubled_file = F.when(trouble, F.col("file")).alias("file")
    tallies = rows.groupBy(kind, troubled_file, "damaged").agg(
        F.count("*").alias("rows"), F.min("trouble").alias("trouble")
    )
    found = tallies.orderBy(F.desc_nulls_last("damaged"), F.desc("rows")).limit(100_000).collect()
    troubles = [row for row in found if row.trouble]
    counts = {row.genre: row.rows for row in found if row.genre is not None}
    unlabelled = sum(row.rows for row in found if row.genre is None and not row.trouble)
    rows = rows.filter(~trouble)
    if damaged := [row.file for row in troubles if row.damaged]:
        # Other ranges of a damaged file may have given rows.
        rows, census = take_census(rows.filter(~F.col("file").isin(damaged)))
    else:
        census = Census(counts, sampling.sampling_rates(counts), unlabelled)
    census.troubles = sorted(row.trouble for row in troubles)[:_NAMED_TROUBLES]
    census.trouble_count = sum(row.rows for row in troubles)
    return rows.filter(F.col("genre").isNotNull()), census


def sample(rows: DataFrame, rates: dict[str, float], seed: int) -> DataFrame:
    """Each genre at its rate. The text decides, so partitioning does not."""
    rate = F.create_map(*(F.lit(value) for pair in rates.items() for value in pair))[F.col("genre")]
    return rows.filter(F.pmod(F.xxhash64("text", F.lit(seed)), F.lit(_DRAWS)) < rate * _DRAWS)
