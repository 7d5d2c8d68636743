"""The features of a genre model. Training and scoring both get them here."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from genrespark.features.body import body_spans, whole_spans
from genrespark.features.cues import Cues, count_cues
from genrespark.features.histogram import WINDOW, passage_statistics
from genrespark.features.passages import Passages
from genrespark.features.symbols import Symbols
from genrespark.text.batch import Tagged, Tokens


@dataclass(frozen=True)
class Features:
    """One row per stretch of tokens."""

    tokens: NDArray[np.int64]
    statistics: NDArray[np.float64]
    cues: Cues | None


@dataclass(frozen=True)
class Extractor:
    """A preset's feature settings.

    `paper` takes the histogram statistics of whole documents. `default` takes their square roots,
    which steadies rare symbols, and lexical cues, both from the body of the page.
    """

    preset: str
    symbols: Symbols
    window: int = WINDOW

    def spans(self, batch: Tokens) -> NDArray[np.int64]:
        """The tokens to judge each document by."""
        return whole_spans(batch) if self.preset == "paper" else body_spans(batch)

    def passages(self, spans: NDArray[np.int64]) -> Passages:
        """The parts of the spans that `extract` reads, and whose tags it needs."""
        return Passages.whole(spans) if self.preset == "paper" else Passages.sampled(spans)

    def extract(self, batch: Tagged, spans: NDArray[np.int64]) -> Features:
        passages = self.passages(spans)
        symbols, size = self.symbols.of(batch), len(self.symbols.names)
        statistics = passage_statistics(symbols, passages, size=size, window=self.window)
        tokens = spans[:, 1] - spans[:, 0]
        if self.preset == "paper":
            return Features(tokens, statistics, None)
        return Features(tokens, np.sqrt(statistics), count_cues(batch, passages))

    def to_json(self) -> dict[str, Any]:
        symbols = {"of_tags": dict(self.symbols.of_tags), "of_words": dict(self.symbols.of_words)}
        return {"preset": self.preset, "symbols": symbols, "window": self.window}

    @classmethod
    def from_json(cls, values: dict[str, Any]) -> "Extractor":
        return cls(values["preset"], Symbols(**values["symbols"]), values["window"])
