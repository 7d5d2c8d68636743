import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from pyspark.sql import functions as F

import genrespark
from genrespark.spark.tagging import jvm_tags
from genrespark.text.tokeniser import tokenise
from tests.samples import SAMPLE

model = genrespark.load()
TEXTS = [*SAMPLE.values(), None, "", " ", "a b", "😀 \\ $1 \x00 İ"]


def transformed(spark, partitions, **options):
    df = spark.createDataFrame(list(enumerate(TEXTS)), "n int, text string").repartition(partitions)
    return model.transform(df, **options).orderBy("n").toPandas().drop(columns=["n", "text"])


def assert_as_classify(found):
    expected = model.classify(TEXTS)
    assert list(found) == list(expected)
    for name in ("genre", "reason"):
        assert found[name].fillna("").tolist() == expected[name].fillna("").tolist()
    pd.testing.assert_frame_equal(found.select_dtypes("number"), expected.select_dtypes("number"))


@pytest.mark.parametrize("partitions", [1, 7])
def test_transform_gives_the_posteriors_of_classify(spark, partitions):
    assert_as_classify(transformed(spark, partitions))


def test_the_jvm_engine_gives_them_too(spark_with_jar):
    assert_as_classify(transformed(spark_with_jar, 2, engine="spark-nlp"))


def test_own_columns_are_kept_and_unscored_rows_have_nulls(spark):
    schema = "`the.text` string, Genre int, meta struct<tags: array<string>>"
    df = spark.createDataFrame([(SAMPLE["news-1"], 1, (["a"],)), (None, 2, None)], schema)
    first, second = model.transform(df, text_column="the.text").collect()
    assert (first.Genre, first.meta.tags, first.genrespark_genre) == (1, ["a"], "news")
    assert (second.posterior, second.p_news, second.reason) == (None, None, "empty")


def test_filtering_on_a_posterior_scores_only_once(spark):
    kept = model.transform(spark.createDataFrame([("a",)], "text string")).filter("p_news > 0.5")
    assert kept._jdf.queryExecution().executedPlan().toString().count("ArrowEvalPython") == 1


@pytest.mark.parametrize(("column", "message"), [("body", "It has: id"), ("id", "not strings")])
def test_a_wrong_text_column_is_named(spark, column, message):
    with pytest.raises(genrespark.GenresparkError, match=message):
        model.transform(spark.range(1), text_column=column)


def test_the_engines_agree_on_real_pages(spark_with_jar, data):
    spark = spark_with_jar
    pages = pd.concat(pd.read_parquet(path) for path in sorted((data / "web").glob("*.parquet")))
    texts = pages.text.tolist()
    df = spark.createDataFrame(list(enumerate(texts)), "n int, text string").repartition(4)
    tagger = model.core.tagger
    rows = sorted(df.select("n", jvm_tags(spark, tagger, F.col("text"), "spark-nlp")).collect())
    numbers = pd.Index(tagger.tags).get_indexer(" ".join(tags for _, tags in rows).split())
    ours = tagger.tag(tokenise(pa.array(texts)))
    theirs, sizes = (
        ours.with_tags(numbers.astype("u1"), tagger.tags),
        np.array([len(t.encode()) for t in texts]),
    )
    first, second = (
        model.core.score_tokens(b, sizes).to_arrow()["genre"].to_pylist() for b in (ours, theirs)
    )
    same_tags, same_genres = (
        np.mean(ours.tags == theirs.tags),
        np.mean(np.array(first) == np.array(second)),
    )
    print(f"{len(numbers)} tokens: {same_tags:.6f}; {len(texts)} documents: {same_genres:.6f}")
    assert same_tags >= 0.999
    assert same_genres >= 0.995
