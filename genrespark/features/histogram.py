"""Statistics of sliding part-of-speech histograms (Feldman et al., 2009)."""

import numpy as np
from numpy.typing import NDArray

from genrespark.kernels import kernel

WINDOW = 5


@kernel
def _moments(
    symbols: NDArray[np.uint8],
    spans: NDArray[np.int64],
    window: int,
    shared: NDArray[np.uint16],
    sums: NDArray[np.int64],
    squares: NDArray[np.int64],
) -> None:
    """Each symbol's count, and its square, summed over each document's windows.

    A count's square is the number of ordered pairs of that symbol in the window, and two tokens
    `gap` apart share `window - gap` windows. That includes windows which stick out past an end of
    the document; they are taken away afterwards.
    """
    for document in range(len(sums)):
        own = symbols[spans[document, 0] : spans[document, 1]]
        size, total, square = len(own), sums[document], squares[document]
        if size < window:
            continue
        shared[:size] = window
        for gap in range(1, window):
            later, pairs = own[gap:], np.uint16(2 * (window - gap))
            for at in range(size - gap):
                shared[at] += pairs if own[at] == later[at] else np.uint16(0)
        for at in range(size):
            total[own[at]] += window
            square[own[at]] += shared[at]
        for inside in range(1, window):
            for part in (own[:inside], own[size - inside :]):
                for symbol in part:
                    total[symbol] -= 1
                    for other in part:
                        square[symbol] -= symbol == other


def span_statistics(
    symbols: NDArray[np.uint8], spans: NDArray[np.int64], *, size: int, window: int = WINDOW
) -> NDArray[np.float64]:
    """`window_statistics` of the stretches `symbols[start:stop]`, given as rows of `spans`."""
    lengths = spans[:, 1] - spans[:, 0]
    sums, squares = np.zeros((2, len(lengths), size), np.int64)
    _moments(symbols, spans, window, np.empty(lengths.max(initial=0), np.uint16), sums, squares)
    windows = np.maximum(lengths - window + 1, 1)[:, None]
    return np.hstack([sums, np.sqrt(squares * windows - sums * sums)]) / windows


def window_statistics(
    symbols: NDArray[np.uint8], offsets: NDArray[np.int64], *, size: int, window: int = WINDOW
) -> NDArray[np.float64]:
    """Mean and deviation of every sliding histogram: shape (documents, 2 * size).

    `size` is the number of different symbols, and `window` is at most 255. A document shorter
    than the window has no histograms, and a row of zeros.
    """
    spans = np.column_stack([offsets[:-1], offsets[1:]])
    return span_statistics(symbols, spans, size=size, window=window)
