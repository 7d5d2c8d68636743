"""The model as Python users hold it."""

import os
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

import pyarrow as pa

from genrespark.corpus import files
from genrespark.corpus.stored import check_replaceable
from genrespark.errors import GenresparkError
from genrespark.model.explanation import Explanation, explain
from genrespark.model.genre_model import GenreModel, default_model

if TYPE_CHECKING:
    import pandas as pd
    from pyspark.sql import DataFrame


def open_model(path: files.Path | None) -> GenreModel:
    if path is None:
        return default_model()
    return GenreModel.from_bytes(files.read_bytes(path), os.fspath(path))


def _as_arrow(texts: Iterable[str | None]) -> pa.Array | pa.ChunkedArray:
    if isinstance(texts, pa.Array | pa.ChunkedArray):
        return texts
    if isinstance(texts, str):
        texts = [texts]
    elif hasattr(texts, "columns") or isinstance(texts, Mapping):
        raise GenresparkError(
            'classify takes strings, not a table. Pass its column: frame["text"].'
        )
    values = texts if isinstance(texts, list) or hasattr(texts, "dtype") else list(texts)
    try:
        return pa.array(values, pa.large_string(), from_pandas=True)
    except (pa.ArrowException, UnicodeError) as error:
        raise GenresparkError(f"classify takes valid strings, or None: {error}") from None


class Model:
    """A genre model. Get one from `genrespark.load`."""

    def __init__(self, core: GenreModel) -> None:
        self.core = core

    def __repr__(self) -> str:
        return f"<genrespark model {self.fingerprint}: {', '.join(self.genres)}>"

    @property
    def genres(self) -> tuple[str, ...]:
        return self.core.genres

    @property
    def fingerprint(self) -> str:
        """Identifies the model's contents, as in `run.json`."""
        return self.core.fingerprint

    @property
    def priors(self) -> dict[str, float]:
        """The share of documents that the model expects each genre to have."""
        return dict(zip(self.genres, self.core.classifier.calibration.priors.tolist(), strict=True))

    def with_priors(self, priors: Mapping[str, float]) -> "Model":
        """A copy with other priors. Genres that are not named share what is left."""
        return Model(self.core.with_priors(priors))

    def classify(self, texts: Iterable[str | None]) -> "pd.DataFrame":
        """One row per text: `words`, `genre`, `posterior`, each `p_<genre>`, and `reason`.

        Needs no Spark. A pandas Series keeps its index.
        """
        frame = self.core.score(_as_arrow(texts)).to_arrow().to_pandas()
        return frame.set_axis(texts.index) if hasattr(texts, "iloc") else frame  # type: ignore[attr-defined]

    def explain(self, text: str) -> Explanation | None:
        """What favoured the text's genre over the runner-up; None if it cannot be judged."""
        return explain(self.core, text)

    def transform(
        self, df: "DataFrame", text_column: str = "text", engine: str = "compiled"
    ) -> "DataFrame":
        """A Spark DataFrame with the columns of `classify` added.

        Its own columns are left alone: on a clash, the new one takes the prefix `genrespark_`.
        """
        from genrespark.spark.scoring import flattened, with_scores

        return flattened(with_scores(df, self.core, text_column, engine), self.core)

    def save(self, path: files.Path) -> None:
        """Write the model as one file, locally or to S3. It replaces only another model."""
        check_replaceable(path, "model")
        files.write_bytes(path, self.core.to_bytes())
