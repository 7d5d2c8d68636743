"""Turn log likelihoods into posteriors that mean what they say."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

KNOTS = np.log([12.0, 100.0, 800.0])
"""Lengths in tokens at which the temperature is fitted. It is interpolated between them."""
_BIAS_PENALTY = 2.0


def log_softmax(scores: NDArray[np.float64]) -> NDArray[np.float64]:
    shifted = scores - scores.max(axis=1, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(axis=1, keepdims=True))


def _priors_and_targets(memberships: NDArray[np.float64]) -> tuple[NDArray[np.float64], ...]:
    total, genres = memberships.sum(), memberships.shape[1]
    # One imagined mistake keeps a small, perfectly separated set from claiming certainty.
    targets = memberships + memberships.sum(axis=1, keepdims=True) / (total * genres)
    return (memberships.sum(axis=0) + 1) / (total + genres), targets / (total + 1)


def _log_loss(
    scores: NDArray[np.float64], targets: NDArray[np.float64]
) -> tuple[float, NDArray[np.float64]]:
    """The loss, and its gradient in the scores."""
    logs = log_softmax(scores)
    return -(targets * logs).sum(), np.exp(logs) * targets.sum(axis=1, keepdims=True) - targets


def fit_tilts(
    log_likelihoods: NDArray[np.float64],
    cue_scores: NDArray[np.float64],
    memberships: NDArray[np.float64],
) -> tuple[NDArray[np.float64], float]:
    """Correct for cue scores not being Gaussian: add a multiple of each genre's own, and a bias.

    Returns that as `Gaussians.tilts` over the cue scores, and the log loss that is left.
    """
    from scipy.optimize import minimize

    (priors, targets), genres = _priors_and_targets(memberships), memberships.shape[1]
    own = np.hstack([np.eye(genres - 1), np.full((genres - 1, 1), -1)])
    terms = np.stack(
        [log_likelihoods - log_likelihoods.max(axis=1, keepdims=True), cue_scores @ own]
    )
    scales = np.array([0.3, 5.0])  # the usual sizes of the two factors, which speeds the search
    stiffness = _BIAS_PENALTY / memberships.sum()

    def loss(values: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        factors, biases = values[:2] * scales, values[2:]
        value, excess = _log_loss(
            np.tensordot(factors, terms, 1) + biases + np.log(priors), targets
        )
        slopes = (
            np.tensordot(terms, excess, 2) * scales,
            excess.sum(axis=0) + 2 * stiffness * biases,
        )
        return value + stiffness * biases @ biases, np.concatenate(slopes)

    bounds = [(0.1, 5), (0, 4), *[(-5, 5)] * genres]
    found = minimize(loss, np.r_[1, 1, np.zeros(genres)], jac=True, bounds=bounds, tol=1e-5)
    factors = found.x[:2] * scales
    return np.vstack([factors[1] * own, found.x[2:]]) / factors[0], float(found.fun)


def _softened(gaps: NDArray[np.float64], reach: float) -> NDArray[np.float64]:
    return gaps if np.isinf(reach) else reach * np.log1p(gaps / reach)


@dataclass(frozen=True)
class Calibration:
    """How far each genre's log likelihood lies below the best is tempered, short texts' the most.

    Gaps beyond `reach` then count less and less, since real genres have heavier tails than
    Gaussians. The priors come last.
    """

    priors: NDArray[np.float64]
    log_temperatures: NDArray[np.float64]
    reach: NDArray[np.float64]

    @classmethod
    def none(cls, priors: NDArray[np.float64]) -> "Calibration":
        """Bayes' rule as it is."""
        return cls(priors, np.zeros(len(KNOTS)), np.array(np.inf))

    @classmethod
    def fit(
        cls,
        log_likelihoods: NDArray[np.float64],
        tokens: NDArray[np.int64],
        memberships: NDArray[np.float64],
    ) -> "Calibration":
        """The settings with the least log loss on held-out documents."""
        from scipy.optimize import minimize

        total, (priors, targets) = memberships.sum(), _priors_and_targets(memberships)
        nearness = np.array([np.interp(np.log(tokens + 1), KNOTS, k) for k in np.eye(len(KNOTS))])
        below = log_likelihoods.max(axis=1, keepdims=True) - log_likelihoods

        def loss(values: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
            log_temperatures, reach = values[:-1], np.exp(values[-1])
            gaps = below * np.exp(-log_temperatures @ nearness)[:, None]
            soft = _softened(gaps, reach)
            value, excess = _log_loss(np.log(priors) - soft, targets)
            by_temperature = (excess * gaps / (1 + gaps / reach)).sum(axis=1)
            by_reach = by_temperature.sum() - (excess * soft).sum()
            # A slight pull toward one temperature settles lengths that the data does not have.
            apart = log_temperatures - log_temperatures.mean()
            slope = np.r_[apart / total + nearness @ by_temperature, by_reach]
            return apart @ apart / (2 * total) + value, slope

        bounds = [*[(-1, 8)] * len(KNOTS), (1, 6)]
        found = minimize(loss, np.r_[np.ones(len(KNOTS)), 3], jac=True, bounds=bounds).x
        return cls(priors, found[:-1], np.array(np.exp(found[-1])))

    def temperatures(self, tokens: NDArray[np.int64]) -> NDArray[np.float64]:
        return np.exp(np.interp(np.log(tokens + 1), KNOTS, self.log_temperatures))

    def posteriors(
        self, log_likelihoods: NDArray[np.float64], tokens: NDArray[np.int64]
    ) -> NDArray[np.float64]:
        below = log_likelihoods.max(axis=1, keepdims=True) - log_likelihoods
        gaps = _softened(below / self.temperatures(tokens)[:, None], float(self.reach))
        return np.exp(log_softmax(np.log(self.priors) - gaps))
