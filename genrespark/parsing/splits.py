"""Split a genre's documents into test sets and a target sample. The rest joins the pool."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Indices = NDArray[np.int64]
Topics = NDArray[np.float64]

OVERSHOOT = 1.25
"""Documents stay whole, so a set may exceed its size by this factor."""
STARTS = 16
"""From how many documents the search for a topically close set starts."""


@dataclass(frozen=True)
class Split:
    """Positions of one genre's held-out documents."""

    test: list[int]
    """Close to each other in topic."""
    distant: list[int]
    """Far in topic from `test`. Empty where the genre is too small."""
    target: list[int]
    """The sample that measures learn the genre from. No parser trains on it."""


def split_genre(
    members: Indices, words: Indices, topics: Topics, *, test_words: int, seed: int
) -> Split:
    """Split `members`, at least two positions in `words` and `topics`.

    Each set has `test_words`, but at least a tenth and at most a quarter of the genre. The distant
    set exists where that quarter is no limit.
    """
    total = int(words[members].sum())
    size = max(total // 10, min(test_words, total // 4), 1)
    shuffled = np.random.default_rng(seed).permutation(members)
    test = _close_in_topic(shuffled, words, topics, size)
    rest = shuffled[~np.isin(shuffled, test)]
    distant: list[int] = []
    if total >= 4 * test_words and len(rest) > 1:
        farthest_first = rest[np.argsort(-_distances(topics, rest, test), kind="stable")]
        distant = _fill(farthest_first[:-1], words, size)
    target = _fill(rest[~np.isin(rest, distant)], words, size)
    return Split(sorted(test), sorted(distant), sorted(target))


def mean_distance(topics: Topics, first: list[int], second: list[int]) -> float | None:
    """Mean Manhattan distance from documents of `first` to other documents of `second`."""
    pairs = len(first) * len(second) - len(set(first) & set(second))
    return float(_distances(topics, np.array(first), second).sum() / pairs) if pairs else None


def _distances(topics: Topics, documents: Indices, others: list[int]) -> NDArray[np.float64]:
    """Each document's Manhattan distances to `others`, summed."""
    rows, total = topics[documents], np.zeros(len(documents))
    for other in others:
        total += np.abs(rows - topics[other]).sum(axis=1)
    return total


def _fill(ordered: Indices, words: Indices, size: int) -> list[int]:
    """The first documents that fit, until `size` is reached; the shortest if none fits."""
    chosen, total = [], 0
    for document in ordered.tolist():
        if total < size and total + words[document] <= OVERSHOOT * size:
            chosen.append(document)
            total += words[document]
    return chosen or [int(ordered[words[ordered].argmin()])]


def _close_in_topic(documents: Indices, words: Indices, topics: Topics, size: int) -> list[int]:
    """The tightest of several sets, each grown from one document by adding the nearest."""
    fitting = documents[words[documents] <= OVERSHOOT * size]
    if not len(fitting):
        return _fill(documents, words, size)

    def grow(start: int) -> list[int]:
        chosen, distances = [start], np.zeros(len(fitting))
        while (total := words[chosen].sum()) < size:
            distances += _distances(topics, fitting, chosen[-1:])
            distances[(fitting == chosen[-1]) | (total + words[fitting] > OVERSHOOT * size)] = (
                np.inf
            )
            if np.isinf(distances.min()):
                break
            chosen.append(int(fitting[distances.argmin()]))
        return chosen

    def spread(chosen: list[int]) -> float:
        distance = mean_distance(topics, chosen, chosen)
        return np.inf if distance is None else distance

    return min(map(grow, fitting[:STARTS].tolist()), key=spread)
