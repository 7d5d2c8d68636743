"""The few numbers by which a document is ranked and found again, and sums over blocks of them."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from genrespark.selection.budget import RANKED, Keys

KEY = np.dtype([*RANKED.descr, ("words", "i8"), ("id", "u8"), ("piece", "i8"), ("row", "i8")])
"""`id` is a hash of the id, and `row` counts a piece's documents from 0."""


def joined(blocks: Iterable[Keys]) -> Keys:
    return np.concatenate([np.empty(0, KEY), *blocks])


def groups(labels: NDArray[Any]) -> Iterator[tuple[int, NDArray[np.intp]]]:
    """Each label, with the positions that have it."""
    order = np.argsort(labels, kind="stable")
    values, starts = np.unique(labels[order], return_index=True)
    return zip(values.tolist(), np.split(order, starts[1:]), strict=False)


def spread(keys: Keys, buckets: int | NDArray[np.int64]) -> NDArray[np.int64]:
    """A bucket for each document by its text alone, unrelated to its place in the ranking."""
    return (keys["fingerprint"] & np.uint64(2**32 - 1)).astype(np.int64) % buckets


def distinct(keys: Keys) -> Keys:
    """One of each text for each part. Which one depends on the ids, not on the files."""
    keys = keys[np.lexsort([keys[name] for name in ("row", "piece", "id", "fingerprint", "part")])]
    is_first = np.ones(len(keys), np.bool_)
    is_first[1:] = (np.diff(keys["fingerprint"]) != 0) | (np.diff(keys["part"]) != 0)
    return keys[is_first]


@dataclass
class Census:
    """Totals of some documents of one part."""

    documents: int = 0
    words: int = 0
    size: int = 0
    words_by_score: Counter[float] = field(default_factory=Counter)
    """Scores are cut to eight significant bits, which bounds the number of entries."""

    @classmethod
    def of(cls, keys: Keys) -> "Census":
        rounded = (keys["score"].view(np.uint32) & np.uint32(0xFFFF0000)).view(np.float32)
        scores, places = np.unique(rounded, return_inverse=True)
        words = np.bincount(places, keys["words"]).astype(np.int64)
        by_score = Counter(dict(zip(scores.tolist(), words.tolist(), strict=True)))
        return cls(len(keys), int(keys["words"].sum()), int(keys["size"].sum()), by_score)

    def __add__(self, other: "Census") -> "Census":
        return Census(*(getattr(self, name) + getattr(other, name) for name in vars(self)))
