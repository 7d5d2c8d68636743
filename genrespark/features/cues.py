"""Lexical cues, counted in hashed slots.

There are three kinds: a word as written; a word among the first 25 or 80, in lower case; and a
pair of neighbours, in which a short word stands for itself and any other for its tag and shape.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from genrespark.features.passages import Passages
from genrespark.kernels import inline, kernel, load_word, store_word
from genrespark.text.batch import Tagged
from genrespark.text.hashing import mix
from genrespark.text.word_types import NUMBER, WordTypes

SLOT_BITS = 18
SLOTS = 1 << SLOT_BITS
OPENINGS = (25, 80)
SHORT_WORD = 4

_FIRST_FACTOR, _SECOND_FACTOR = 0x9E3779B1, 0x85EBCA6B
_MOST = 255


class Cues(NamedTuple):
    """Document `d` has `entries[offsets[d]:offsets[d + 1]]`, each `slot << 8 | count`."""

    offsets: NDArray[np.int64]
    entries: NDArray[np.uint32]


def stands_for_itself(table: NDArray) -> NDArray[np.bool_]:
    """Which rows of a `WordTypes.table` enter pairs as words. Short words are mostly grammar."""
    return (table["length"] <= SHORT_WORD) & (table["shape"] != NUMBER)


def _keys(types: WordTypes, first: int) -> NDArray[np.uint32]:
    """Per word: its slot, and its key in pairs. A key below 8 is a shape that awaits a tag."""
    table = types.table[first:]
    pair = np.where(stands_for_itself(table), table["lower"] >> 32 | 1 << 31, table["shape"])
    return np.column_stack([table["form"] >> (64 - SLOT_BITS), pair]).astype(np.uint32)


@inline
def _pair_key(key: int, tag: int) -> np.int64:
    return key + (np.int64(tag) << 3) * (key < 8)


@inline
def _pair_slot(first: int, second: int) -> np.uint32:
    mixed = (first * _FIRST_FACTOR + second & 0xFFFFFFFF) * _SECOND_FACTOR
    return np.uint32(mixed >> (32 - SLOT_BITS) & SLOTS - 1)


@inline
def _opening_slot(lower: np.uint64, size: int) -> np.uint32:
    return np.uint32(mix(lower, size) >> np.uint64(64 - SLOT_BITS))


@kernel
def _list_slots(
    ids: NDArray[np.uint32],
    tags: NDArray[np.uint8],
    spans: NDArray[np.int64],
    keys: NDArray[np.uint32],
    table: NDArray,
    slots: NDArray[np.uint32],
) -> int:
    """Write one document's cues: word and pair for each token read, then the opening words."""
    count = 0
    for start, stop in spans:
        words, their_tags, out = ids[start:], tags[start:], slots[count:]
        size, before = stop - start, 7
        for at in range(size):
            both = load_word(keys, 2 * np.int64(words[at]))
            key = _pair_key(np.int64(both >> np.uint64(32)), their_tags[at])
            store_word(
                out, 2 * at, np.uint32(both) | np.uint64(_pair_slot(before, key)) << np.uint64(32)
            )
            before = key
        count += 2 * size
    for opening in OPENINGS:
        for at in range(spans[0, 0], min(spans[0, 1], spans[0, 0] + opening)):
            slots[count] = _opening_slot(table[ids[at]]["lower"], opening)
            count += 1
    return count


@kernel
def _count(
    ids: NDArray[np.uint32],
    tags: NDArray[np.uint8],
    passages: Passages,
    keys: NDArray[np.uint32],
    table: NDArray,
    slots: NDArray[np.uint32],
    counts: NDArray[np.uint8],
    cues: Cues,
) -> None:
    for document in range(len(passages.offsets) - 1):
        spans = passages.spans[passages.offsets[document] : passages.offsets[document + 1]]
        listed = _list_slots(ids, tags, spans, keys, table, slots)
        # Separate short loops let the processor overlap their cache misses.
        for at in range(listed):
            slot = slots[at]
            seen = counts[slot]
            counts[slot], slots[at] = seen + (seen < _MOST), slot << 1 | (seen == 0)
        entries, distinct = cues.entries[cues.offsets[document] :], np.uint64(0)
        for at in range(listed):
            marked = slots[at]
            entries[distinct] = marked >> 1
            distinct += np.uint64(marked & 1)
        for at in range(np.int64(distinct)):
            slot = entries[at]
            entries[at], counts[slot] = slot << 8 | counts[slot], 0
        cues.offsets[document + 1] = cues.offsets[document] + np.int64(distinct)


def _most_cues(passages: Passages) -> NDArray[np.int64]:
    tokens = passages.totals(passages.lengths)
    return 2 * tokens + sum(np.minimum(tokens, opening) for opening in OPENINGS)


def count_cues(batch: Tagged, passages: Passages) -> Cues:
    """The cues of each document."""
    most = _most_cues(passages)
    cues = Cues(np.zeros(len(most) + 1, np.int64), np.empty(most.sum(), np.uint32))
    scratch = np.empty(most.max(initial=0), np.uint32), np.zeros(SLOTS, np.uint8)
    words = batch.types.column(_keys), batch.types.table
    _count(batch.ids.view(np.uint32), batch.tags, passages, *words, *scratch, cues)
    return Cues(cues.offsets, cues.entries[: cues.offsets[-1]])


def name_cues(batch: Tagged, passages: Passages) -> dict[int, tuple[str, int]]:
    """Each slot of a single document, as ("word" | "pair" | "opening", its last token)."""
    slots = np.empty(_most_cues(passages)[0], np.uint32)
    words = batch.types.column(_keys), batch.types.table
    _list_slots(batch.ids.view(np.uint32), batch.tags, passages.spans, *words, slots)
    read = [at for span in passages.spans for at in range(*span)]
    names = [(kind, at) for at in read for kind in ("word", "pair")]
    names += [("opening", at) for opening in OPENINGS for at in read[:opening]]
    return dict(zip(slots.tolist()[::-1], names[::-1], strict=True))
