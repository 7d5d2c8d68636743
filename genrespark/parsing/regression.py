"""Least-squares regression of LAS on the diagnostics."""

from collections.abc import Mapping, Sequence
from typing import TypedDict

import numpy as np
from scipy import stats


class Slope(TypedDict):
    beta: float
    """LAS points per standard deviation of the predictor."""
    p: float


def regress(las: Sequence[float], predictors: Mapping[str, Sequence[float]]) -> dict[str, Slope]:
    """One linear model of all predictors that vary, with two-sided t-tests.

    Empty where the model cannot be tested: too few points, or predictors that imply each other.
    """
    varying = {name: values for name, values in predictors.items() if np.ptp(values) > 1e-12}
    freedom = len(las) - len(varying) - 1
    if not varying or freedom < 1 or np.ptp(las) == 0:
        return {}
    design = stats.zscore(np.array(list(varying.values()), np.float64).T, ddof=1)
    centred = np.array(las) - np.mean(las)
    betas, _, rank, _ = np.linalg.lstsq(design, centred, rcond=1e-10)
    if rank < len(varying):
        return {}
    variance = np.sum((centred - design @ betas) ** 2) / freedom
    errors = np.sqrt(variance * np.diag(np.linalg.inv(design.T @ design)))
    p_values = 2 * stats.t.sf(np.abs(betas) / np.maximum(errors, 1e-12), freedom)
    return {
        name: Slope(beta=float(beta), p=float(p))
        for name, beta, p in zip(varying, betas, p_values, strict=True)
    }


def regress_each(
    las: Sequence[float], predictors: Mapping[str, Sequence[float]]
) -> dict[str, Slope]:
    """A model of its own for each predictor, which needs only three test sets."""
    return {
        name: slope
        for name, values in predictors.items()
        for slope in regress(las, {name: values}).values()
    }
