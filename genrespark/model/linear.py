"""An affine map whose result for a row never depends on the other rows, as BLAS's does."""

import numpy as np
from numpy.typing import NDArray

from genrespark.kernels import kernel

_ROWS = 128


@kernel
def _affine(
    rows: NDArray[np.float64],
    matrix: NDArray[np.float64],
    shift: NDArray[np.float64],
    block: NDArray[np.float64],
    out: NDArray[np.float64],
) -> None:
    # The innermost loop runs over rows, which vectorises however few the columns are.
    for first in range(0, len(rows), _ROWS):
        size = min(_ROWS, len(rows) - first)
        for row in range(size):
            for inner in range(len(matrix)):
                block[inner, row] = rows[first + row, inner]
        totals = block[-1]
        for column in range(len(shift)):
            for row in range(_ROWS):
                totals[row] = shift[column]
            for inner in range(len(matrix)):
                weight, values = matrix[inner, column], block[inner]
                if weight != 0:
                    for row in range(_ROWS):
                        totals[row] += weight * values[row]
            for row in range(size):
                out[first + row, column] = totals[row]


def affine(
    rows: NDArray[np.float64], matrix: NDArray[np.float64], shift: NDArray[np.float64]
) -> NDArray[np.float64]:
    """`rows @ matrix + shift`."""
    out, block = np.empty((len(rows), len(shift))), np.zeros((len(matrix) + 1, _ROWS))
    _affine(*(np.ascontiguousarray(a, np.float64) for a in (rows, matrix, shift)), block, out)
    return out
