"""A Spark ML estimator and model, for pipelines."""

from typing import Any

from pyspark.ml import Estimator, Model
from pyspark.ml.param import Param, Params, TypeConverters
from pyspark.ml.util import (
    DefaultParamsReadable,
    DefaultParamsReader,
    DefaultParamsWritable,
    DefaultParamsWriter,
    MLReadable,
    MLWritable,
)
from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from genrespark import api
from genrespark.errors import GenresparkError
from genrespark.model import sampling
from genrespark.model.genre_model import GenreModel
from genrespark.spark.annotations import annotated_slices, results
from genrespark.spark.examples import Recipe
from genrespark.spark.labelled import take_census
from genrespark.spark.scoring import SCORES, flattened, score_column
from genrespark.spark.session import plain_errors
from genrespark.spark.spark_nlp import load_tagger
from genrespark.spark.tagging import Slicer, column_named, jvm_tags, tagged_slices, text_of
from genrespark.spark.train_job import extractor_for, fit_model, gather

__all__ = ["GenreClassifier", "GenreClassifierModel"]


def _param(name: str, doc: str, converter: Any = TypeConverters.toString) -> Param[Any]:
    return Param(Params._dummy(), name, doc, converter)


class _Inputs(Params):
    inputCol = _param("inputCol", "the column of plain text")
    tokenCol = _param("tokenCol", "Spark NLP token annotations, used with posCol in place of text")
    posCol = _param("posCol", "Spark NLP part-of-speech annotations of those tokens")
    engine = _param("engine", "what tags plain text: compiled or spark-nlp")

    def _configure(self, params: dict[str, Any]) -> None:
        self._setDefault(inputCol="text", engine="compiled")
        self._set(**{name: value for name, value in params.items() if value is not None})

    def _optional(self, name: str) -> Any:
        return self.getOrDefault(name) if self.isDefined(name) else None

    def _source(self, df: DataFrame) -> tuple[Slicer, Column, Column | None]:
        """How to get tagged batches, from which text, and with which tags if the user has them."""
        tokens, tags = self._optional("tokenCol"), self._optional("posCol")
        if tokens and tags:
            return annotated_slices, results(df, tokens, "token"), results(df, tags, "pos")
        if tokens or tags:
            raise GenresparkError("Set tokenCol and posCol together, or neither.")
        return tagged_slices, text_of(df, self.getOrDefault("inputCol")), None


class GenreClassifierModel(Model, _Inputs, MLWritable, MLReadable["GenreClassifierModel"]):
    """Adds `words`, `genre`, `posterior`, each `p_<genre>` and `reason`, as `Model.transform` does.

    `model` is one from `genrespark.load`, by default the packaged one.
    """

    def __init__(
        self,
        model: api.Model | None = None,
        *,
        inputCol: str | None = None,
        tokenCol: str | None = None,
        posCol: str | None = None,
        engine: str | None = None,
    ) -> None:
        super().__init__()
        self.model = model or api.Model(api.open_model(None))
        self._configure(
            {"inputCol": inputCol, "tokenCol": tokenCol, "posCol": posCol, "engine": engine}
        )

    def _transform(self, dataset: DataFrame) -> DataFrame:
        core, (slicer, text, tags) = self.model.core, self._source(dataset)
        if tags is None:
            tags = jvm_tags(dataset.sparkSession, core.tagger, text, self.getOrDefault("engine"))
        return flattened(
            dataset.withColumn(SCORES, score_column(dataset, core, slicer, text, tags)), core
        )

    def write(self) -> "_Writer":
        return _Writer(self)

    @classmethod
    def read(cls) -> "_Reader":
        return _Reader(cls)  # type: ignore[arg-type]


class _Writer(DefaultParamsWriter):
    def saveImpl(self, path: str) -> None:
        super().saveImpl(path)
        rows = [(bytearray(self.instance.model.core.to_bytes()),)]  # type: ignore[attr-defined]
        self.sparkSession.createDataFrame(rows, "model binary").coalesce(1).write.parquet(
            f"{path}/data"
        )


class _Reader(DefaultParamsReader[GenreClassifierModel]):
    def load(self, path: str) -> GenreClassifierModel:
        stage = super().load(path)
        (row,) = self.sparkSession.read.parquet(f"{path}/data").collect()
        stage.model = api.Model(GenreModel.from_bytes(bytes(row.model), path))
        return stage


class GenreClassifier(
    Estimator[GenreClassifierModel],
    _Inputs,
    DefaultParamsWritable,
    DefaultParamsReadable["GenreClassifier"],
):
    """Fits a genre model to a DataFrame, as `genrespark train` does to files."""

    labelCol = _param("labelCol", "the column of genres; rows where it is null are left out")
    groupCol = _param("groupCol", "groups, such as sites, that cross-fitting keeps together")
    weightCol = _param("weightCol", "how much each document counts")
    preset = _param("preset", "default or paper")
    tagger = _param(
        "tagger", "a tagger's file, a saved PerceptronModel, or a pretrained one's name"
    )
    seed = _param("seed", "the random seed", TypeConverters.toInt)

    def __init__(
        self,
        *,
        inputCol: str | None = None,
        tokenCol: str | None = None,
        posCol: str | None = None,
        engine: str | None = None,
        labelCol: str | None = None,
        groupCol: str | None = None,
        weightCol: str | None = None,
        preset: str | None = None,
        tagger: str | None = None,
        seed: int | None = None,
    ) -> None:
        given = {
            name: value for name, value in locals().items() if name not in ("self", "__class__")
        }
        super().__init__()
        self._setDefault(labelCol="genre", preset="default", seed=0)
        self._configure(given)

    def _fit(self, dataset: DataFrame) -> GenreClassifierModel:
        def column(param: str, kind: str) -> Column:
            name = self._optional(param)
            return (column_named(dataset, name) if name else F.lit(None)).cast(kind)

        (slicer, text, tags), nothing = self._source(dataset), F.lit(None).cast("string")
        rows = dataset.select(
            text.alias("text"),
            (nothing if tags is None else tags).alias("tags"),
            F.nullif(F.trim(column("labelCol", "string")), F.lit("")).alias("genre"),
            column("groupCol", "string").alias("group"),
            column("weightCol", "double").alias("weight"),
            *(nothing.alias(name) for name in ("soft", "file", "trouble", "damaged")),
        )
        tagger, seed = load_tagger(self._optional("tagger")), self.getOrDefault("seed")
        extractor = extractor_for(self.getOrDefault("preset"), tagger)
        with plain_errors():
            rows, census = take_census(rows)
            sampling.check_genres(census.labelled)
            recipe = Recipe(tagger, extractor, tuple(sorted(census.labelled)), slicer=slicer)
            examples = gather(rows, census, recipe, self.getOrDefault("engine"), seed)
        fitted = GenreClassifierModel(api.Model(fit_model(examples, census, recipe, seed).model))
        return self._copyValues(fitted)
