"""A perceptron's weights, laid out for the compiled engine.

Features that always fire together are added up beforehand, and each word's rows are looked up once.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from genrespark.kernels import LANES, aligned
from genrespark.text.batch import Tokens
from genrespark.text.decoding import AFTER, BEFORE, ENTRY, INITIAL, SUFFIX, Tables, decode
from genrespark.text.hashing import HashIndex, hash_words
from genrespark.text.perceptron import TEMPLATES, Perceptron
from genrespark.text.word_types import PLAIN, WordTypes

_ROLES = ("i word", "i suffix", "i pref1", "i-1 word", "i-2 word", "i+1 word", "i+2 word")
_FAMILIES = ("", "!HYPEN", "!YEAR", "!DIGITS")  # as Spark NLP spells them
_MARGINS = ("-START-", "-START2-", "-END-", "-END2-")
_LIMIT = 32_000


class Decoder:
    """Row 0 of the weights is zeros, and string -1 is any that the perceptron does not know."""

    def __init__(self, perceptron: Perceptron) -> None:
        self._perceptron = perceptron
        self._index = HashIndex(hash_words(perceptron.strings))
        self._rows = {name: self._by_string(name) for name, n in TEMPLATES.items() if n < 2}
        self._book = np.full(len(perceptron.strings) + 1, -1)
        self._book[perceptron.book[:, 0]] = perceptron.book[:, 1]
        self._families, self._family_suffixes = self._with_suffixes(_FAMILIES)
        # The two start margins act as tags. Tags that the weights do not mention share a place.
        self._tag_strings = self._find([*perceptron.tags, *_MARGINS[:2]])
        self._tag_of = np.full(len(self._book), len(self._tag_strings))
        self._tag_of[self._tag_strings] = np.arange(len(self._tag_strings))

        weights = _integer_rows(perceptron)
        self._width = weights.shape[1]
        _, suffixes = self._with_suffixes(perceptron.strings)
        for side in ("i-1", "i+1"):
            words = self._rows[f"{side} word"]
            known = np.flatnonzero(words)
            weights[words[known]] += weights[self._rows[f"{side} suffix"][suffixes[known]]]
        history = self._history(weights)
        numbers = len(weights) + np.arange(len(history) ** 2).reshape(len(history), -1)
        after_tag, self._columns = self._after_tag()
        self._tables = Tables(
            aligned(np.concatenate([weights, history.reshape(-1, self._width)])),
            self._roles(*self._with_suffixes(_MARGINS)),
            (numbers * self._width).astype(np.uint32),
            after_tag,
        )

    def tag(self, tokens: Tokens, spans: NDArray[np.int64] | None) -> NDArray[np.uint8]:
        """Tag each sentence on its own."""
        if spans is None:
            spans = np.array([[0, len(tokens.ids)]])
        words = tokens.types.column(self._describe)
        return decode(tokens.ids, tokens.sentences, spans, words, self._tables)

    def _find(self, strings: Sequence[str]) -> NDArray[np.int64]:
        return self._index.find(hash_words(strings))

    def _with_suffixes(self, words: Sequence[str]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        return self._find(words), self._find([word[-3:] for word in words])

    def _features(self, name: str) -> tuple[NDArray[np.int64], ...]:
        """The rows of a template's features, and the two strings of each."""
        features = self._perceptron.features
        chosen = np.flatnonzero(features[:, 0] == list(TEMPLATES).index(name))
        return chosen + 1, features[chosen, 1], features[chosen, 2]

    def _by_string(self, name: str) -> NDArray[np.int64]:
        rows, strings, _ = self._features(name)
        by_string = np.zeros(len(self._perceptron.strings) + 1, np.int64)
        by_string[strings] = rows
        return by_string

    def _history(self, weights: NDArray[np.int16]) -> NDArray[np.int16]:
        """(previous tag, tag before it, tags): the bias and every feature of those two alone."""
        rows, previous, earlier = self._features("i tag+i-2 tag")
        pairs = np.zeros([len(self._tag_strings) + 1] * 2, np.int64)
        pairs[self._tag_of[previous], self._tag_of[earlier]] = rows
        singly = (weights[self._rows[name][self._tag_strings]] for name in ("i-1 tag", "i-2 tag"))
        alone = next(singly)[:, None] + next(singly) + weights[self._rows["bias"][0]]
        history = alone + weights[pairs[:-1, :-1]]
        history[..., len(self._perceptron.tags) :] = -32_768  # lanes without a tag never win
        return history

    def _after_tag(self) -> tuple[NDArray[np.uint32], NDArray[np.int64]]:
        """Rows by previous tag and word, and each string's column; common words lie together."""
        rows, previous, words = self._features("i-1 tag+i word")
        counts = np.bincount(words, minlength=len(self._book))
        columns = np.where(counts, np.argsort(np.argsort(-counts, kind="stable")) + 1, 0)
        table = np.zeros((len(self._tag_strings) + 1, columns.max() + 1), np.uint32)
        table[self._tag_of[previous], columns[words]] = rows * self._width
        return table, columns

    def _roles(self, word: NDArray[np.int64], suffix: NDArray[np.int64]) -> NDArray[np.int32]:
        """What follows from words as a context sees them: in lower case, or as their family."""
        roles = np.empty((len(word), 8), np.int32)
        for role, name in enumerate(_ROLES):
            rows = self._rows[name][word]
            if role in (BEFORE, AFTER):
                rows = np.where(rows, rows, self._rows[name.replace("word", "suffix")][suffix])
            roles[:, role] = rows * self._width
        roles[:, ENTRY] = self._columns[word]
        return roles

    def _describe(self, types: WordTypes, first: int) -> NDArray[np.int32]:
        table, find = types.table[first:], self._index.find
        family, lower = table["family"], find(table["lower"])
        roles = self._roles(
            np.where(family == PLAIN, lower, self._families[family]),
            np.where(family == PLAIN, find(table["lower_suffix"]), self._family_suffixes[family]),
        )
        for role, column in ((SUFFIX, "suffix"), (INITIAL, "initial")):
            roles[:, role] = self._rows[_ROLES[role]][find(table[column])] * self._width
        certain = self._book[lower]
        roles[:, ENTRY] = np.where(certain < 0, roles[:, ENTRY], ~certain)
        return roles


def _integer_rows(perceptron: Perceptron) -> NDArray[np.int16]:
    """A row of zeros, then one per feature, scaled so that no token's sum can overflow."""
    feature = np.repeat(np.arange(len(perceptron.features)), np.diff(perceptron.offsets))
    largest = np.zeros(len(TEMPLATES), np.float32)
    np.maximum.at(largest, perceptron.features[feature, 0], np.abs(perceptron.weights))
    width = -(-len(perceptron.tags) // LANES) * LANES
    rows = np.zeros((len(perceptron.features) + 1, width), np.int16)
    scale = _LIMIT / (largest.sum() or 1)
    rows[feature + 1, perceptron.weight_tags] = np.rint(perceptron.weights * scale)
    return rows
