import numpy as np
import pyarrow as pa
from hypothesis import given
from hypothesis import strategies as st

from genrespark.selection.fingerprints import fingerprints
from genrespark.selection.job.samples import TextSample

TEXTS = st.lists(st.text("ab é\r\n\t", max_size=6), max_size=30)


@given(TEXTS)
def test_fingerprints_are_equal_just_when_the_words_are(texts):
    prints = fingerprints(pa.array(["cut off", *texts], pa.string())[1:], 0).tolist()
    words = [tuple(text.split()) for text in texts]
    assert len(set(prints)) == len(set(words)) == len(set(zip(prints, words, strict=True)))


def test_fingerprints_of_similar_texts_are_distinct_even_and_seeded():
    texts = pa.array([f"page {number}" for number in range(200_000)])
    first, second = (fingerprints(texts, seed) for seed in (0, 1))
    assert len(np.unique(first)) == len(texts)
    assert np.bincount((first >> 60).astype(int)).min() > 0.95 * len(texts) / 16
    assert abs(np.corrcoef(first / 2**64, second / 2**64)[0, 1]) < 0.01


@given(st.lists(st.text("abc", max_size=9), max_size=40), st.integers(0, 40))
def test_a_sample_does_not_depend_on_how_its_texts_were_divided(texts, split):
    def sample(part):
        array = pa.array(part, pa.string())
        return TextSample(size=600, longest=5).add(array, fingerprints(array, 0))

    whole = sample(texts).texts.to_pylist()
    assert sample(texts[split:]).merged(sample(texts[:split])).texts.to_pylist() == whole
    assert len(whole) == min(6, len(set(texts) - {""}))
