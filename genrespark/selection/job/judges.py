"""Score a pool's documents for each part of a selection: by a target, or by genre."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from genrespark.corpus.batches import Batch
from genrespark.corpus.filtering.stored_scores import StoredScores, read_outputs
from genrespark.corpus.filtering.summary import codes_of
from genrespark.model.genre_model import SLICE_BYTES, GenreModel, tokenise_within_limit
from genrespark.selection.measures.base import Measure
from genrespark.text.tagger import Tagger
from genrespark.text.tokeniser import as_strings, slices


class Verdicts(NamedTuple):
    words: NDArray[np.int64]
    scores: NDArray[np.float64]
    """(documents, parts)."""
    competes: NDArray[np.bool_]
    """(documents, parts): whether the part may take the document."""


@dataclass(frozen=True)
class ByTarget:
    measure: Measure[Any]
    tagger: Tagger | None

    def for_piece(self, number: int) -> Callable[[Batch], Verdicts]:
        return self._judge

    def _judge(self, batch: Batch) -> Verdicts:
        words, scores = [], []
        for texts in slices(as_strings(batch.texts), SLICE_BYTES):
            tokens, _ = tokenise_within_limit(texts)
            words.append(tokens.words)
            scores.append(self.measure.score(self.tagger.tag(tokens) if self.tagger else tokens))
        joined = np.concatenate(scores)
        return Verdicts(np.concatenate(words), joined, np.ones(joined.shape, np.bool_))


@dataclass(frozen=True)
class ByGenre:
    """A document competes only for its likeliest genre, with its posterior as its score."""

    genres: Sequence[str]
    model: GenreModel
    stored: Sequence[list[str] | None]
    """For each piece, the files of an earlier `filter` that hold its posteriors, if any do."""

    def for_piece(self, number: int) -> Callable[[Batch], Verdicts]:
        if (paths := self.stored[number]) is None:
            return lambda batch: self._verdicts(self.model.score(batch.texts).to_arrow())
        posteriors_of = StoredScores(read_outputs(paths))
        return lambda batch: self._verdicts(posteriors_of(batch))

    def _verdicts(self, posteriors: pa.Table) -> Verdicts:
        competes = codes_of(posteriors["genre"], self.genres)[:, None] == range(len(self.genres))
        scores = np.broadcast_to(posteriors["posterior"].to_numpy()[:, None], competes.shape)
        return Verdicts(posteriors["words"].to_numpy(), scores, competes)


Judge = ByTarget | ByGenre
