"""Equal-sized samples of each genre in two principal components: the paper's figure 1."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import cdist
from sklearn.decomposition import PCA
from sklearn.preprocessing import scale

from genrespark.features.topics import TopicModel
from genrespark.parsing.study import topic_shares
from genrespark.parsing.treebank import tag_column
from genrespark.text.conllu import Document, Sentence

MAX_SAMPLES = 20
"""Per genre, so that a large genre does not hide the others."""


def project_samples(
    documents: Sequence[Document], genres: Sequence[str], model: TopicModel, *, words: int
) -> dict[str, Any] | None:
    """Samples' places by gold tags and by topics. None if there are fewer than three."""
    samples = [
        sample
        for genre in genres
        for sample in list(_samples(documents, genre, words))[:MAX_SAMPLES]
    ]
    if len(samples) < 3:
        return None
    column = tag_column(documents)
    counts = [
        Counter(tag for sentence in sample.sentences for tag in getattr(sentence, column))
        for sample in samples
    ]
    tags = sorted(set().union(*counts))
    rates = np.array([[count[tag] / count.total() for tag in tags] for count in counts])
    labels = np.array([sample.genre for sample in samples])
    return {
        "words": words,
        "genres": labels.tolist(),
        "tags": _project(rates, labels),
        "topics": _project(topic_shares(model, samples), labels),
    }


def _samples(documents: Sequence[Document], genre: str, words: int) -> Iterator[Document]:
    """The genre's running text, cut at the first sentence end after every `words` words."""
    sample: list[Sentence] = []
    total = 0
    for document in documents:
        for sentence in document.sentences if document.genre == genre else ():
            sample.append(sentence)
            total += len(sentence)
            if total >= words:
                yield Document("sample", genre, tuple(sample))
                sample, total = [], 0


def _project(features: NDArray[np.float64], labels: NDArray[np.str_]) -> dict[str, Any]:
    """PCA of standardised features, which is the default of the paper's FactoMineR."""
    pca = PCA(min(2, features.shape[1]), svd_solver="full")
    points = np.zeros((len(features), 2))
    points[:, : pca.n_components] = pca.fit_transform(scale(features))
    distances = cdist(points, points)
    np.fill_diagonal(distances, np.inf)
    return {
        "points": points.tolist(),
        "explained": [*np.nan_to_num(pca.explained_variance_ratio_).tolist(), 0.0][:2],
        "nearest_is_same_genre": float(np.mean(labels[distances.argmin(axis=1)] == labels)),
    }
