"""Select from a pool that fits in memory, without Spark.

    scores = score_pool("grammar", pool, [target])      # `Tagged` documents
    chosen = take_best(pool, scores[:, 0], budget=50_000, sizes=np.diff(pool.offsets))

The measures and the budget are those of `genrespark select`.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from genrespark.selection.budget import RANKED, best_first, find_cuts, rankable
from genrespark.selection.fingerprints import token_fingerprints
from genrespark.selection.measures import measure_named
from genrespark.text.batch import Tokens


def score_pool(
    method: str, pool: Tokens, targets: Sequence[Tokens], *, seed: int = 0
) -> NDArray[np.float64]:
    """Shape (documents, targets): higher is better, and NaN is too short to judge."""
    return measure_named(method)(targets, pool, seed).score_whole(pool)


def take_best(
    pool: Tokens, scores: ArrayLike, *, budget: int, sizes: ArrayLike | None = None, seed: int = 0
) -> NDArray[np.int64]:
    """The positions of the best documents, best first, whose `sizes` sum to at most `budget`.

    `sizes` is any count per document, by default its words. `seed` breaks ties, so equal scores
    give a random selection. Of identical documents only the first can be taken.
    """
    keys = np.zeros(len(pool), RANKED)
    keys["score"], keys["fingerprint"] = rankable(scores), token_fingerprints(pool, seed)
    keys["size"] = pool.words if sizes is None else sizes
    _, distinct = np.unique(keys["fingerprint"], return_index=True)
    distinct = distinct[pool.words[distinct] > 0]
    (cut,) = find_cuts(lambda describe, _: describe(keys[distinct]), [budget])
    chosen = distinct[cut.takes(keys[distinct])]
    return chosen[best_first(keys[chosen])]
