"""Turn log likelihoods into posteriors that mean what they say."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

KNOTS = np.log([12.0, 100.0, 800.0])
"""Lengths in tokens at which the temperature is fitted. It is interpolated between them."""


def log_softmax(scores: NDArray[np.float64]) -> NDArray[np.float64]:
    shifted = scores - scores.max(axis=1, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(axis=1, keepdims=True))


@dataclass(frozen=True)
class Calibration:
    """Likelihoods are tempered, short texts' the most, and then weighed by the priors."""

    priors: NDArray[np.float64]
    log_temperatures: NDArray[np.float64]

    @classmethod
    def none(cls, priors: NDArray[np.float64]) -> "Calibration":
        """Bayes' rule as it is."""
        return cls(priors, np.zeros(len(KNOTS)))

    @classmethod
    def fit(
        cls,
        log_likelihoods: NDArray[np.float64],
        tokens: NDArray[np.int64],
        memberships: NDArray[np.float64],
    ) -> tuple["Calibration", float]:
        """The temperatures that suit held-out documents best, and the log loss that is left."""
        from scipy.optimize import minimize

        total, genres = memberships.sum(), memberships.shape[1]
        priors = (memberships.sum(axis=0) + 1) / (total + genres)
        # One imagined mistake keeps a small, perfectly separated set from claiming certainty.
        weights = memberships.sum(axis=1, keepdims=True)
        targets = (memberships + weights / (total * genres)) / (total + 1)
        nearness = np.array([np.interp(np.log(tokens + 1), KNOTS, k) for k in np.eye(len(KNOTS))])
        centred = log_likelihoods - log_likelihoods.max(axis=1, keepdims=True)

        def loss(log_temperatures: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
            tempered = centred * np.exp(-log_temperatures @ nearness)[:, None]
            logs = log_softmax(tempered + np.log(priors))
            excess = np.exp(logs) * targets.sum(axis=1, keepdims=True) - targets
            # A slight pull toward one temperature settles lengths that the data does not have.
            apart = log_temperatures - log_temperatures.mean()
            slope = apart / total - nearness @ (excess * tempered).sum(axis=1)
            return apart @ apart / (2 * total) - (targets * logs).sum(), slope

        found = minimize(loss, np.ones(len(KNOTS)), jac=True, bounds=[(-1, 8)] * len(KNOTS))
        return cls(priors, found.x), float(found.fun)

    def temperatures(self, tokens: NDArray[np.int64]) -> NDArray[np.float64]:
        return np.exp(np.interp(np.log(tokens + 1), KNOTS, self.log_temperatures))

    def posteriors(
        self, log_likelihoods: NDArray[np.float64], tokens: NDArray[np.int64]
    ) -> NDArray[np.float64]:
        tempered = log_likelihoods / self.temperatures(tokens)[:, None]
        return np.exp(log_softmax(tempered + np.log(self.priors)))
