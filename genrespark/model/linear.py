"""An affine map whose result for a row never depends on the other rows, as BLAS's does."""

import numpy as np
from numpy.typing import NDArray

from genrespark.kernels import kernel


@kernel
def _affine(
    rows: NDArray[np.float64],
    matrix: NDArray[np.float64],
    shift: NDArray[np.float64],
    out: NDArray[np.float64],
) -> None:
    for row in range(len(rows)):
        target = out[row]
        for column in range(len(shift)):
            target[column] = shift[column]
        for inner in range(len(matrix)):
            factor, weights = rows[row, inner], matrix[inner]
            for column in range(len(shift)):
                target[column] += factor * weights[column]


def affine(
    rows: NDArray[np.float64], matrix: NDArray[np.float64], shift: NDArray[np.float64]
) -> NDArray[np.float64]:
    """`rows @ matrix + shift`."""
    out = np.empty((len(rows), len(shift)))
    _affine(*(np.ascontiguousarray(a, np.float64) for a in (rows, matrix, shift)), out)
    return out
