import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.covariance import EmpiricalCovariance
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis
from sklearn.preprocessing import StandardScaler

from genrespark.errors import GenresparkError
from genrespark.features.extraction import Features
from genrespark.model.examples import Labels
from genrespark.model.presets import fit_paper

GENRES = ["a", "b", "c"]


def fitted(statistics, genre):
    labels = Labels(np.eye(3)[genre], np.arange(len(genre)), np.ones(len(genre)))
    return fit_paper(statistics, labels, GENRES, window=5)


@given(
    st.integers(0, 10_000), st.integers(2, 8), st.lists(st.integers(15, 60), min_size=3, max_size=3)
)
def test_posteriors_equal_scikit_learns(seed, width, sizes):
    rng, genre = np.random.default_rng(seed), np.repeat(range(3), sizes)
    statistics = (rng.normal(size=(len(genre), width)) + genre[:, None]) @ rng.normal(
        size=(width, width + 2)
    )
    statistics[:, 0] = 7  # a symbol that never varies
    scaled = StandardScaler().fit_transform(statistics)
    pca = PCA().fit(scaled)
    points = pca.transform(scaled)[:, pca.explained_variance_ > 0.01 * pca.explained_variance_[0]]
    oracle = QuadraticDiscriminantAnalysis(
        solver="eigen", covariance_estimator=EmpiricalCovariance(), tol=1e-12
    )

    tokens = np.full(len(genre), 100)
    found = fitted(statistics, genre).judge(
        Features(tokens, statistics, None), tokens, tokens, None
    )
    np.testing.assert_allclose(
        found.posteriors, oracle.fit(points, genre).predict_proba(points), atol=1e-7
    )


def test_a_genre_with_too_few_documents_is_named():
    genre = np.repeat(range(3), [30, 4, 30])
    with pytest.raises(GenresparkError, match='Too few documents: "b" has 4'):
        fitted(np.random.default_rng(0).normal(size=(64, 6)), genre)


def test_a_genre_with_a_singular_covariance_is_named():
    genre, statistics = np.repeat(range(3), 30), np.random.default_rng(0).normal(size=(90, 6))
    statistics[60:] = statistics[60]
    with pytest.raises(GenresparkError, match='genre "c" is singular'):
        fitted(statistics, genre)
