"""A self-contained genre model: tagger, feature settings and fitted arrays, and its file."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields, replace
from functools import cache, cached_property, lru_cache
from importlib import resources
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from genrespark import archive
from genrespark.features.extraction import Extractor
from genrespark.model.calibration import Calibration
from genrespark.model.classifier import Classifier
from genrespark.model.cue_weights import CueWeights
from genrespark.model.familiarity import Familiarity
from genrespark.model.priors import resolve_priors
from genrespark.model.projection import Projection
from genrespark.model.qda import Gaussians
from genrespark.model.scores import MAX_DOCUMENT_BYTES, Scores
from genrespark.text.batch import Tagged, Tokens
from genrespark.text.perceptron import Perceptron
from genrespark.text.tagger import Tagger
from genrespark.text.tokeniser import as_strings, byte_bounds, count_words, slices, tokenise

FORMAT_VERSION = 1
SLICE_BYTES = 12 << 20
"""Text taken through each step at once: enough to repay loading that step's tables into cache."""

_PARTS = {
    "projection": Projection,
    "gaussians": Gaussians,
    "calibration": Calibration,
    "cue_weights": CueWeights,
    "familiarity": Familiarity,
}


def tokenise_within_limit(texts: pa.LargeStringArray) -> tuple[Tokens, NDArray[np.int64]]:
    """One of `slices` as tokens, and its sizes in bytes. A text past the limit gets no tokens."""
    sizes = np.diff(byte_bounds(texts))
    if sizes.max(initial=0) > MAX_DOCUMENT_BYTES:  # then it has the slice to itself
        return replace(tokenise(pa.array([""])), words=count_words(texts)), sizes
    return tokenise(texts), sizes


@dataclass(frozen=True, eq=False)
class GenreModel:
    tagger: Tagger
    extractor: Extractor
    classifier: Classifier

    @property
    def genres(self) -> tuple[str, ...]:
        return self.classifier.genres

    @property
    def centres(self) -> NDArray[np.float64]:
        """(genres, 2): each genre's mean in the plane of `Scores.coordinates`."""
        return self.classifier.gaussians.means[:, :2]

    @property
    def spreads(self) -> NDArray[np.float64]:
        """(genres, 2, 2): each genre's covariance in that plane."""
        return self.classifier.gaussians.covariances[:, :2, :2]

    def score(self, texts: pa.Array | pa.ChunkedArray) -> Scores:
        """Judge texts with the compiled engine."""
        parts = map(tokenise_within_limit, slices(as_strings(texts), SLICE_BYTES))
        return Scores.concatenate([self.score_tokens(*part) for part in parts])

    def score_tokens(self, batch: Tokens, sizes: NDArray[np.int64]) -> Scores:
        """Judge documents whose texts had `sizes` bytes, tagging what is needed if none is yet."""
        spans, classifier = self.extractor.spans(batch), self.classifier
        familiar = np.ones(len(batch), np.bool_)
        if familiarity := classifier.familiarity:
            familiar = familiarity.accepts(familiarity.sample_levels(batch, spans))
            # Of the rest, often half of a crawl, it only matters whether they are too short.
            spans[~familiar] = np.minimum(spans, spans[:, :1] + classifier.least_tokens)[~familiar]
        if not isinstance(batch, Tagged):
            batch = self.tagger.tag(batch, self.extractor.passages(spans).spans)
        return classifier.judge(self.extractor.extract(batch, spans), batch.words, sizes, familiar)

    def with_priors(self, priors: Mapping[str, float]) -> "GenreModel":
        """A copy for a corpus with these shares of genres; those not named share the rest."""
        old = self.classifier.calibration
        calibration = replace(old, priors=resolve_priors(priors, self.genres, old.priors))
        return replace(self, classifier=replace(self.classifier, calibration=calibration))

    @cached_property
    def fingerprint(self) -> str:
        return archive.digest(self._contents())

    def _contents(self) -> archive.Contents:
        classifier = self.classifier
        parts: dict[str, archive.Contents] = {
            "tagger": self.tagger.perceptron.contents(),
            "features": (self.extractor.to_json(), {}),
            "classifier": ({"genres": list(self.genres), "least": classifier.least_tokens}, {}),
        }
        for name in _PARTS:
            if (part := getattr(classifier, name)) is not None:
                arrays = {field.name: getattr(part, field.name) for field in fields(part)}
                parts[name] = {}, {key: array for key, array in arrays.items() if array is not None}
        return archive.nest(parts)

    @cached_property
    def _bytes(self) -> bytes:
        return archive.pack("model", FORMAT_VERSION, self._contents())

    def to_bytes(self) -> bytes:
        return self._bytes

    @classmethod
    def from_bytes(cls, data: bytes, name: str = "The model") -> "GenreModel":
        contents = archive.unpack("model", FORMAT_VERSION, data, name)
        header = contents[0]
        parts: dict[str, Any] = {
            key: kind(**archive.part(contents, key)[1])
            for key, kind in _PARTS.items()
            if key in header
        }
        model = cls(
            Tagger(Perceptron.from_contents(archive.part(contents, "tagger"))),
            Extractor.from_json(header["features"]),
            Classifier(
                tuple(header["classifier"]["genres"]), header["classifier"]["least"], **parts
            ),
        )
        vars(model)["_bytes"] = data
        return model

    def __reduce__(self) -> tuple[Callable[[bytes], "GenreModel"], tuple[bytes]]:
        return _opened, (self.to_bytes(),)


@lru_cache(maxsize=2)
def _opened(data: bytes) -> GenreModel:
    """A worker that is sent the same model for many tasks opens it once."""
    return GenreModel.from_bytes(data)


@cache
def default_model() -> GenreModel:
    """The packaged model of English web genres."""
    return GenreModel.from_bytes(
        resources.files("genrespark").joinpath("data/web.model").read_bytes()
    )
