"""Spark NLP's jar: which one the installed packages need, and whether a session has it."""

from importlib import metadata

import pyspark
from py4j.protocol import Py4JError
from pyspark.sql import SparkSession

from genrespark.errors import GenresparkError

# Neural runtimes, cloud clients and document readers: a gigabyte that the tagger never loads.
_UNUSED = (
    "com.johnsnowlabs.nlp:tensorflow-cpu_{scala}",
    "com.johnsnowlabs.nlp:jsl-llamacpp-cpu_{scala}",
    "com.johnsnowlabs.nlp:jsl-openvino-cpu_{scala}",
    "com.microsoft.onnxruntime:onnxruntime",
    "org.rocksdb:rocksdbjni",
    "com.google.cloud:google-cloud-storage",
    "org.apache.poi:poi-ooxml",
    "org.apache.poi:poi-scratchpad",
)


def settings() -> dict[str, str]:
    """The Spark settings that fetch the jar from Maven Central."""
    scala = "2.12" if pyspark.__version__.startswith("3.") else "2.13"
    version = metadata.version("spark-nlp")
    return {
        "spark.jars.packages": f"com.johnsnowlabs.nlp:spark-nlp_{scala}:{version}",
        "spark.jars.excludes": ",".join(_UNUSED).format(scala=scala),
        "spark.serializer": "org.apache.spark.serializer.KryoSerializer",
        "spark.kryoserializer.buffer.max": "1g",
    }


def unresolved() -> GenresparkError:
    return GenresparkError(
        f"Could not fetch Spark NLP's jar, {settings()['spark.jars.packages']}. Check that Maven "
        "Central can be reached, and install the tested pair of packages: "
        "pip install 'pyspark==3.5.*' spark-nlp==5.5.3. The compiled engine needs no jar."
    )


def require(spark: SparkSession) -> None:
    """Stop with advice unless the session's jar is the one that the Python package expects."""
    wanted = metadata.version("spark-nlp")
    advice = (
        "Pass --properties-file conf/spark-nlp.conf to spark-submit, or build the session with "
        f"genrespark.spark.jar.settings(), which fetch {settings()['spark.jars.packages']}."
    )
    try:
        found = spark._jvm.com.johnsnowlabs.util.Build.version()  # type: ignore[union-attr]
    except (TypeError, Py4JError):  # py4j takes a missing class for a package, and cannot call it
        raise GenresparkError(
            f"This Spark session does not have Spark NLP's jar. {advice}"
        ) from None
    if found != wanted:
        raise GenresparkError(
            f"This Spark session has Spark NLP's jar {found}, but the Python package is {wanted}. "
            f"Run pip install spark-nlp=={found}, or change the jar. {advice}"
        )
