"""33 text statistics and word frequencies that need no tags, after Kessler, Nunberg and Schütze.

Each list holds English and German words, and none that is common in the other language.
"""

import numpy as np
from numpy.typing import NDArray

from genrespark.features.flags import WordLists, rates
from genrespark.kernels import kernel
from genrespark.text.batch import Tokens
from genrespark.text.word_types import MIXED, NUMBER, TITLE, UPPER, WordTypes

LONG_WORD = 7
NOVELTY_WINDOW = 100

STATISTICS = (
    "sentence length",
    "deviation of sentence length",
    "word length",
    "deviation of word length",
    "lexical variety",
)
LISTED = {
    "comma": ",",
    "full stop": ".",
    "colon": ":",
    "semicolon": ";",
    "question mark": "? ?? ??? ?!",
    "exclamation mark": "! !! !!! !?",
    "quotation mark": '"',
    "bracket": "( [",
    "dash": "- --",
    "I": "i me my ich mich mir mein meine",
    "we": "we us our wir uns unser unsere",
    "you": "you your du dich dir dein deine euch",
    "it": "it es",
    "he or she": "he she him er sie ihn ihm",
    "the": "the der die das dem des",
    "that": "that dass daß",
    "which": "which welche welcher welches",
    "of": "of von vom",
    "and": "and und",
    "not": "not n't nicht",
    "but": "but aber",
    "because": "because weil",
    "therefore": "therefore however thus deshalb daher jedoch",
    "term of address": "mr mr. mrs mrs. ms. dr dr. herr herrn frau",
}
SHAPES = ("long word", "capitalised word", "word in capitals", "number")
NAMES = (*STATISTICS, *LISTED, *SHAPES)

_LISTS = WordLists(list(LISTED.values()))


def _describe(types: WordTypes, first: int) -> NDArray[np.uint64]:
    flags = _LISTS.describe(types, first)
    shape, length = types.table["shape"][first:], types.table["length"][first:]
    shapes = (
        (shape <= MIXED) & (length >= LONG_WORD),
        shape == TITLE,
        (shape == UPPER) & (length > 1),
        shape == NUMBER,
    )
    for bit, has_shape in enumerate(shapes, len(LISTED)):
        flags[has_shape] |= np.uint64(1 << bit)
    return flags


def surface_features(tokens: Tokens) -> NDArray[np.float64]:
    """Shape (documents, 33), as in `NAMES`: five statistics, then rates per 1,000 tokens."""
    table = tokens.types.table
    statistics = np.empty((len(tokens), len(STATISTICS)))
    sentence_offsets = np.searchsorted(tokens.sentences, tokens.offsets)
    _mean_and_deviation(np.diff(tokens.sentences), sentence_offsets, statistics[:, 0:2])
    letters = np.where(table["shape"] <= MIXED, table["length"], np.uint8(0))
    _mean_and_deviation(letters[tokens.ids], tokens.offsets, statistics[:, 2:4])
    last_seen = np.full(len(table), -1)
    _variety(tokens.ids, tokens.offsets, last_seen, statistics[:, 4])
    flags = tokens.types.column(_describe)[tokens.ids]
    return np.hstack([statistics, rates(flags, tokens.offsets, len(LISTED) + len(SHAPES))])


@kernel
def _mean_and_deviation(
    values: NDArray[np.integer], offsets: NDArray[np.int64], out: NDArray[np.float64]
) -> None:
    """Of each document's values other than 0."""
    for document in range(len(out)):
        count = total = squares = 0
        for at in range(offsets[document], offsets[document + 1]):
            value = int(values[at])
            count += value != 0
            total += value
            squares += value * value
        mean = total / count
        out[document, 0], out[document, 1] = mean, np.sqrt(abs(squares / count - mean * mean))


@kernel
def _variety(
    ids: NDArray[np.int32],
    offsets: NDArray[np.int64],
    last_seen: NDArray[np.int64],
    out: NDArray[np.float64],
) -> None:
    """A type-token ratio that length does not lower: the share of tokens new to their window."""
    for document in range(len(out)):
        start, stop, new = offsets[document], offsets[document + 1], 0
        for at in range(start, stop):
            new += last_seen[ids[at]] < max(start, at - NOVELTY_WINDOW)
            last_seen[ids[at]] = at
        out[document] = new / (stop - start)
