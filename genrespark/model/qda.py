"""Quadratic discriminant analysis: one Gaussian per genre."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from genrespark.errors import GenresparkError
from genrespark.model.linear import affine

_SINGULAR = 1e-10
_FLOOR = 1e-3


def moments(
    points: NDArray[np.float64], memberships: NDArray[np.float64]
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Maximum-likelihood means and covariances. `memberships` is (points, genres) of weights."""
    shares = memberships / memberships.sum(axis=0)
    means = shares.T @ points
    covariances = np.empty((*means.shape, points.shape[1]))
    for genre, share in enumerate(shares.T):
        centred = points[share > 0] - means[genre]
        covariances[genre] = centred.T * share[share > 0] @ centred
    return means, covariances


def shrunk(
    covariances: NDArray[np.float64], sizes: NDArray[np.float64], shrinkage: float
) -> NDArray[np.float64]:
    """Covariances drawn toward the pooled one, the more so for small genres; never singular."""
    pooled = np.tensordot(sizes / sizes.sum(), covariances, 1)
    own = ((1 - shrinkage) * sizes / (sizes + len(pooled)))[:, None, None]
    floor = np.diag(_FLOOR * np.diag(pooled) + 1e-6 * np.trace(pooled) + 1e-9)
    return own * covariances + (1 - own) * pooled + floor


@dataclass(frozen=True)
class Gaussians:
    means: NDArray[np.float64]
    """(genres, dimensions)."""
    covariances: NDArray[np.float64]
    """(genres, dimensions, dimensions)."""
    tilts: NDArray[np.float64] | None = None
    """(dimensions + 1, genres): a fitted affine correction to the log likelihoods."""

    @classmethod
    def fit(
        cls, points: NDArray[np.float64], memberships: NDArray[np.float64], genres: Sequence[str]
    ) -> "Gaussians":
        """The paper's estimate: full covariances by maximum likelihood."""
        advice = "Add documents, leave the genre out, or use --preset default."
        counts, dimensions = np.count_nonzero(memberships, axis=0), points.shape[1]
        if few := [
            f'"{g}" has {n}' for g, n in zip(genres, counts, strict=True) if n <= dimensions
        ]:
            raise GenresparkError(
                f"Too few documents: {', '.join(few)}. A covariance in {dimensions} dimensions "
                f"needs more than {dimensions}. {advice}"
            )
        means, covariances = moments(points, memberships)
        for genre, smallest in zip(genres, np.linalg.eigvalsh(covariances)[:, 0], strict=True):
            if smallest <= _SINGULAR * points.var(axis=0).max():
                raise GenresparkError(
                    f'The covariance of genre "{genre}" is singular: its documents are copies, or '
                    f"too much alike. {advice}"
                )
        return cls(means, covariances)

    @cached_property
    def _whitening(self) -> tuple[NDArray[np.float64], NDArray[np.float64], NDArray[np.float64]]:
        """One affine map to every genre's standard coordinates, and the log determinants."""
        roots = np.linalg.cholesky(self.covariances)
        matrices = np.triu(np.linalg.inv(roots).transpose(0, 2, 1))  # `affine` skips the zeros
        shift = -np.einsum("gd,gde->ge", self.means, matrices)
        return np.hstack(list(matrices)), shift.ravel(), np.linalg.slogdet(self.covariances)[1]

    def log_likelihoods(self, points: NDArray[np.float64]) -> NDArray[np.float64]:
        """(points, genres), up to a constant."""
        matrix, shift, log_determinants = self._whitening
        standard = affine(points, matrix, shift).reshape(len(points), *self.means.shape)
        plain = -0.5 * (np.einsum("pgd,pgd->pg", standard, standard) + log_determinants)
        return (
            plain if self.tilts is None else plain + affine(points, self.tilts[:-1], self.tilts[-1])
        )

    def gradients(self, point: NDArray[np.float64]) -> NDArray[np.floating]:
        """(genres, dimensions): the slope of each log likelihood at one point."""
        plain = np.linalg.solve(self.covariances, (self.means - point)[..., None])[..., 0]
        return plain if self.tilts is None else plain + self.tilts[:-1].T
