"""Compute labelled documents' features on executors, and bring them to the driver."""

import pickle
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from pyspark import StorageLevel
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from genrespark.errors import GenresparkError
from genrespark.features.extraction import Extractor
from genrespark.model.examples import Examples, Labels
from genrespark.spark.tagging import Slicer, jvm_tags, tagged_slices
from genrespark.text.batch import Tagged
from genrespark.text.tagger import Tagger

_DOCUMENTS_A_TASK = 2500


@dataclass(frozen=True)
class Recipe:
    """How rows become `Examples`. `soft` names the entries of their `soft` column."""

    tagger: Tagger
    extractor: Extractor
    genres: tuple[str, ...]
    soft: Sequence[str] = ()
    sequences: bool = False
    slicer: Slicer = tagged_slices

    def examples(self, frame: pd.DataFrame) -> Iterator[Examples]:
        for part in self.slicer(self.tagger, frame["text"], frame["tags"]):
            labels = self._labels(frame.iloc[part.rows])
            batch = part.batch if isinstance(part.batch, Tagged) else self.tagger.tag(part.batch)
            yield Examples.of(batch, part.sizes, labels, self.extractor, sequences=self.sequences)

    def _labels(self, frame: pd.DataFrame) -> Labels:
        shares = np.eye(len(self.genres))[pd.Index(self.genres).get_indexer(frame["genre"])]
        for row, soft in enumerate(frame["soft"] if self.soft else ()):
            given = {} if soft is None else dict(zip(self.soft, soft, strict=True))
            known = np.array([given.get(genre, 0.0) for genre in self.genres])
            # Columns that contradict the label are some model's opinion, and the label wins.
            if known.any() and known @ shares[row] == known.max():
                shares[row] = known / known.sum()
        return Labels(shares, np.array(frame["group"]), np.array(frame["weight"]))


def collect_examples(rows: DataFrame, recipe: Recipe, documents: int, engine: str) -> Examples:
    """The examples of about so many `documents`, in an order that only their contents decide."""
    spark = rows.sparkSession
    shared = spark.sparkContext.broadcast(recipe)

    def features(frames: Iterator[pd.DataFrame]) -> Iterator[pd.DataFrame]:
        for frame in frames:
            for examples in shared.value.examples(frame):
                yield pd.DataFrame({"examples": [pickle.dumps(examples)]})

    # The number of tasks follows from the data alone, because it decides the order.
    tasks = 8 + documents // _DOCUMENTS_A_TASK
    ordered = rows.repartition(tasks, "text").sortWithinPartitions(
        F.xxhash64("text", "genre", "group")
    )
    ours = recipe.slicer is tagged_slices
    tags = jvm_tags(spark, recipe.tagger, F.col("text"), engine) if ours else F.col("tags")
    columns = ordered.select(
        "text",
        "genre",
        "soft",
        # Without a group, copies of a text at least stay together.
        F.when(F.col("group").isNull(), F.xxhash64("text"))
        .otherwise(F.xxhash64("group"))
        .alias("group"),
        F.coalesce("weight", F.lit(1.0)).alias("weight"),
        tags.alias("tags"),
    )
    blobs = columns.mapInPandas(features, "examples binary").persist(StorageLevel.DISK_ONLY)  # type: ignore[arg-type]
    try:
        if not blobs.count():
            raise GenresparkError("No labelled document is left to learn from.")
        parts = [pickle.loads(row.examples) for row in blobs.toLocalIterator()]
    finally:
        blobs.unpersist()
        shared.unpersist()
    return Examples.concatenate(parts)
