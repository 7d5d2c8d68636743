"""Split Arrow strings into treebank-style tokens and sentences.

Sentences end at punctuation alone. White space of any kind and amount is one separator, so
wrapping, joining or indenting lines never changes a result.
"""

import threading
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from genrespark.text import scanner
from genrespark.text.batch import Tokens
from genrespark.text.word_types import WordTypes

MAX_REMEMBERED_TYPES = 1_000_000
"""Past this many words a thread starts a new table, which bounds its memory."""

_thread = threading.local()


def _memory() -> tuple[WordTypes, NDArray[np.uint64]]:
    if not hasattr(_thread, "types") or len(_thread.types) > MAX_REMEMBERED_TYPES:
        _thread.types, _thread.cache = WordTypes(), scanner.new_cache()
    return _thread.types, _thread.cache


def as_strings(texts: pa.Array | pa.ChunkedArray) -> pa.LargeStringArray:
    """One array with 64-bit offsets, in which a null is the empty string."""
    texts = texts.cast(pa.large_string())
    if isinstance(texts, pa.ChunkedArray):
        texts = texts.chunk(0) if texts.num_chunks == 1 else texts.combine_chunks()
    return texts.fill_null("") if texts.null_count else texts


def byte_bounds(texts: pa.LargeStringArray) -> NDArray[np.int64]:
    """Where each string begins in the array's data buffer, and where the last one ends."""
    if len(texts) == 0:
        return np.zeros(1, np.int64)
    return np.frombuffer(texts.buffers()[1], np.int64, len(texts) + 1, 8 * texts.offset)


def slices(texts: pa.LargeStringArray, size: int) -> Iterator[pa.LargeStringArray]:
    """Consecutive parts of at most `size` bytes or one document; at least one part."""
    cost = byte_bounds(texts) + 1024 * np.arange(len(texts) + 1)  # results take room too
    start = 0
    while True:
        stop = max(start + 1, int(np.searchsorted(cost, cost[start] + size, "right")) - 1)
        yield texts[start:stop]
        if (start := stop) >= len(texts):
            return


def _padded_bytes(texts: pa.Array) -> tuple[NDArray[np.uint8], NDArray[np.int64], int]:
    """A copy of the bytes that kernels may read past, its bounds, and the longest string's size."""
    texts = as_strings(texts)
    bounds = byte_bounds(texts)
    size = bounds[-1] - bounds[0]
    data = np.empty(size + scanner.PADDING, np.uint8)
    if size:
        data[:size] = np.frombuffer(texts.buffers()[2], np.uint8, size, bounds[0])
    if size >= 2**32 - scanner.PADDING:
        raise ValueError("A batch holds at most 4 GB of text: tokenise it in slices.")
    return data, bounds - bounds[0], int(np.diff(bounds).max(initial=0))


def tokenise(texts: pa.Array | pa.ChunkedArray) -> Tokens:
    """Tokenise a batch of strings. A null is an empty document."""
    data, bounds, longest = _padded_bytes(texts)
    types, cache = _memory()
    edges, points = np.empty((2, longest + 2), np.uint32)
    keys = np.empty(3 * 128, np.uint64)
    ids = np.empty(len(data), np.uint32)
    offsets, words = np.zeros(len(bounds), np.int64), np.zeros(len(bounds) - 1, np.int64)
    arrays = cache, edges, keys, points, ids, offsets, words
    while (count := scanner.scan(data, bounds, types.storage, *arrays)) == scanner.FULL:
        types.grow()
    sentences = np.empty(count + 1, np.int64)
    sentences[0] = 0
    found = scanner.split_sentences(ids, offsets, sentences)
    return Tokens(types, ids[:count].view(np.int32), offsets, sentences[: found + 1].copy(), words)


def count_words(texts: pa.LargeStringArray) -> NDArray[np.int64]:
    """`Tokens.words` for a few texts too large to tokenise."""
    data, bounds = np.frombuffer(texts.buffers()[2], np.uint8), byte_bounds(texts)
    return np.array([scanner.count_words(data, *span) for span in pairwise(bounds)], np.int64)


def from_sentences(documents: Sequence[Sequence[Sequence[str]]] | pa.ListArray) -> Tokens:
    """Take given tokens: each document a list of sentences, each sentence a list of strings.

    Characters are made plain as in `tokenise`, but nothing is split. `words` counts tokens.
    """
    if not isinstance(documents, pa.Array):
        documents = pa.array(documents, pa.list_(pa.list_(pa.string())))
    sentences = documents.flatten()
    data, bounds, longest = _padded_bytes(sentences.flatten())
    types, _ = _memory()
    points, ids = np.empty(longest + 1, np.uint32), np.empty(len(bounds) - 1, np.int32)
    while scanner.intern_all(data, bounds, types.storage, points, ids) == scanner.FULL:
        types.grow()
    ends = _list_offsets(sentences)
    offsets = ends[_list_offsets(documents)]
    return Tokens(types, ids, offsets, np.unique(ends), np.diff(offsets))


def _list_offsets(lists: pa.ListArray) -> NDArray[np.int64]:
    return np.r_[0, np.cumsum(lists.value_lengths().fill_null(0).to_numpy(), dtype=np.int64)]
