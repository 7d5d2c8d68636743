"""Python calls, timed after their imports and start-up. Each prints its seconds.

python -m benchmarks.in_process classify|transform|stock PARQUET
"""

import sys
import time
from collections.abc import Callable

import pandas as pd

import genrespark


def classify(path: str) -> Callable[[], object]:
    model, texts = genrespark.load(), pd.read_parquet(path).text.tolist()
    model.classify(["Load the kernels."])
    return lambda: model.classify(texts)


def transform(path: str) -> Callable[[], object]:
    from genrespark.spark.session import get_session

    scored = genrespark.load().transform(get_session().read.parquet(path))
    return lambda: scored.groupBy("genre").count().collect()


def stock(path: str) -> Callable[[], object]:
    """Spark NLP's usual sentence, token and tag pipeline, with our tagger's weights."""
    from pyspark.ml import Pipeline
    from sparknlp.annotator import SentenceDetector, Tokenizer
    from sparknlp.base import DocumentAssembler

    from genrespark.spark.session import get_session
    from genrespark.spark.spark_nlp import to_annotator

    spark = get_session("spark-nlp")
    texts = spark.read.parquet(path).repartition(spark.sparkContext.defaultParallelism)
    stages = [
        DocumentAssembler().setInputCol("text").setOutputCol("document"),
        SentenceDetector().setInputCols("document").setOutputCol("sentence"),
        Tokenizer().setInputCols("sentence").setOutputCol("token"),
        to_annotator(spark, genrespark.load().core.tagger)
        .setInputCols("sentence", "token")
        .setOutputCol("pos"),
    ]
    pipeline = Pipeline(stages=stages).fit(texts)
    pipeline.transform(texts.limit(100)).selectExpr("sum(size(pos))").collect()
    return pipeline.transform(texts).selectExpr("sum(size(pos))").collect


if __name__ == "__main__":
    work = {"classify": classify, "transform": transform, "stock": stock}[sys.argv[1]](sys.argv[2])
    start = time.perf_counter()
    work()
    print(time.perf_counter() - start)
