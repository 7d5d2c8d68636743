import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=60,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")

# No test may ask a cloud's metadata service for credentials.
os.environ["AWS_EC2_METADATA_DISABLED"] = "true"


@pytest.fixture(scope="session")
def data():
    """Real text and treebanks: GENRESPARK_DATA, or shared/data beside the checkout."""
    folder = Path(os.environ.get("GENRESPARK_DATA", Path(__file__).parents[2] / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip("needs the real data: set GENRESPARK_DATA")
    return folder


@pytest.fixture(scope="session")
def spark():
    """One local session for all tests. It has Spark NLP's jar wherever Spark 3 is installed."""
    import pyspark

    from genrespark.spark.session import get_session

    return get_session("spark-nlp" if pyspark.__version__.startswith("3.") else "compiled")


@pytest.fixture(scope="session")
def spark_with_jar(spark):
    if not spark.version.startswith("3."):
        pytest.skip("the spark-nlp engine is tested on Spark 3.5")
    return spark
