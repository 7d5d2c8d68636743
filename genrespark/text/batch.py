"""A batch of documents as flat arrays: the one value that passes from text to features."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from genrespark.text.word_types import WordTypes


@dataclass(frozen=True)
class Tokens:
    """Tokenised documents. Document `d` has the tokens `offsets[d]:offsets[d + 1]`."""

    types: WordTypes
    ids: NDArray[np.int32]
    """Each token's row in `types`."""
    offsets: NDArray[np.int64]
    sentences: NDArray[np.int64]
    """Like `offsets`, for sentences. None is empty, and none spans two documents."""
    words: NDArray[np.int64]
    """Words between white space in each document, as `len(text.split())` counts them."""

    def __len__(self) -> int:
        return len(self.words)

    @cached_property
    def starts(self) -> NDArray[np.bool_]:
        """Whether each token begins a sentence."""
        starts = np.zeros(len(self.ids), np.bool_)
        starts[self.sentences[:-1]] = True
        return starts

    def nested(self) -> pa.ListArray:
        """The tokens' strings, as a list of sentences per document."""
        words = self.types.strings().take(self.ids).cast(pa.string())
        sentences = pa.ListArray.from_arrays(self.sentences.astype(np.int32), words)
        firsts = np.searchsorted(self.sentences, self.offsets).astype(np.int32)
        return pa.ListArray.from_arrays(firsts, sentences)

    def with_tags(self, tags: NDArray[np.uint8], tagset: tuple[str, ...]) -> "Tagged":
        return Tagged(self.types, self.ids, self.offsets, self.sentences, self.words, tags, tagset)


@dataclass(frozen=True)
class Tagged(Tokens):
    """Tokens with their parts of speech."""

    tags: NDArray[np.uint8]
    """Each token's position in `tagset`."""
    tagset: tuple[str, ...]
