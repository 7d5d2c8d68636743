"""How good posteriors are. A document without any counts as wrong."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

THRESHOLDS = (0.3, 0.5, 0.7, 0.8, 0.9, 0.95)
BINS = 10
UNSCORED = "(unscored)"


@dataclass(frozen=True)
class Trial:
    """One test set: true genres, posteriors (NaN rows where unscored), and words."""

    truth: NDArray[np.int64]
    posteriors: NDArray[np.float64]
    words: NDArray[np.int64]

    @property
    def predicted(self) -> NDArray[np.int64]:
        """One past the last genre where unscored."""
        unscored = np.isnan(self.posteriors[:, 0])
        return np.where(unscored, self.posteriors.shape[1], self.posteriors.argmax(axis=1))

    def confusion(self) -> NDArray[np.int64]:
        size = self.posteriors.shape[1]
        cells = np.bincount(self.truth * (size + 1) + self.predicted, minlength=size * (size + 1))
        return cells.reshape(size, size + 1)

    def accuracy(self) -> float:
        return float(np.mean(self.predicted == self.truth))

    def macro_f1(self) -> float:
        """Over the genres that the test set has."""
        confusion = self.confusion()
        true, said = confusion.sum(axis=1), confusion.sum(axis=0)[:-1]
        return float(np.mean(2 * np.diag(confusion)[true > 0] / (true + said)[true > 0]))

    def reliability(self) -> NDArray[np.float64]:
        """(3, `BINS`): documents, their summed top posteriors, and how many were right."""
        scored = ~np.isnan(self.posteriors[:, 0])
        top, right = self.posteriors[scored].max(axis=1), (self.predicted == self.truth)[scored]
        bins = np.minimum(top * BINS, BINS - 1).astype(int)
        return np.array([np.bincount(bins, weights, BINS) for weights in (None, top, right)])

    def calibration_error(self) -> float:
        """The mean gap between confidence and accuracy over equal-width bins, by their sizes."""
        documents, confidence, right = self.reliability()
        return float(np.abs(confidence - right).sum() / max(documents.sum(), 1))


def _ratio(part: float, whole: float) -> float | None:
    return float(part / whole) if whole else None


def _retrieval(trial: Trial, genre: int, kept: NDArray[np.bool_], trials: int) -> dict[str, Any]:
    true = trial.truth == genre
    return {
        "precision": _ratio((kept & true).sum(), kept.sum()),
        "recall": _ratio((kept & true).sum(), true.sum()),
        "words_kept": round(trial.words[kept].sum() / trials),
    }


def summarise(trials: Sequence[Trial], genres: Sequence[str]) -> dict[str, Any]:
    """JSON values: mean and deviation over the trials, then details of all trials together."""
    summary: dict[str, Any] = {}
    for measure in (Trial.accuracy, Trial.macro_f1, Trial.calibration_error):
        values = [measure(trial) for trial in trials]
        deviation = float(np.std(values, ddof=1)) if len(values) > 1 else None
        summary[measure.__name__] = {"mean": float(np.mean(values)), "std": deviation}
    pooled = Trial(*map(np.concatenate, zip(*(vars(t).values() for t in trials), strict=True)))
    confusion = pooled.confusion()
    summary["unscored"] = float(confusion[:, -1].sum() / confusion.sum())
    summary["confusion"] = {
        genre: dict(zip([*genres, UNSCORED], row.tolist(), strict=True))
        for genre, row in zip(genres, confusion, strict=True)
        if row.any()
    }
    summary["genres"] = {
        genre: {
            "documents": round(confusion[number].sum() / len(trials)),
            **_retrieval(pooled, number, pooled.predicted == number, len(trials)),
            "thresholds": {
                str(least): _retrieval(
                    pooled, number, pooled.posteriors[:, number] >= least, len(trials)
                )
                for least in THRESHOLDS
            },
        }
        for number, genre in enumerate(genres)
    }
    summary["reliability"] = [
        {
            "documents": int(documents),
            "confidence": total / documents,
            "accuracy": right / documents,
        }
        for documents, total, right in pooled.reliability().T.tolist()
        if documents
    ]
    return summary
