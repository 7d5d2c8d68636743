"""Statistics of sliding part-of-speech histograms (Feldman et al., 2009)."""

import numpy as np
from numpy.typing import NDArray

from genrespark.features.passages import Passages
from genrespark.kernels import kernel

WINDOW = 5


@kernel
def _add_moments(
    own: NDArray[np.uint8],
    window: int,
    shared: NDArray[np.uint16],
    total: NDArray[np.int64],
    square: NDArray[np.int64],
) -> None:
    """Add each symbol's count, and its square, over the windows of one passage.

    A count's square is the number of ordered pairs of that symbol in the window, and two tokens
    `gap` apart share `window - gap` windows. That includes windows which stick out past an end of
    the passage; they are taken away afterwards.
    """
    size = len(own)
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


@kernel
def _statistics(
    symbols: NDArray[np.uint8],
    passages: Passages,
    window: int,
    shared: NDArray[np.uint16],
    moments: NDArray[np.int64],
    out: NDArray[np.float64],
) -> None:
    total, square = moments[0], moments[1]
    for document in range(len(out)):
        windows = 0
        for start, stop in passages.spans[
            passages.offsets[document] : passages.offsets[document + 1]
        ]:
            if stop - start >= window:
                _add_moments(symbols[start:stop], window, shared, total, square)
                windows += stop - start - window + 1
        for symbol in range(len(total)):
            spread = np.sqrt(square[symbol] * windows - total[symbol] ** 2)
            out[document, symbol] = total[symbol] / max(windows, 1)
            out[document, len(total) + symbol] = spread / max(windows, 1)
            total[symbol] = square[symbol] = 0


def passage_statistics(
    symbols: NDArray[np.uint8], passages: Passages, *, size: int, window: int = WINDOW
) -> NDArray[np.float64]:
    """`window_statistics` over the windows of all of each document's passages."""
    out = np.empty((len(passages.offsets) - 1, 2 * size))
    shared = np.empty(passages.lengths.max(initial=0), np.uint16)
    _statistics(symbols, passages, window, shared, np.zeros((2, size), np.int64), out)
    return out


def window_statistics(
    symbols: NDArray[np.uint8], offsets: NDArray[np.int64], *, size: int, window: int = WINDOW
) -> NDArray[np.float64]:
    """Mean and deviation of every sliding histogram: shape (documents, 2 * size).

    `size` is the number of different symbols, and `window` is at most 255. A document shorter
    than the window has no histograms, and a row of zeros.
    """
    spans = np.column_stack([offsets[:-1], offsets[1:]])
    return passage_statistics(symbols, Passages.whole(spans), size=size, window=window)
