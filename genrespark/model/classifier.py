"""The fitted chain from features to posteriors, and its reasons for giving none."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from genrespark.features.extraction import Features
from genrespark.model import scores
from genrespark.model.calibration import Calibration
from genrespark.model.cue_weights import CueWeights
from genrespark.model.familiarity import Familiarity
from genrespark.model.projection import Projection
from genrespark.model.qda import Gaussians

_BYTES_A_TOKEN = 20
"""A text with more, and few tokens, is not short but has no words: base64, say, or Chinese."""


@dataclass(frozen=True)
class Classifier:
    """Standardiser, PCA and QDA. The `default` preset adds cue scores and familiarity."""

    genres: tuple[str, ...]
    least_tokens: int
    projection: Projection
    gaussians: Gaussians
    calibration: Calibration
    cue_weights: CueWeights | None = None
    familiarity: Familiarity | None = None

    def points(self, features: Features) -> NDArray[np.float64]:
        """What the QDA sees: principal components, then cue scores."""
        components = self.projection.transform(features.statistics)
        if self.cue_weights is None or features.cues is None:
            return components
        return np.hstack([components, self.cue_weights.scores(features.cues)])

    def judge(
        self,
        features: Features,
        words: NDArray[np.int64],
        sizes: NDArray[np.int64],
        familiar: NDArray[np.bool_] | None,
    ) -> scores.Scores:
        """Score documents of so many words and bytes, given which ones `familiarity` accepts."""
        points = self.points(features)
        likelihoods = self.gaussians.log_likelihoods(points)
        posteriors = self.calibration.posteriors(likelihoods, features.tokens)
        coordinates = np.zeros((len(points), 2))
        coordinates[:, : points.shape[1]] = points[:, :2]

        reasons = np.zeros(len(points), np.uint8)
        short = features.tokens < self.least_tokens
        reasons[short] = scores.TOO_SHORT
        if self.familiarity is not None and familiar is not None:
            wordless = sizes > _BYTES_A_TOKEN * features.tokens + 100
            reasons[np.where(short, wordless, ~familiar)] = scores.UNFAMILIAR
        reasons[features.tokens == 0] = scores.EMPTY
        reasons[sizes > scores.MAX_DOCUMENT_BYTES] = scores.TOO_LONG
        posteriors[reasons != scores.SCORED] = coordinates[reasons != scores.SCORED] = np.nan
        return scores.Scores(self.genres, words, posteriors, reasons, coordinates)
