"""Labelled documents, reduced to what fitting and evaluation need. Text is tagged only once."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields, is_dataclass
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from genrespark.features.cues import Cues
from genrespark.features.extraction import Extractor, Features
from genrespark.model.classifier import Classifier
from genrespark.model.familiarity import sample_words
from genrespark.model.scores import Scores
from genrespark.text.batch import Tagged

EXCERPT_TOKENS = (5, 10, 20, 40, 80)
"""Each document is also cut to these lengths, to learn how far a short text can be trusted."""


@dataclass(frozen=True)
class Labels:
    shares: NDArray[np.float64]
    """(documents, genres); each row adds up to 1, and a hard label is a single 1."""
    groups: NDArray[np.int64]
    weights: NDArray[np.float64]

    @property
    def genre(self) -> NDArray[np.int64]:
        return self.shares.argmax(axis=1)

    @property
    def memberships(self) -> NDArray[np.float64]:
        return self.shares * self.weights[:, None]


@dataclass(frozen=True)
class Examples:
    labels: Labels
    words: NDArray[np.int64]
    sizes: NDArray[np.int64]
    features: Features
    excerpts: tuple[Features, ...]
    word_samples: NDArray[np.uint64] | None
    sequences: tuple[pa.LargeListArray, ...]
    """For the baselines, if asked for: every token's word hash, and its symbol."""

    @classmethod
    def of(
        cls,
        batch: Tagged,
        sizes: NDArray[np.int64],
        labels: Labels,
        extractor: Extractor,
        *,
        sequences: bool = False,
    ) -> "Examples":
        spans, plain = extractor.spans(batch), extractor.preset == "paper"
        cuts = [np.minimum(spans, spans[:, :1] + size) for size in EXCERPT_TOKENS if not plain]
        kept = (
            (batch.types.table["lower"][batch.ids], extractor.symbols.of(batch))
            if sequences
            else ()
        )
        return cls(
            labels,
            batch.words,
            sizes,
            extractor.extract(batch, spans),
            tuple(extractor.extract(batch, cut) for cut in cuts),
            None if plain else sample_words(batch, spans),
            tuple(pa.LargeListArray.from_arrays(batch.offsets, values) for values in kept),
        )

    def __len__(self) -> int:
        return len(self.words)

    def take(self, rows: NDArray[np.int64]) -> "Examples":
        return _combine([self], lambda arrays: arrays[0].take(rows, **_by_row(arrays[0])))

    @staticmethod
    def concatenate(parts: Sequence["Examples"]) -> "Examples":
        return _combine(parts, lambda a: (np.concatenate if _by_row(a[0]) else pa.concat_arrays)(a))

    def scored_by(self, classifier: Classifier) -> Scores:
        familiarity, samples = classifier.familiarity, self.word_samples
        familiar = None
        if familiarity and samples is not None:
            familiar = familiarity.accepts(familiarity.levels(samples))
        return classifier.judge(self.features, self.words, self.sizes, familiar)


def _by_row(array: Any) -> dict[str, int]:
    return {"axis": 0} if isinstance(array, np.ndarray) else {}


def _combine(parts: Sequence[Any], join: Callable[[Sequence[Any]], Any]) -> Any:
    """Apply `join` to each corresponding array of like values, however deep it lies."""
    first = parts[0]
    if first is None:
        return None
    if isinstance(first, Cues):
        joined = join([pa.LargeListArray.from_arrays(*cues) for cues in parts])
        entries = np.frombuffer(joined.values.buffers()[1], np.uint32, len(joined.values))
        return Cues(np.array(joined.offsets), entries)
    if isinstance(first, tuple):
        return tuple(_combine(alike, join) for alike in zip(*parts, strict=True))
    if is_dataclass(first):
        values = (
            _combine([getattr(p, field.name) for p in parts], join) for field in fields(first)
        )
        return type(first)(*values)  # type: ignore[misc]
    return join(parts)
