"""The compiled engine: Spark NLP's greedy perceptron tagging, as sums of 16-bit rows.

Features that always fire together are added up beforehand, and each word's rows are looked up
once, so a token costs nine vector additions, or nothing if the tag book has it.
"""

import numpy as np
from numpy.typing import NDArray

from genrespark.kernels import LANES, aligned, best_lane, kernel, prefetch
from genrespark.text.batch import Tokens
from genrespark.text.hashing import HashIndex, hash_words
from genrespark.text.perceptron import TEMPLATES, Perceptron
from genrespark.text.word_types import PLAIN, WordTypes

# What a word holds: where its weights begin for each role, then its tag or its `after_tag` row.
_OWN, _SUFFIX, _INITIAL, _BEFORE, _TWO_BEFORE, _AFTER, _TWO_AFTER, _ENTRY = range(8)
_ROLES = ("i word", "i suffix", "i pref1", "i-1 word", "i-2 word", "i+1 word", "i+2 word")
_FAMILIES = ("", "!HYPEN", "!YEAR", "!DIGITS")  # as Spark NLP spells them
_MARGINS = ("-START-", "-START2-", "-END-", "-END2-")
_LIMIT = 32_000


@kernel
def _decode(
    ids: NDArray[np.uint32],
    sentences: NDArray[np.int64],
    words: NDArray[np.int32],
    margins: NDArray[np.int32],
    weights: NDArray[np.int16],
    after_tag: NDArray[np.int32],
    history: NDArray[np.int32],
    context: NDArray[np.int32],
    found: NDArray[np.uint8],
    undecided: NDArray[np.uint32],
    tags: NDArray[np.uint8],
) -> None:
    """`context` and `found` hold one sentence's words and tags, from position 2 on."""
    start_tag, width = len(history) - 2, weights.shape[1]
    for role in range(8):
        context[0, role], context[1, role] = margins[0, role], margins[1, role]
    found[0], found[1] = start_tag + 1, start_tag
    for sentence in range(len(sentences) - 1):
        first = np.uint64(sentences[sentence])
        size, count = np.uint32(sentences[sentence + 1] - sentences[sentence]), np.uint32(0)
        for at in range(size):
            word = ids[first + at]
            for role in range(8):
                context[at + 2, role] = words[word, role]
            entry = words[word, _ENTRY]
            found[at + 2] = ~entry
            undecided[count] = at
            count += np.uint32(entry >= 0)
            prefetch(weights, words[word, _OWN])
        for role in range(8):
            context[size + 2, role], context[size + 3, role] = margins[2, role], margins[3, role]
        for index in range(count):
            at = undecided[index]
            previous = found[at + 1]
            rows = (
                np.int64(context[at, _TWO_BEFORE]),
                np.int64(context[at + 1, _BEFORE]),
                np.int64(context[at + 2, _OWN]),
                np.int64(context[at + 2, _SUFFIX]),
                np.int64(context[at + 2, _INITIAL]),
                np.int64(context[at + 3, _AFTER]),
                np.int64(context[at + 4, _TWO_AFTER]),
                np.int64(history[previous, found[at]]),
                np.int64(after_tag[np.uint32(context[at + 2, _ENTRY]), previous]),
            )
            found[at + 2] = best_lane(weights, rows, width)
        for at in range(size):
            tags[first + at] = found[at + 2]


