import numpy as np
import pytest
from scipy.special import digamma
from sklearn.decomposition import LatentDirichletAllocation

from genrespark.features.topics import TopicModel
from tests.selection.dialects import WORDS, tokens


def about(subject, count, seed):
    random = np.random.default_rng([subject, seed])
    return [" ".join(random.choice(WORDS[100 * subject :][:100], 80)) for _ in range(count)]


@pytest.fixture(scope="module")
def model():
    return TopicModel([tokens(about(subject, 30, 0)) for subject in range(3)], topics=10)


def test_documents_on_one_subject_lie_together(model):
    shares = model.distributions(tokens([t for subject in range(3) for t in about(subject, 5, 1)]))
    distances = np.abs(shares[:, None] - shares).sum(axis=2)
    same = np.arange(15)[:, None] // 5 == np.arange(15) // 5
    assert shares.sum(axis=1) == pytest.approx(1)
    assert distances[same].mean() < 0.5 * distances[~same].min()


def test_inference_agrees_with_scikit_learn_on_the_same_topics(model):
    documents = tokens([f"{a} {b}" for a, b in zip(about(0, 9, 1), about(1, 9, 1), strict=True)])
    symbols, offsets = model.vocabulary.encode(documents)
    size = len(model.vocabulary)
    counts = np.array(
        [np.bincount(own, None, size)[1:] for own in np.split(symbols, offsets[1:-1])]
    )
    oracle = LatentDirichletAllocation(10, max_iter=1).fit(counts)
    oracle.components_ = topics = model.counts[1:].T
    oracle.exp_dirichlet_component_ = np.exp(digamma(topics) - digamma(topics.sum(1))[:, None])
    assert model.distributions(documents) == pytest.approx(oracle.transform(counts), abs=0.02)


def test_merging_documents_is_joining_their_texts(model):
    texts = about(0, 2, 1) + about(2, 1, 1)
    merged = model.distributions(tokens(texts), merged=True)
    np.testing.assert_array_equal(merged, model.distributions(tokens([" ".join(texts)])))


def test_a_document_without_known_words_has_no_topics(model):
    assert np.isnan(model.distributions(tokens(["", "?! zzz"]))).all()
