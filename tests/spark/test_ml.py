import pytest
from pyspark.ml import Pipeline, PipelineModel

from genrespark import GenresparkError
from genrespark.spark.ml import GenreClassifier, GenreClassifierModel
from genrespark.spark.spark_nlp import to_annotator
from genrespark.text.tagger import default_tagger
from tests.samples import SAMPLE, labelled


def frame(spark, seed):
    rows = labelled(20, seed).itertuples(index=False, name=None)
    return spark.createDataFrame(
        [*rows, (None, None, None)], "body string, label string, site string"
    )


def right(predictions):
    rows = predictions.filter("label is not null").select("label", "genre").collect()
    return sum(row.label == row.genre for row in rows) / len(rows)


def test_a_pipeline_fits_and_survives_saving_before_and_after(spark, tmp_path):
    stage = GenreClassifier(inputCol="body", labelCol="label", groupCol="site")
    Pipeline(stages=[stage]).save(str(tmp_path / "unfitted"))
    fitted = Pipeline.load(str(tmp_path / "unfitted")).fit(frame(spark, 0))
    fitted.save(str(tmp_path / "fitted"))
    loaded = PipelineModel.load(str(tmp_path / "fitted"))
    assert loaded.stages[0].model.fingerprint == fitted.stages[0].model.fingerprint
    assert right(loaded.transform(frame(spark, 1))) > 0.95
    assert (
        stage.fit(frame(spark, 0).repartition(5)).model.fingerprint
        == loaded.stages[0].model.fingerprint
    )


def test_the_stages_take_a_users_own_annotations(spark_with_jar):
    from sparknlp.annotator import SentenceDetector, Tokenizer
    from sparknlp.base import DocumentAssembler

    spark, columns = spark_with_jar, {"tokenCol": "token", "posCol": "pos"}
    stages = [
        DocumentAssembler().setInputCol("body").setOutputCol("document"),
        SentenceDetector().setInputCols("document").setOutputCol("sentence"),
        Tokenizer().setInputCols("sentence").setOutputCol("token"),
        to_annotator(spark, default_tagger()).setInputCols("sentence", "token").setOutputCol("pos"),
    ]
    fitted = Pipeline(stages=[*stages, GenreClassifier(labelCol="label", **columns)]).fit(
        frame(spark, 0)
    )
    assert right(fitted.transform(frame(spark, 1))) > 0.95

    pages = spark.createDataFrame([(SAMPLE["howto-4"],), ("",)], "body string")
    annotated = PipelineModel(fitted.stages[:-1]).transform(pages)
    rows = GenreClassifierModel(**columns).transform(annotated).select("genre", "reason").collect()
    assert rows == [("howto", None), (None, "empty")]
    with pytest.raises(GenresparkError, match='"sentence" does not hold Spark NLP "pos"'):
        GenreClassifierModel(tokenCol="token", posCol="sentence").transform(annotated)
