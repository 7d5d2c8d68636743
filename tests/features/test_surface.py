import numpy as np
import pyarrow as pa
import pytest

from genrespark.features.surface import NAMES, surface_features
from genrespark.text.tokeniser import tokenise


def features(*texts):
    rows = surface_features(tokenise(pa.array(texts)))
    return [dict(zip(NAMES, row, strict=True)) for row in rows]


def test_a_worked_example_has_these_33_values():
    (found,) = features("I saw the NASA launches, but not the 2. Why?")
    lengths = [1, 3, 3, 4, 8, 3, 3, 3, 3]
    counts = {"I": 1, "the": 2, "but": 1, "not": 1, "comma": 1, "full stop": 1, "question mark": 1}
    counts |= {"long word": 1, "capitalised word": 2, "word in capitals": 1, "number": 1}
    expected = dict.fromkeys(NAMES, 0) | {name: 1000 * n / 13 for name, n in counts.items()}
    expected |= {
        "sentence length": 6.5,
        "deviation of sentence length": 4.5,
        "word length": np.mean(lengths),
        "deviation of word length": np.std(lengths),
        "lexical variety": 12 / 13,
    }
    assert len(found) == 33
    assert found == pytest.approx(expected)


def test_german_words_count_like_their_english_counterparts():
    english, german = features("But we and the dog", "Aber wir und der Hund")
    for name in ("but", "we", "and", "the"):
        assert english[name] == german[name] == 200


def test_an_empty_document_has_no_features():
    assert np.isnan(list(features("", "Text.")[0].values())).all()
