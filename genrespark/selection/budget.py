"""Spend a budget on the best documents of a pool too large to sort or collect.

Documents rank by score, then by fingerprint. The place where the budget runs out is found from
histograms of their sizes, one 16-bit digit of the rank at a time, until few are left to sort.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from genrespark.errors import GenresparkError

Keys = NDArray[Any]
"""A block of documents, with at least the fields of `RANKED`."""

RANKED = np.dtype([("part", "i4"), ("score", "f4"), ("fingerprint", "u8"), ("size", "i8")])
"""`part` is the budget a document competes for. Within a part no fingerprint occurs twice."""

Fold = Callable[[Callable[[Keys], Any], Callable[[Any, Any], Any]], Any]
"""`fold(describe, merge)` describes every block of the pool and merges the descriptions."""

MAX_SORTED = 100_000
_DIGIT_VALUES = 1 << 16
_AMOUNT = re.compile(r"(\d{1,3}(?:[,_]\d{3})+|\d+|\d*\.\d+(?= ?\D)) ?([kmbt]?)")
_MULTIPLES = {"": 1, "k": 10**3, "m": 10**6, "b": 10**9, "t": 10**12}
_PASSES, _TOLERATED_GAP = 4, 5_000


def parse_amount(text: str) -> int:
    """A whole number of words or tokens, such as 500k, 2M or 1.5B."""
    if match := _AMOUNT.fullmatch(text.strip().lower()):
        amount = Decimal(re.sub("[,_]", "", match[1])) * _MULTIPLES[match[2]]
        if 0 < amount < 10**16 and amount == int(amount):
            return int(amount)
    raise GenresparkError(f'"{text}" is not a budget. Write it like 80000, 500k, 2M or 1.5B.')


def rankable(scores: ArrayLike) -> NDArray[np.float32]:
    """Scores as they are compared: in 32 bits, with NaN last."""
    scores = np.asarray(scores, np.float32)
    return np.where(np.isnan(scores), np.float32(-np.inf), scores)


def _descending(scores: NDArray[np.float32]) -> NDArray[np.uint32]:
    """Integers that rise as the scores fall."""
    bits = (scores + np.float32(0)).view(np.uint32)  # adding zero makes -0.0 equal 0.0
    return np.where(bits >> 31, bits, bits ^ np.uint32(0x7FFFFFFF))


def _digit(keys: Keys, place: int) -> NDArray[np.int64]:
    if place < 2:
        return (_descending(keys["score"]) >> 16 * (1 - place)).astype(np.int64) % _DIGIT_VALUES
    return (keys["fingerprint"] >> 16 * (5 - place)).astype(np.int64) % _DIGIT_VALUES


def best_first(keys: Keys) -> NDArray[np.int64]:
    return np.lexsort((keys["fingerprint"], -keys["score"]))


class Bound(NamedTuple):
    """The documents of at most `largest` in size that rank before this score and fingerprint."""

    score: float
    fingerprint: int
    largest: int


@dataclass(frozen=True)
class Cut:
    """What one budget buys."""

    part: int
    spent: int = 0
    bounds: tuple[Bound, ...] = ()

    def takes(self, keys: Keys) -> NDArray[np.bool_]:
        taken = np.zeros(len(keys), np.bool_)
        for score, fingerprint, largest in self.bounds:
            wins_tie = (keys["score"] == score) & (keys["fingerprint"] < fingerprint)
            taken |= ((keys["score"] > score) | wins_tie) & (keys["size"] <= largest)
        return taken & (keys["part"] == self.part)


def taken(keys: Keys, cuts: Sequence[Cut]) -> NDArray[np.bool_]:
    return np.logical_or.reduce([cut.takes(keys) for cut in cuts])


class _View(NamedTuple):
    """The documents a search is still undecided about."""

    sizes: NDArray[np.int64]
    """Summed by their next digit."""
    keys: Keys | None
    """All of them, or None if there are too many."""

    def merged(self, other: "_View") -> "_View":
        if self.keys is None or other.keys is None or len(self.keys) + len(other.keys) > MAX_SORTED:
            return _View(self.sizes + other.sizes, None)
        return _View(self.sizes + other.sizes, np.concatenate([self.keys, other.keys]))


@dataclass(frozen=True)
class _Search:
    """One pass down the ranking, over the documents that `cut` left and that could still fit."""

    cut: Cut
    budget: int
    digits: tuple[int, ...] = ()
    ahead: int = 0
    """The size of the documents that rank before those with these leading digits."""

    def look(self, keys: Keys) -> _View:
        fits = (keys["part"] == self.cut.part) & (keys["size"] <= self.budget - self.cut.spent)
        keys = keys[fits & ~self.cut.takes(keys)]
        for place, digit in enumerate(self.digits):
            keys = keys[_digit(keys, place) == digit]
        sizes = np.zeros(_DIGIT_VALUES, np.int64)
        if len(self.digits) < 6:
            np.add.at(sizes, _digit(keys, len(self.digits)), keys["size"])
        ranks = keys[list(RANKED.names or ())].astype(RANKED)
        return _View(sizes, ranks if len(keys) <= MAX_SORTED else None)

    def step(self, view: _View) -> "_Search | Cut":
        gap = self.budget - self.cut.spent
        if self.ahead + view.sizes.sum() <= gap and not self.digits:
            everything = Bound(-np.inf, 2**64, gap)
            return Cut(
                self.cut.part,
                self.cut.spent + int(view.sizes.sum()),
                (*self.cut.bounds, everything),
            )
        if view.keys is None:
            digit = int(np.searchsorted(self.ahead + np.cumsum(view.sizes), gap, "right"))
            ahead = self.ahead + int(view.sizes[:digit].sum())
            return replace(self, digits=(*self.digits, digit), ahead=ahead)

        keys = view.keys[best_first(view.keys)]
        count = int(np.searchsorted(self.ahead + np.cumsum(keys["size"]), gap, "right"))
        spent = self.cut.spent + self.ahead + int(keys["size"][:count].sum())
        bound = Bound(float(keys["score"][count]), int(keys["fingerprint"][count]), gap)
        cut = Cut(self.cut.part, spent, (*self.cut.bounds, bound))
        # A book that does not fit is stepped over; a page ends the selection.
        wide_gap = self.budget - spent > max(_TOLERATED_GAP, self.budget // 100)
        return _Search(cut, self.budget) if wide_gap and len(cut.bounds) < _PASSES else cut


def find_cuts(fold: Fold, budgets: Sequence[int]) -> list[Cut]:
    """For each part, the best documents whose sizes sum to at most its budget."""
    states: list[_Search | Cut] = [
        _Search(Cut(part), budget) for part, budget in enumerate(budgets)
    ]
    while searches := [state for state in states if isinstance(state, _Search)]:
        views = fold(
            lambda keys: [search.look(keys) for search in searches],
            lambda ours, theirs: list(map(_View.merged, ours, theirs)),
        )
        for search, view in zip(searches, views, strict=True):
            states[search.cut.part] = search.step(view)
    return [state for state in states if isinstance(state, Cut)]
