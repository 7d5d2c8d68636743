import numpy as np
import pyarrow as pa
from hypothesis import given
from hypothesis import strategies as st

from genrespark.features.histogram import window_statistics
from genrespark.features.symbols import Symbols
from genrespark.text.tagger import default_tagger
from genrespark.text.tokeniser import tokenise


@given(st.lists(st.lists(st.integers(0, 3), max_size=40), max_size=6), st.integers(1, 9))
def test_window_statistics_equal_those_of_explicit_histograms(documents, window):
    symbols = np.array([symbol for document in documents for symbol in document], np.uint8)
    found = window_statistics(symbols, np.cumsum([0, *map(len, documents)]), size=4, window=window)
    assert found.shape == (len(documents), 8)
    for document, row in zip(documents, found, strict=True):
        starts = range(len(document) - window + 1)
        histograms = [np.bincount(document[at : at + window], minlength=4) for at in starts] or [
            [0] * 4
        ]
        np.testing.assert_allclose(
            row, [*np.mean(histograms, 0), *np.std(histograms, 0)], atol=1e-12
        )


def test_penn_tags_become_the_papers_36_symbols():
    tagger = default_tagger()
    symbols = Symbols.for_tagset(tagger.tags)
    found = symbols.of(tagger.tag(tokenise(pa.array(["Yeah, uh, the dogs (okay) sleep. Why?"]))))
    assert len(symbols.names) == 36
    assert " ".join(symbols.names[n] for n in found[:9]) == "yeah , uh , DT NN : ok :"
    assert [symbols.names[n] for n in found[-3:]] == [".", "WRB", "?"]


def test_another_tagset_is_its_own_alphabet():
    assert Symbols.for_tagset(("ART", "NN", "VVFIN")).names == ("ART", "NN", "VVFIN")
