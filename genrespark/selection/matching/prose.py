"""Tell prose from keyword lists and repeated phrases, which are richer in the target's words.

Each test takes its limit from the target, so a target that is itself a list rules nothing out.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from genrespark.features.sequences import Sequences
from genrespark.kernels import kernel
from genrespark.selection.kneser_ney import DISCOUNT
from genrespark.selection.ngrams import NgramIndex

_CLEAR_ORDER = 0.1
_EXTRA_REPEATS = 0.4
_SHARE_OF_NEW_WORDS, _ENOUGH_NEW_WORDS = 0.1, 3


class Reading(NamedTuple):
    """Documents in the target's vocabulary, with three facts about each token."""

    text: Sequences
    nodes: NDArray[np.int32]
    """The target's n-grams that end at it."""
    repeated: NDArray[np.bool_]
    alphabetic: NDArray[np.bool_]


class ProseTest:
    """Prose has its words in order, does not mostly repeat itself, and has a few new words."""

    def __init__(self, target: Reading, index: NgramIndex) -> None:
        self._log_ratios = _order_log_ratios(index)
        self._least_order = _least_order(target.text, index.size)
        self._most_repeats = target.repeated.mean() + _EXTRA_REPEATS
        # Good and Turing: new words will be as frequent as words seen once have been.
        self._new_word_rate = np.mean((index.counts[target.text.symbols] == 1) & target.alphabetic)

    def passes(self, documents: Reading) -> NDArray[np.bool_]:
        text, nodes, repeated, alphabetic = documents
        too_few_to_tell = self._new_word_rate * np.diff(text.offsets) < _ENOUGH_NEW_WORDS
        new_words = text.means((text.symbols == 0) & alphabetic)
        return (
            (_order(text, nodes, self._log_ratios) > self._least_order)
            & (text.means(repeated) < self._most_repeats)
            & ((new_words > _SHARE_OF_NEW_WORDS * self._new_word_rate) | too_few_to_tell)
        )


def _order_log_ratios(index: NgramIndex) -> NDArray[np.float32]:
    """How much likelier a word is after the one before it than on its own.

    The node of a pair has the pair's value, and that of a word the value of its unseen pairs.
    """
    words, pairs = slice(0, index.bounds[1]), slice(index.bounds[1], index.bounds[2])
    first, second, counts = index.prefixes[pairs], index.suffixes[pairs], index.counts[pairs]
    totals = np.bincount(first, counts, words.stop)
    followers = np.bincount(first, minlength=words.stop)
    unseen = np.where(totals > 0, DISCOUNT * followers / np.maximum(totals, 1), 1)
    alone = index.counts[words] / index.counts[words].sum()
    seen = (counts - DISCOUNT) / totals[first] / alone[second] + unseen[first]
    return np.log(np.r_[unseen, seen]).astype(np.float32)


def _least_order(target: Sequences, size: int) -> float:
    """Between the target's second half and the same backwards, as its first half judges them."""
    first, second = np.array_split(target.symbols, 2)
    index = NgramIndex(Sequences(first, np.array([0, len(first)])), size=size, order=2)
    both = Sequences(np.r_[second, second[::-1]], np.arange(3) * len(second))
    forwards, backwards = _order(both, index.find(both), _order_log_ratios(index))
    return min(0, (forwards + backwards) / 2) if forwards - backwards > _CLEAR_ORDER else -np.inf


def _order(
    text: Sequences, nodes: NDArray[np.int32], log_ratios: NDArray[np.float32]
) -> NDArray[np.float64]:
    values = np.zeros(len(nodes), np.float32)
    _look_up_pairs(nodes, text.offsets, log_ratios, values)
    return text.means(values)


@kernel
def _look_up_pairs(
    nodes: NDArray[np.int32],
    offsets: NDArray[np.int64],
    log_ratios: NDArray[np.float32],
    out: NDArray[np.float32],
) -> None:
    for document in range(len(offsets) - 1):
        for at in range(offsets[document] + 1, offsets[document + 1]):
            # A pair's node is above every word's, and a pair that the target lacks is -1.
            out[at] = log_ratios[max(nodes[at, 1], nodes[at - 1, 0])]
