"""Check Java before Spark starts, because Spark's own complaints do not say what to do."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pyspark

from genrespark.errors import GenresparkError

_ADVICE = (
    "Install Java 17 (apt install openjdk-17-jre-headless, brew install openjdk@17, or "
    "conda install -c conda-forge openjdk=17) and set JAVA_HOME to its folder."
)


def suitable_versions(spark_version: str) -> range:
    """Spark 3.5's Arrow cannot allocate memory after Java 20; Spark 4 needs 17."""
    major, minor = map(int, spark_version.split(".")[:2])
    if major == 3:
        return range(8, 21)
    return range(17, 24 if (major, minor) < (4, 2) else 100)


def check_java() -> None:
    home = os.environ.get("JAVA_HOME")
    java = shutil.which("java", path=Path(home, "bin") if home else None)
    if java is None:
        where = f"JAVA_HOME is {home}, which has no bin/java" if home else "none is on the PATH"
        raise GenresparkError(f"Spark needs Java, and {where}. {_ADVICE}")
    said = subprocess.run([java, "-version"], capture_output=True, text=True, check=False).stderr
    if not (match := re.search(r'version "(?:1\.)?(\d+)', said)):
        raise GenresparkError(f"Spark needs Java, and {java} does not run. {_ADVICE}")
    check_version(java, int(match[1]))


def check_version(java: str, version: int) -> None:
    if version not in suitable_versions(pyspark.__version__):
        raise GenresparkError(
            f"{java} is Java {version}, which Spark {pyspark.__version__} cannot use. {_ADVICE}"
        )
