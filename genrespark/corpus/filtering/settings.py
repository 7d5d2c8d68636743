"""What a user asks of `filter`, and what an output folder holds fixed from its first run."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import msgspec
import pyarrow as pa

from genrespark.corpus import files
from genrespark.corpus.filtering.keep import spell_keep, subset_folders
from genrespark.corpus.folder import FORMAT_VERSION
from genrespark.corpus.layout import Layout
from genrespark.corpus.records import Columns
from genrespark.corpus.writer import ERRORS


@dataclass(frozen=True, kw_only=True)
class Request:
    """The options of `genrespark filter`. None stands for the default, or `source`'s value."""

    inputs: Sequence[files.Path]
    keep: str | Mapping[str, float] | None = None
    model: files.Path | None = None
    engine: str | None = None
    text_column: str | None = None
    id_column: str | None = None
    source: files.Path | None = None
    overwrite: bool = False
    redo: Sequence[files.Path] = ()
    sample: float | None = None


class Choices(msgspec.Struct, frozen=True, kw_only=True):
    """The settings that decide an output's rows."""

    fingerprint: str
    genres: tuple[str, ...]
    keep: dict[str, float]
    engine: str
    text_column: str
    id_column: str
    sample: float | None

    @property
    def columns(self) -> Columns:
        return Columns(self.text_column, self.id_column, only=not self.keep)

    def differences(self, now: "Choices") -> list[str]:
        before, after = self._as_options(), now._as_options()
        return [
            f"{option} was {before[option]} and is now {after[option]}"
            for option in before
            if before[option] != after[option]
        ]

    def _as_options(self) -> dict[str, object]:
        return {
            "--keep": spell_keep(self.keep) or "not given",
            "--model": self.fingerprint,
            "--engine": self.engine,
            "--text-column": self.text_column,
            "--id-column": self.id_column,
            "--sample": self.sample or "not given",
        }


class Settings(msgspec.Struct, frozen=True):
    choices: Choices
    layout: Layout
    format_version: int = FORMAT_VERSION

    @property
    def posteriors_schema(self) -> pa.Schema:
        return pa.schema(
            {
                "id": self.layout.id_type,
                "file": pa.string(),
                "position": pa.int64(),
                "words": pa.int64(),
                "genre": pa.string(),
                "posterior": pa.float64(),
                **{f"p_{genre}": pa.float64() for genre in self.choices.genres},
                "reason": pa.string(),
            }
        )

    @property
    def subsets(self) -> dict[str, str]:
        """The dataset of each genre that is kept."""
        return subset_folders(list(self.choices.keep))

    @property
    def datasets(self) -> dict[str, pa.Schema]:
        subsets = dict.fromkeys(self.subsets.values(), self.layout.schema)
        return {"posteriors": self.posteriors_schema, "errors": ERRORS, **subsets}


def settings_for(choices: Choices, inputs: pa.Schema) -> Settings:
    ours = {"genre": pa.string(), "posterior": pa.float64()}
    return Settings(choices, Layout.of(inputs, choices.id_column, ours))
