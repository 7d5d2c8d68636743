import math
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from genrespark.features.sequences import Sequences
from genrespark.selection.kneser_ney import DISCOUNT, KneserNey

SIZE = 5
DOCUMENTS = st.lists(st.lists(st.integers(0, SIZE - 1), max_size=12), max_size=5)


def sequences(documents):
    symbols = np.array([symbol for document in documents for symbol in document], np.int32)
    return Sequences(symbols, np.cumsum([0, *map(len, documents)]))


def events(documents, order):
    for document in documents:
        padded = ("<s>", *document)
        yield from (padded[max(0, end - order) : end] for end in range(2, len(padded) + 1))


def textbook_model(documents, order, size=SIZE):
    """Chen and Goodman's recursion, on dictionaries."""
    counts = Counter(events(documents, order))
    for length in range(order, 1, -1):
        counts.update(gram[1:] for gram in list(counts) if len(gram) == length)

    def probability(gram):
        lower = probability(gram[1:]) if len(gram) > 1 else 1 / size
        siblings = [count for other, count in counts.items() if other[:-1] == gram[:-1]]
        if not siblings:
            return lower
        return (max(counts[gram] - DISCOUNT, 0) + DISCOUNT * len(siblings) * lower) / sum(siblings)

    return probability


@given(DOCUMENTS, DOCUMENTS, st.integers(1, 4))
def test_probabilities_equal_those_of_the_textbook_recursion(train, test, order):
    probability = textbook_model(train, order)
    expected = [math.log(probability(gram)) for gram in events(test, order)]
    model = KneserNey(sequences(train), size=SIZE, order=order)
    assert model.log_probabilities(sequences(test)) == pytest.approx(expected)


@given(DOCUMENTS, st.lists(st.integers(0, SIZE - 1), max_size=3))
def test_the_next_symbol_has_probabilities_that_sum_to_one(train, history):
    test = sequences([[*history, symbol] for symbol in range(SIZE)])
    logs = KneserNey(sequences(train), size=SIZE, order=3).log_probabilities(test)
    assert np.exp(logs[test.offsets[1:] - 1]).sum() == pytest.approx(1)