class Decoder:
    """A `Perceptron`, laid out for `_decode`."""

    def __init__(self, perceptron: Perceptron) -> None:
        self._index = HashIndex(hash_words(perceptron.strings))
        strings, size = len(perceptron.strings), len(perceptron.tags)
        weights = _integer_rows(perceptron)
        width = weights.shape[1]
        template, first, second = perceptron.features.T

        def rows_of(name: str) -> NDArray[np.int64]:
            return np.flatnonzero(template == list(TEMPLATES).index(name))

        def by_string(name: str) -> NDArray[np.int64]:
            """Each string's row under a template. Position -1, for any other string, has zeros."""
            rows = np.zeros(strings + 1, np.int64)
            rows[first[rows_of(name)]] = rows_of(name) + 1
            return rows

        self._rows = {name: by_string(name) for name, count in TEMPLATES.items() if count < 2}
        self._suffix_of = np.append(self._find([word[-3:] for word in perceptron.strings]), -1)
        for side in ("i-1", "i+1"):
            known = np.flatnonzero(self._rows[f"{side} word"])
            suffixes = self._rows[f"{side} suffix"][self._suffix_of[known]]
            weights[self._rows[f"{side} word"][known]] += weights[suffixes]

        tag_strings = self._find([*perceptron.tags, *_MARGINS[:2]])
        tag_of = np.full(strings + 1, size + 2)
        tag_of[tag_strings] = np.arange(size + 2)
        pairs, rows = np.zeros((size + 3, size + 3), np.int64), rows_of("i tag+i-2 tag")
        pairs[tag_of[first[rows]], tag_of[second[rows]]] = rows + 1
        history = weights[pairs[:-1, :-1]] + weights[self._rows["bias"][0]]
        history += weights[self._rows["i-1 tag"][tag_strings]][:, None]
        history += weights[self._rows["i-2 tag"][tag_strings]]
        history[..., size:] = -32_768  # lanes without a tag never win
        places = len(weights) + np.arange((size + 2) ** 2).reshape(size + 2, -1)
        self._history = (places * width).astype(np.int32)
        self._weights = aligned(np.concatenate([weights, history.reshape(-1, width)]))

        rows = rows_of("i-1 tag+i word")
        paired, position = np.unique(second[rows], return_inverse=True)
        self._after_tag = np.zeros((len(paired) + 1, size + 3), np.int32)
        self._after_tag[position + 1, tag_of[first[rows]]] = (rows + 1) * width
        self._paired = np.zeros(strings + 1, np.int64)
        self._paired[paired] = np.arange(len(paired)) + 1
        self._book = np.full(strings + 1, -1)
        self._book[perceptron.book[:, 0]] = perceptron.book[:, 1]
        self._families = self._find(list(_FAMILIES))
        self._family_suffixes = self._find([name[-3:] for name in _FAMILIES])
        margins = self._find(list(_MARGINS))
        self._margins = self._roles(margins, self._find([name[-3:] for name in _MARGINS]))

    def tag(self, tokens: Tokens) -> NDArray[np.uint8]:
        """Tag each sentence on its own."""
        room = int(np.diff(tokens.sentences).max(initial=0)) + 4
        tags = np.empty(len(tokens.ids), np.uint8)
        _decode(
            tokens.ids.view(np.uint32),
            tokens.sentences,
            tokens.types.column(self._describe),
            self._margins,
            self._weights,
            self._after_tag,
            self._history,
            np.empty((room, 8), np.int32),
            np.empty(room, np.uint8),
            np.empty(room, np.uint32),
            tags,
        )
        return tags

    def _find(self, strings: list[str]) -> NDArray[np.int64]:
        return self._index.find(hash_words(strings))

    def _roles(self, word: NDArray[np.int64], suffix: NDArray[np.int64]) -> NDArray[np.int32]:
        """What follows from words as a context sees them: in lower case, or as their family."""
        roles = np.empty((len(word), 8), np.int32)
        for role, name in enumerate(_ROLES):
            rows = self._rows[name][word]
            if role in (_BEFORE, _AFTER):
                rows = np.where(rows, rows, self._rows[name.replace("word", "suffix")][suffix])
            roles[:, role] = rows * self._weights.shape[1]
        roles[:, _ENTRY] = self._paired[word]
        return roles

    def _describe(self, types: WordTypes, first: int) -> NDArray[np.int32]:
        table, find = types.table[first:], self._index.find
        family, lower = table["family"], find(table["lower"])
        roles = self._roles(
            np.where(family == PLAIN, lower, self._families[family]),
            np.where(family == PLAIN, find(table["lower_suffix"]), self._family_suffixes[family]),
        )
        for role, column in ((_SUFFIX, "suffix"), (_INITIAL, "initial")):
            roles[:, role] = self._rows[_ROLES[role]][find(table[column])] * self._weights.shape[1]
        certain = self._book[lower]
        roles[:, _ENTRY] = np.where(certain < 0, roles[:, _ENTRY], ~certain)
        return roles


def _integer_rows(perceptron: Perceptron) -> NDArray[np.int16]:
    """A row of zeros, then one per feature, scaled so that no token's sum can overflow."""
    feature = np.repeat(np.arange(len(perceptron.features)), np.diff(perceptron.offsets))
    largest = np.zeros(len(TEMPLATES) * len(perceptron.tags), np.float32)
    cell = perceptron.features[feature, 0] * len(perceptron.tags) + perceptron.weight_tags
    np.maximum.at(largest, cell, np.abs(perceptron.weights))
    scale = _LIMIT / (largest.reshape(len(TEMPLATES), -1).sum(axis=0).max() or 1)
    width = -(-len(perceptron.tags) // LANES) * LANES
    rows = np.zeros((len(perceptron.features) + 1, width), np.int16)
    rows[feature + 1, perceptron.weight_tags] = np.rint(perceptron.weights * scale)
    return rows
