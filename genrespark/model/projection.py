"""The standardiser and the principal components of histogram statistics."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from genrespark.errors import GenresparkError
from genrespark.model.linear import affine

PAPER_THRESHOLD = 0.01


@dataclass(frozen=True)
class Projection:
    mean: NDArray[np.float64]
    scale: NDArray[np.float64]
    components: NDArray[np.float64]
    """(components, statistics), by falling variance."""

    @classmethod
    def fit(
        cls, statistics: NDArray[np.float64], *, threshold: float = PAPER_THRESHOLD
    ) -> "Projection":
        """Keep the components whose variance is above `threshold` times the largest."""
        from sklearn.decomposition import PCA
        from sklearn.preprocessing import StandardScaler

        if not np.ptp(statistics, axis=0).any():
            raise GenresparkError("All the documents have the same statistics. Are they copies?")
        scaler = StandardScaler().fit(statistics)
        pca = PCA(svd_solver="covariance_eigh").fit(scaler.transform(statistics))
        kept = pca.explained_variance_ > threshold * pca.explained_variance_[0]
        return cls(scaler.mean_, scaler.scale_, pca.components_[kept])

    def leading(self, count: int) -> "Projection":
        return replace(self, components=self.components[:count])

    @property
    def matrix(self) -> NDArray[np.float64]:
        """(statistics, components): both steps in one, for centred statistics."""
        return (self.components / self.scale).T

    def transform(self, statistics: NDArray[np.float64]) -> NDArray[np.float64]:
        return affine(statistics - self.mean, self.matrix, np.zeros(len(self.components)))
