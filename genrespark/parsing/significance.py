"""The paired randomisation test of Bikel's comparator, and Holm's correction."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

LEVEL = 0.05
SHUFFLES = 10_000
_SHUFFLES_AT_ONCE = 500


def randomisation_test(first: ArrayLike, second: ArrayLike, *, seed: int = 0) -> float:
    """Two-sided p-value for two systems' counts of correct words, sentence by sentence.

    It is the share of ways to swap sentences between the systems that leave their totals at least
    as far apart. All ways are tried if there are at most `SHUFFLES`, and a sample otherwise.
    """
    differences = np.asarray(first, np.float64) - np.asarray(second, np.float64)
    differences = differences[differences != 0]
    count = len(differences)
    # Means over runs are not whole numbers, so a tie must survive rounding.
    observed = abs(differences.sum()) - 1e-9

    def as_far_apart(swapped: NDArray[np.int64]) -> int:
        return int((np.abs((1 - 2 * swapped) @ differences) >= observed).sum())

    if 2**count <= SHUFFLES:
        return as_far_apart(np.arange(2**count)[:, None] >> np.arange(count) & 1) / 2**count
    random = np.random.default_rng(seed)
    hits = sum(
        as_far_apart(random.integers(2, size=(_SHUFFLES_AT_ONCE, count)))
        for _ in range(SHUFFLES // _SHUFFLES_AT_ONCE)
    )
    return (hits + 1) / (SHUFFLES + 1)


def holm(p_values: ArrayLike) -> NDArray[np.float64]:
    """P-values adjusted for having made all of these tests."""
    values = np.asarray(p_values, np.float64)
    order = np.argsort(values)
    adjusted = np.empty_like(values)
    adjusted[order] = np.maximum.accumulate(values[order] * np.arange(len(values), 0, -1))
    return np.minimum(adjusted, 1)
