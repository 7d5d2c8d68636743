"""Fit cue weights by ridge regression, once for each fold."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from genrespark.features.cues import SLOTS, Cues
from genrespark.model.cue_weights import CueWeights, tf_idf

PENALTY = 0.3
"""Cross-validated accuracy is flat from half this to twice this, since the QDA rescales scores."""

_IDF_POWER = 0.7
_CONSTANT = 0.3  # a feature that every document has, which gives the intercept
_TOLERANCE = 5e-3
_MAX_STEPS = 100
_MAX_COLUMNS = 96
_CHUNK = 1 << 24


@dataclass(frozen=True)
class CrossFit:
    by_fold: list[CueWeights]
    """Each has not seen the documents of its fold."""
    average: CueWeights


def inverse_document_frequencies(cues: Cues) -> NDArray[np.int16]:
    """Damped idf; 0 for a cue that only one document has."""
    frequencies = np.zeros(SLOTS, np.int64)
    for start in range(0, len(cues.entries), _CHUNK):
        frequencies += np.bincount(cues.entries[start : start + _CHUNK] >> 8, minlength=SLOTS)
    idf = (1 + np.log(len(cues.offsets) / (1 + frequencies))) ** _IDF_POWER
    return np.where(frequencies > 1, np.rint(64 * idf), 0).astype(np.int16)


def design_matrix(cues: Cues, idf: NDArray[np.int16]) -> sparse.csr_array:
    """tf-idf with one column per cue in use, which keeps the weights of small sets in cache."""
    column_of = np.maximum(np.cumsum(idf > 0, dtype=np.int32) - 1, 0)
    columns = np.empty(len(cues.entries), np.int32)
    for start in range(0, len(columns), _CHUNK):
        columns[start : start + _CHUNK] = column_of[cues.entries[start : start + _CHUNK] >> 8]
    shape = len(cues.offsets) - 1, column_of[-1] + 1
    return sparse.csr_array((tf_idf(cues, idf), columns, cues.offsets.astype(np.int32)), shape)


def solve(
    matrix: sparse.csr_array, targets: NDArray[np.float32], weights: NDArray[np.float32]
) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """Ridge coefficients and intercepts; each column of `targets` has its own document weights.

    Conjugate gradients on the dual problem. scikit-learn's solvers take one column at a time, and
    would read the matrix that many times more often.
    """
    roots = np.sqrt(weights)
    residual = roots * targets
    dual, direction = np.zeros_like(residual), residual.copy()
    norms = initial = (residual**2).sum(axis=0)
    for _ in range(_MAX_STEPS):
        weighted = roots * direction
        image = matrix @ (matrix.T @ weighted) + _CONSTANT**2 * weighted.sum(axis=0)
        image = roots * image + PENALTY * direction
        step = norms / ((direction * image).sum(axis=0) + 1e-30)
        dual += step * direction
        residual -= step * image
        before, norms = norms, (residual**2).sum(axis=0)
        if (norms <= _TOLERANCE**2 * initial).all():
            break
        direction = residual + norms / (before + 1e-30) * direction
    return matrix.T @ (roots * dual), _CONSTANT**2 * (roots * dual).sum(axis=0)


def cross_fit(
    cues: Cues, labels: NDArray[np.float64], weights: NDArray[np.float64], folds: NDArray[np.int64]
) -> CrossFit:
    """One score per genre but the last, which the others determine."""
    idf = inverse_document_frequencies(cues)
    matrix, count, scores = design_matrix(cues, idf), folds.max() + 1, labels.shape[1] - 1
    # Halfway to equal genres: a small genre gets a usable score, a large one keeps its evidence.
    balanced = weights * (labels @ (weights @ labels / weights.sum() * (scores + 1)) ** -0.5)
    centred = labels - 1 / (scores + 1)
    coefficients = np.zeros((count * scores, SLOTS), np.float32)
    intercepts = np.zeros(count * scores)
    for start in range(0, count * scores, _MAX_COLUMNS):
        columns = np.arange(start, min(start + _MAX_COLUMNS, count * scores))
        seen = balanced[:, None] * (folds[:, None] != columns // scores)
        targets = np.ascontiguousarray(centred[:, columns % scores], np.float32)
        found, intercepts[columns] = solve(matrix, targets, seen.astype(np.float32))
        coefficients[np.ix_(columns, idf > 0)] = found.T[:, : np.count_nonzero(idf)]
    stacked = coefficients.reshape(count, scores, SLOTS), intercepts.reshape(count, scores)
    by_fold = [CueWeights.rounded(idf, *fold) for fold in zip(*stacked, strict=True)]
    return CrossFit(by_fold, CueWeights.rounded(idf, *(part.mean(axis=0) for part in stacked)))
