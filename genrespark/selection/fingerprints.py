"""Seeded 64-bit hashes of whole texts. They tell copies apart, break ties and draw samples."""

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from genrespark.kernels import kernel
from genrespark.text.batch import Tokens
from genrespark.text.hashing import mix
from genrespark.text.tokeniser import as_strings, byte_bounds

_MULTIPLIER = np.uint64(0x9FB21C651E98DF25)


def fingerprints(texts: pa.Array, seed: int) -> NDArray[np.uint64]:
    """Equal for texts that differ only in the kind and amount of their ASCII white space."""
    texts = as_strings(texts)
    data = np.frombuffer(texts.buffers()[2] or b"", np.uint8)
    out = np.empty(len(texts), np.uint64)
    _hash_texts(data, byte_bounds(texts), np.uint64(seed % 2**64), out)
    return out


def token_fingerprints(tokens: Tokens, seed: int) -> NDArray[np.uint64]:
    """The same for documents whose text is gone: equal when their tokens are."""
    out = np.empty(len(tokens), np.uint64)
    _hash_tokens(
        tokens.types.table["form"][tokens.ids], tokens.offsets, np.uint64(seed % 2**64), out
    )
    return out


@kernel
def _hash_texts(
    data: NDArray[np.uint8], bounds: NDArray[np.int64], seed: np.uint64, out: NDArray[np.uint64]
) -> None:
    for text in range(len(out)):
        state, begins_word = mix(mix(_MULTIPLIER, seed), 1), 256
        for at in range(np.uint64(bounds[text]), np.uint64(bounds[text + 1])):
            byte = data[at]
            space = (byte == 32) | (np.uint8(byte - 9) < 5)
            turned = state << np.uint64(23) | state >> np.uint64(41)
            state = state if space else (turned ^ np.uint64(byte | begins_word)) * _MULTIPLIER
            begins_word = 256 * space
        out[text] = mix(mix(state, 1), 2)


@kernel
def _hash_tokens(
    forms: NDArray[np.uint64], offsets: NDArray[np.int64], seed: np.uint64, out: NDArray[np.uint64]
) -> None:
    for document in range(len(out)):
        state = mix(mix(_MULTIPLIER, seed), 1)
        for at in range(offsets[document], offsets[document + 1]):
            state = mix(state, forms[at])
        out[document] = mix(state, 1)
