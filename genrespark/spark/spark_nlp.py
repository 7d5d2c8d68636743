"""Spark NLP's perceptron tagger in the JVM: training it, moving its weights, and running it."""

import json
import os
from collections.abc import Iterable, Sequence
from typing import Any

import pyarrow as pa
from py4j.protocol import Py4JJavaError
from pyspark.errors import PySparkException
from pyspark.sql import Column, SparkSession
from pyspark.sql import functions as F
from pyspark.sql.types import ArrayType, StringType, StructField, StructType

from genrespark.corpus import files
from genrespark.errors import GenresparkError
from genrespark.spark import jar
from genrespark.spark.session import get_session
from genrespark.text.perceptron import Perceptron, check_tagset
from genrespark.text.tagger import Tagger, default_tagger
from genrespark.text.tokeniser import from_sentences

ITERATIONS = 6
TaggedSentence = tuple[Sequence[str], Sequence[str]]
"""Words, and their tags."""

# A word seen this often with one tag skips the perceptron. Spark NLP's 20 is slower and no better.
_TAG_BOOK_COUNT = 4
_PERCEPTRON = "com.johnsnowlabs.nlp.annotators.pos.perceptron.AveragedPerceptron"


def _jvm(spark: SparkSession) -> Any:
    jar.require(spark)
    return spark._jvm


def _json_mapper(spark: SparkSession) -> Any:
    jackson = _jvm(spark).com.fasterxml.jackson
    return jackson.databind.ObjectMapper().registerModule(jackson.module.scala.DefaultScalaModule())


def from_annotator(spark: SparkSession, annotator: Any) -> Tagger:
    """The weights of a `sparknlp.annotator.PerceptronModel`."""
    mapper, model = _json_mapper(spark), annotator._java_obj.getModel()
    fields = model.tags(), model.taggedWordBook(), model.featuresWeight()
    return Tagger(Perceptron.from_maps(*(json.loads(mapper.writeValueAsString(f)) for f in fields)))


def to_annotator(spark: SparkSession, tagger: Tagger) -> Any:
    """A `sparknlp.annotator.PerceptronModel` with a tagger's weights."""
    jvm = _jvm(spark)
    from sparknlp.annotator import PerceptronModel

    tags, book, weights = tagger.perceptron.to_maps()
    fields = json.dumps({"tags": tags, "taggedWordBook": book, "featuresWeight": weights})
    kind = jvm.java.lang.Thread.currentThread().getContextClassLoader().loadClass(_PERCEPTRON)
    annotator = PerceptronModel()
    annotator._java_obj.setModel(_json_mapper(spark).readValue(fields, kind))
    return annotator


def _annotation(kind: str, result: Column, **metadata: Column) -> Column:
    """A Spark NLP annotation. All begin and end at 0, which puts every token in its sentence."""
    entries = [part for key, value in metadata.items() for part in (F.lit(key), value)]
    return F.struct(
        F.lit(kind).alias("annotatorType"),
        F.lit(0).alias("begin"),
        F.lit(0).alias("end"),
        result.alias("result"),
        F.create_map(F.lit("sentence"), F.lit("0"), *entries).alias("metadata"),
        F.array().cast("array<float>").alias("embeddings"),
    )


def _inputs(words: Column) -> tuple[Column, Column]:
    """The annotator's two inputs, sentence and tokens, for the words of one sentence."""
    sentence = F.array(_annotation("document", F.array_join(words, " ")))
    return sentence, F.transform(words, lambda word: _annotation("token", word))


def tags_of(spark: SparkSession, tagger: Tagger, sentences: Column) -> Column:
    """Run the annotator on a column of sentences, each an array of words; give one array of tags.

    It is called sentence by sentence, as it was trained. Given a whole document, it would search
    all its tokens for each sentence, which takes hours on a book.
    """
    annotate, jvm = to_annotator(spark, tagger)._java_obj.dfAnnotate(), _jvm(spark)

    def tag(words: Column) -> Column:
        arguments = jvm.PythonUtils.toSeq([F.array(*_inputs(words))._jc])
        return Column(annotate.apply(arguments))["result"]

    return F.flatten(F.transform(sentences, tag))


def train_tagger(
    spark: SparkSession, sentences: Iterable[TaggedSentence], *, iterations: int = ITERATIONS
) -> Tagger:
    """Train `PerceptronApproach`. Spark NLP shuffles without a seed, so weights vary a little."""
    jar.require(spark)
    from sparknlp.annotator import PerceptronApproach

    words, tags = zip(*sentences, strict=True)
    check_tagset({tag for sentence in tags for tag in sentence})
    plain = from_sentences(pa.array([words])).nested()[0].as_py()
    schema = StructType([StructField(name, ArrayType(StringType())) for name in ("words", "tags")])
    table = spark.createDataFrame(list(zip(plain, map(list, tags), strict=True)), schema)
    sentence, tokens = _inputs(F.col("words"))
    gold = F.zip_with("words", "tags", lambda word, tag: _annotation("pos", tag, word=word))
    annotated = table.select(
        sentence.alias("sentence", metadata={"annotatorType": "document"}),
        tokens.alias("token", metadata={"annotatorType": "token"}),
        gold.alias("gold", metadata={"annotatorType": "pos"}),
    )
    approach = PerceptronApproach().setInputCols("sentence", "token").setOutputCol("pos")
    approach._java_obj.setFrequencyThreshold(_TAG_BOOK_COUNT)
    return from_annotator(
        spark, approach.setPosColumn("gold").setIterations(iterations).fit(annotated)
    )


def load_tagger(name: str | os.PathLike[str] | None) -> Tagger:
    """A file from `train-tagger`, a saved `PerceptronModel`, or a pretrained `NAME[:LANG]`."""
    if name is None:
        return default_tagger()
    name = os.fspath(name)
    saved = files.exists(f"{name}/metadata")
    if not saved and files.exists(name):
        return Tagger.from_bytes(files.read_bytes(name), name)
    if not saved and not name.replace(":", "_").isidentifier():
        raise GenresparkError(f"There is no tagger at {name}.")
    spark = get_session("spark-nlp")
    from sparknlp.annotator import PerceptronModel

    try:
        if saved:
            path = files.normalise(name)  # on a cluster, Hadoop's default is not the local disk
            url = f"file://{path}" if files.is_local(path) else path.replace("s3", "s3a", 1)
            return from_annotator(spark, PerceptronModel.load(url))
        return from_annotator(spark, PerceptronModel.pretrained(*name.split(":", 1)))
    except (PySparkException, Py4JJavaError) as error:
        if saved:
            raise GenresparkError(f"{name} is not a saved Spark NLP PerceptronModel.") from error
        raise GenresparkError(
            f"There is no file {name}, and Spark NLP could not download a pretrained tagger of "
            "that name. Check the name and the network, or give the folder of a saved one."
        ) from error
