"""`match` on a pool of any size.

The most promising documents are dealt, by their text, into hands that each fit one task. Every
hand is a random sample of them, and is put in greedy order by itself. One cut-off in gain then
holds for all. How many hands there are depends on the words, and never on the cluster.
"""

import math
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from genrespark.corpus.inputs import Piece
from genrespark.selection.budget import Cut, Keys, find_cuts, taken
from genrespark.selection.job.keys import Census, groups, joined, spread
from genrespark.selection.job.scanning import fetch
from genrespark.selection.matching.greedy import Offers
from genrespark.selection.measures.match import Match
from genrespark.spark.select_blocks import KeyBlocks, exchange
from genrespark.spark.select_pool import Pool
from genrespark.text.tokeniser import tokenise

CANDIDATES_PER_PICK = 6
LEAST_CANDIDATE_WORDS = 12_000_000
HAND_WORDS = 24_000_000
_WIDENING = 6
_EXACT_BUDGETS = 1.3


def match(
    pool: Pool, keys: KeyBlocks, measure: Match, available: Sequence[Census], budget: int
) -> tuple[KeyBlocks, list[Cut]]:
    """The candidates with their greedy scores, and where each part's budget cuts them."""
    keys = keys.where(lambda keys: keys["size"] <= budget)
    words_per_unit = [max(census.words, 1) / max(census.size, 1) for census in available]
    wanted = [
        int(max(CANDIDATES_PER_PICK * budget, LEAST_CANDIDATE_WORDS / words))
        for words in words_per_unit
    ]
    while True:
        narrowings = find_cuts(keys.fold, wanted)
        hands = [
            math.ceil(max(cut.spent, 1) * words / HAND_WORDS)
            for cut, words in zip(narrowings, words_per_unit, strict=True)
        ]
        ordered = _greedy(pool, keys, measure, narrowings, hands, budget)
        cuts = find_cuts(ordered.fold, [budget] * len(wanted))
        # Near-copies, which score below zero, may have crowded everything else out.
        crowded = [
            cut.part
            for cut, narrowing in zip(cuts, narrowings, strict=True)
            if cut.bounds[0].score < 0 < narrowing.bounds[0].score
        ]
        if not crowded:
            return ordered, cuts
        for part in crowded:
            wanted[part] *= _WIDENING


def _greedy(
    pool: Pool,
    keys: KeyBlocks,
    measure: Match,
    narrowings: Sequence[Cut],
    hands: Sequence[int],
    budget: int,
) -> KeyBlocks:
    shared, columns = pool.share(measure), pool.text_only
    first_hands = np.r_[0, np.cumsum(hands)]

    def deal(piece: Piece, number: int, wanted: Keys) -> Iterator[tuple[int, tuple[Keys, Offers]]]:
        found: dict[int, list[tuple[Keys, Offers]]] = {}
        for batch, rows, own in fetch(piece, columns, wanted, lambda _: None):
            for part, places in groups(own["part"]):
                offers = shared.value.wants[part].offers(tokenise(batch.texts.take(rows[places])))
                found.setdefault(part, []).append((own[places], offers))
        for part in list(found):
            own, offers = _joined(found.pop(part))
            for hand, places in groups(spread(own, hands[part])):
                dealt = (own[places], offers.take(places)) if hands[part] > 1 else (own, offers)
                yield int(first_hands[part]) + hand, dealt

    def order(hand: int, dealt: Iterable[tuple[Keys, Offers]]) -> list[Keys]:
        if not (dealt := list(dealt)):
            return [joined([])]
        own, offers = _joined(dealt)
        part = own["part"][0]
        exact_share = _EXACT_BUDGETS * budget / narrowings[part].spent
        wants = shared.value.wants[part]
        own["score"] = wants.greedy_scores(offers, own["fingerprint"], exact_share)
        return [own]

    candidates = keys.where(lambda keys: taken(keys, narrowings))
    return KeyBlocks(pool.keep(exchange(pool.revisit(candidates, deal), sum(hands), order)))


def _joined(pairs: Sequence[tuple[Keys, Offers]]) -> tuple[Keys, Offers]:
    return joined(keys for keys, _ in pairs), Offers.joined([offers for _, offers in pairs])
