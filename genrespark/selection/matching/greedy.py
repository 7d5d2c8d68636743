"""Order documents so that each adds the most of what those before it still lack.

The objective is the sum, over the target's n-grams, of worth times the logarithm of the count in
the selection. A document's gain only falls as the selection grows, so a stale gain is an upper
bound, and few documents need to be looked at again for each pick (Minoux's lazy greedy).
"""

import heapq
from collections.abc import Sequence
from typing import NamedTuple

import numba
import numpy as np
from numpy.typing import NDArray

from genrespark.features.sequences import Sequences, joined

COUNT_BITS = 7
"""An entry of `Offers.ngrams` is a node and, in so many low bits, how often the document has it."""
MAX_COUNT = (1 << COUNT_BITS) - 1

_COPY_PENALTY, _COPY = 1.5, 0.5
_SHINGLE_MASK = (1 << 26) - 1


class Offers(NamedTuple):
    """What each of some documents would add to a selection."""

    ngrams: Sequences
    shingles: Sequences
    costs: NDArray[np.float64]
    is_prose: NDArray[np.bool_]

    def take(self, documents: NDArray[np.int64]) -> "Offers":
        ngrams, shingles = self.ngrams.take(documents), self.shingles.take(documents)
        return Offers(ngrams, shingles, self.costs[documents], self.is_prose[documents])

    @classmethod
    def joined(cls, parts: Sequence["Offers"]) -> "Offers":
        ngrams, shingles, costs, is_prose = zip(*parts, strict=True)
        return cls(
            joined(ngrams), joined(shingles), np.concatenate(costs), np.concatenate(is_prose)
        )


@numba.njit(cache=True, error_model="numpy", forceinline=True)
def _score(
    offers: Offers,
    document: int,
    wants: NDArray[np.float32],
    seen: NDArray[np.uint8],
    overlap: float,
) -> float:
    entries, bounds = offers.ngrams
    gain = 0.0
    for at in range(bounds[document], bounds[document + 1]):
        node, count = np.uint32(entries[at] >> COUNT_BITS), np.float32(entries[at] & MAX_COUNT)
        # Close to worth * log(1 + count / stock), at a fraction of the cost.
        gain += wants[node, 0] * count / (wants[node, 1] + np.float32(0.5) * count)

    shingles, bounds = offers.shingles
    copied = 0
    for at in range(bounds[document], bounds[document + 1]):
        bit = shingles[at] & _SHINGLE_MASK
        copied += seen[bit >> 3] >> (bit & 7) & 1
    excess = copied / (bounds[document + 1] - bounds[document] + 1) - overlap
    novelty = min(1.0, max(0.01, 1 - _COPY_PENALTY * excess))
    gain *= novelty / offers.costs[document]
    return gain if offers.is_prose[document] and novelty > _COPY else -1 / (1 + gain)


@numba.njit(cache=True, nogil=True, error_model="numpy")
def pick_all(
    offers: Offers,
    turns: NDArray[np.int64],
    wants: NDArray[np.float32],
    overlap: float,
    exact_cost: float,
) -> NDArray[np.float64]:
    """Each document's score when it is picked. Ties go to the earlier in `turns`.

    `wants` has each n-gram's worth and its count so far. A document may share `overlap` of its
    shingles with those before it. After `exact_cost`, the queue is no longer reordered.
    """
    scores = np.empty(len(offers.costs))
    seen = np.zeros(_SHINGLE_MASK // 8 + 1, np.uint8)
    queue = [(-np.inf, turn) for turn in range(len(scores))]
    while queue:
        _, turn = heapq.heappop(queue)
        document = turns[turn]
        score = _score(offers, document, wants, seen, overlap)
        if exact_cost > 0 and queue and (-score, turn) > queue[0]:
            heapq.heappush(queue, (-score, turn))
            continue
        scores[document] = score
        exact_cost -= offers.costs[document]
        entries, bounds = offers.ngrams
        for entry in entries[bounds[document] : bounds[document + 1]]:
            wants[entry >> COUNT_BITS, 1] += entry & MAX_COUNT
        shingles, bounds = offers.shingles
        for shingle in shingles[bounds[document] : bounds[document + 1]]:
            bit = shingle & _SHINGLE_MASK
            seen[bit >> 3] |= 1 << (bit & 7)
    return scores
