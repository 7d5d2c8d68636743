"""An interpolated Kneser-Ney language model with one discount."""

import numpy as np
from numpy.typing import NDArray

from genrespark.kernels import kernel
from genrespark.selection.ngrams import NgramIndex, Sequences

DISCOUNT = 0.8


class KneserNey:
    """A model of the symbols below `size`. The uniform distribution lies under its unigrams."""

    def __init__(self, sample: Sequences, *, size: int, order: int) -> None:
        self.index = index = NgramIndex(sample, size=size, order=order)
        longer = slice(size + 1, None)
        left_neighbours = np.bincount(index.suffixes[longer], minlength=len(index))
        # The longest n-grams, and those that open a document, have none and keep their counts.
        counts = np.where(left_neighbours > 0, left_neighbours, index.counts)

        totals = np.bincount(index.prefixes[longer], counts[longer], len(index))
        followers = np.bincount(index.prefixes[longer], minlength=len(index))
        backoffs = np.where(totals > 0, DISCOUNT * followers / np.maximum(totals, 1), 1)

        chances = np.maximum(counts - DISCOUNT, 0)
        words = slice(0, size + 1)
        chances[words] /= max(counts[words].sum(), 1)
        chances[words] += (1 - chances[words].sum()) / size
        for start, stop in zip(index.bounds[1:], index.bounds[2:], strict=False):
            context, shorter = index.prefixes[start:stop], index.suffixes[start:stop]
            chances[start:stop] /= totals[context]
            chances[start:stop] += backoffs[context] * chances[shorter]
        self._log_chances, self._log_backoffs = np.log(chances), np.log(backoffs)

    def log_probabilities(self, text: Sequences) -> NDArray[np.float64]:
        """The natural logarithm of each symbol's probability, given those before it."""
        out = np.empty(len(text.symbols))
        nodes = self.index.find(text)
        _back_off(nodes, text.offsets, self.index.size, self._log_chances, self._log_backoffs, out)
        return out

    def mean_log_probabilities(self, text: Sequences) -> NDArray[np.float64]:
        """Minus each document's cross-entropy; NaN for an empty one."""
        return text.means(self.log_probabilities(text))


@kernel
def _back_off(
    nodes: NDArray[np.int32],
    offsets: NDArray[np.int64],
    start: int,
    log_chances: NDArray[np.float64],
    log_backoffs: NDArray[np.float64],
    out: NDArray[np.float64],
) -> None:
    for document in range(len(offsets) - 1):
        for at in range(offsets[document], offsets[document + 1]):
            total, history = 0.0, nodes.shape[1] - 1
            while nodes[at, history] < 0:
                history -= 1
                if at > offsets[document]:
                    context = nodes[at - 1, history]
                else:
                    context = start if history == 0 else -1
                if context >= 0:
                    total += log_backoffs[context]
            out[at] = total + log_chances[nodes[at, history]]
