"""The alphabet that histograms count: parts of speech, some merged, and a few words."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from genrespark.kernels import kernel
from genrespark.text.batch import Tagged
from genrespark.text.hashing import HashIndex, hash_words
from genrespark.text.word_types import WordTypes

OTHER = "X"
_NO_SYMBOL = 255

# Feldman et al. describe their 36 symbols without listing them: the Penn tags with singular and
# plural collapsed, four kinds of punctuation, and a few conversational words. Folding the rarest
# tags into their neighbours gives that number.
_PENN_KEPT = """CC CD DT EX IN JJ JJR JJS MD NN NNP POS PRP PRP$ RB RBR RBS RP TO UH VB VBD VBG VBN
    VBP WDT WP WRB . , :"""
_PENN_MERGED = {
    "NNS": "NN",
    "NNPS": "NNP",
    "VBZ": "VBP",
    "LS": "CD",
    "PDT": "DT",
    "WP$": "WP",
    **dict.fromkeys(("``", "''", "-LRB-", "-RRB-", "(", ")", "HYPH", "NFP"), ":"),
}
_PENN_WORDS = {
    **dict.fromkeys(("?", "??", "???", "?!", "!?"), "?"),
    **dict.fromkeys(("yeah", "yep", "yup"), "yeah"),
    **dict.fromkeys(("ok", "okay"), "ok"),
    **dict.fromkeys(("uh", "um", "uhm", "erm"), "uh"),
}


@kernel
def _look_up(
    ids: NDArray[np.uint32],
    tags: NDArray[np.uint8],
    of_word: NDArray[np.uint8],
    of_tag: NDArray[np.uint8],
    symbols: NDArray[np.uint8],
) -> None:
    for at in range(len(ids)):
        own, shared = of_word[ids[at]], of_tag[tags[at]]
        symbols[at] = shared if own == _NO_SYMBOL else own


@dataclass(frozen=True, eq=False)
class Symbols:
    """A token's symbol is its lower-case word's, if that has one, and otherwise its tag's."""

    of_tags: Mapping[str, str]
    of_words: Mapping[str, str]

    @classmethod
    def for_tagset(cls, tagset: tuple[str, ...]) -> "Symbols":
        """The paper's 36 symbols for Penn tags; for any other tagset, the tags themselves."""
        if not {"DT", "IN", "NN", "VBD"} <= set(tagset):
            return cls({tag: tag for tag in tagset}, {})
        kept = {tag: tag for tag in [*_PENN_KEPT.split(), OTHER]}
        return cls(dict.fromkeys(tagset, OTHER) | kept | _PENN_MERGED, _PENN_WORDS)

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(sorted({*self.of_tags.values(), *self.of_words.values()}))

    def of(self, batch: Tagged) -> NDArray[np.uint8]:
        """Each token's position in `names`."""
        of_tag = np.array([self._numbers[self.of_tags[tag]] for tag in batch.tagset], np.uint8)
        symbols = np.empty_like(batch.tags)
        of_word = batch.types.column(self._describe)
        _look_up(batch.ids.view(np.uint32), batch.tags, of_word, of_tag, symbols)
        return symbols

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {name: number for number, name in enumerate(self.names)}

    @cached_property
    def _words(self) -> tuple[HashIndex, NDArray[np.uint8]]:
        numbers = [*(self._numbers[symbol] for symbol in self.of_words.values()), _NO_SYMBOL]
        return HashIndex(hash_words(list(self.of_words))), np.array(numbers, np.uint8)

    def _describe(self, types: WordTypes, first: int) -> NDArray[np.uint8]:
        index, numbers = self._words
        return numbers[index.find(types.table["lower"][first:])]
