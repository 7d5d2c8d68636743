import itertools
import textwrap
import unicodedata

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from genrespark.text import scanner, tokeniser
from genrespark.text.hashing import hash_words
from genrespark.text.tokeniser import as_strings, count_words, from_sentences, slices, tokenise
from tests.samples import SAMPLE, treebank_sentences

awkward = st.text("ab.AB 19'\"-,!?@:/()\n\u00a0\u200b\u0301é…—😀\u200d\x00", max_size=60)
texts = st.lists(st.none() | awkward | st.text(max_size=40), max_size=8)


def sentences(text):
    return [" ".join(words) for words in tokenise(pa.array([text])).nested()[0].as_py()]


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("I can't, won't or shouldn't've", "I ca n't , wo n't or should n't 've"),
        ("It's O'Neil's dogs' bowl", "It 's O'Neil 's dogs ' bowl"),
        ("cannot gonna dont", "can not gon na do nt"),
        ("a well-known e-mail, non-profit", "a well - known e-mail , non-profit"),
        ("Mr. J. Smith of the U.S. at 5 p.m. today", "Mr. J. Smith of the U.S. at 5 p.m. today"),
        ("$3,000.50 (12%) 5pm 1990s 10:30", "$ 3,000.50 ( 12 % ) 5 pm 1990s 10:30"),
        ("call 713-853-1234, pages 10-20", "call 713-853-1234 , pages 10 - 20"),
        (
            "(see https://a.org/b?c=1&d), or a.B@c-d.com",
            "( see https://a.org/b?c=1&d ) , or a.B@c-d.com",
        ),
        ("great👍🏽👩‍👩‍👧🇩🇪 :-) @sam #tag", "great 👍🏽 👩‍👩‍👧 🇩🇪 :-) @sam #tag"),
        ("wait... what?!", "wait ... what ?!"),
    ],
)
def test_tokens_follow_the_treebanks(text, tokens):
    assert sentences(text) == [tokens]


def test_sentences_end_after_their_closing_quotes_and_not_after_abbreviations():
    found = sentences('He said, "Go." Dr. Lee left.Then "why?", she asked')
    assert found == ['He said , " Go . "', "Dr. Lee left .", 'Then " why ? " , she asked']


@pytest.mark.parametrize(
    "fancy",
    [
        "“It’s a café,” she said… No—really. Go",
        '\ufeff"It\'s a cafe\u0301,"\u00a0she said...\r\nNo--real\u00adly.\u00a0Go',
        "``It's a café,'' she\tsaid...\n\n  No--really.\u2028Go\n",
    ],
)
def test_typography_gives_the_plain_result(fancy):
    assert sentences(fancy) == sentences('"It\'s a café," she said... No--really. Go')


def test_hard_wrapping_changes_nothing():
    text = SAMPLE["news-1"]
    assert sentences(textwrap.fill(text, 30, break_on_hyphens=False)) == sentences(text)
    assert len(sentences(text)) == 6


@given(
    st.text(
        st.characters(min_codepoint=0xC0, max_codepoint=0x1EFF, categories=["Lu", "Ll"]), max_size=9
    )
)
def test_decomposed_letters_give_the_composed_result(word):
    composed, decomposed = (unicodedata.normalize(form, word) for form in ("NFC", "NFD"))
    assert sentences(decomposed) == sentences(composed)


@given(texts)
def test_words_are_counted_as_split_counts_them(batch):
    array, expected = pa.array(batch, pa.string()), [len((text or "").split()) for text in batch]
    assert tokenise(array).words.tolist() == expected
    if any(batch):
        assert count_words(as_strings(array)).tolist() == expected


@given(texts)
def test_a_document_does_not_depend_on_its_batch_or_on_the_cache(batch):
    array = pa.array(batch, pa.string())
    together = tokenise(array).nested().to_pylist()
    for index, expected in enumerate(together):
        if index == 0:
            tokeniser._memory()[1][:] = 0
        assert tokenise(array[index : index + 1]).nested()[0].as_py() == expected


@given(st.text("abAB19.,'-!?@:/( ", max_size=80).filter(lambda text: "''" not in text))
def test_no_character_is_lost_or_invented(text):
    assert "".join(sentences(text)).replace(" ", "") == text.replace(" ", "")


@given(st.binary(max_size=60))
def test_bytes_that_are_not_utf8_still_give_valid_tokens(raw):
    tokenise(pa.array([raw]).view(pa.string())).nested().validate(full=True)


@given(texts, st.integers(1, 4000))
def test_slices_cover_the_batch_in_order(batch, size):
    array = as_strings(pa.array(batch, pa.string()))
    assert [text for part in slices(array, size) for text in part.to_pylist()] == array.to_pylist()


def test_a_million_distinct_words_fit_and_the_table_is_then_renewed():
    batch = tokenise(pa.array([" ".join(f"w{number}" for number in range(1_000_100))]))
    assert len(np.unique(batch.ids)) == 1_000_100
    assert np.diff(batch.sentences).max() == scanner.MAX_SENTENCE_TOKENS
    assert len(tokenise(pa.array(["one two"])).types) == 2
    assert batch.types.strings()[batch.ids[-1]].as_py() == "w1000099"


@pytest.mark.parametrize(
    "unit", [".", ". ", "a", "a-", "a.", "1,", "'", "a'", "http:", "@a", "…", "e\u0301"]
)
def test_a_megabyte_of_one_thing_is_tokenised(unit):
    text = unit * (1_000_000 // len(unit))
    batch = tokenise(pa.array([text]))
    assert batch.words[0] == len(text.split())
    assert 0 < len(batch.ids) <= len(text.encode())


def test_given_tokens_are_made_plain_but_not_split():
    batch = from_sentences([[["Don’t", "New York"], [], ["."]], []])
    assert batch.nested().to_pylist() == [[["Don't", "NewYork"], ["."]], []]


def test_hashes_never_change_because_stored_models_hold_them():
    batch = tokenise(pa.array(["The Über"]))
    assert batch.types.table["lower"][batch.ids].tolist() == hash_words(["the", "über"]).tolist()
    assert hash_words(["the"]).tolist() == [16242380134015839543]


def test_token_f1_on_the_raw_sentences_of_ewt_test(data):
    def spans(words):
        return set(itertools.pairwise(itertools.accumulate(map(len, words), initial=0)))

    gold = treebank_sentences(data, "ewt-test")
    found = tokenise(pa.array([sentence.text for sentence in gold])).nested().to_pylist()
    plain = from_sentences([[sentence.forms] for sentence in gold]).nested().to_pylist()
    pairs = [
        [spans(itertools.chain(*side)) for side in pair] for pair in zip(found, plain, strict=True)
    ]
    f1 = 2 * sum(len(a & b) for a, b in pairs) / sum(len(a) + len(b) for a, b in pairs)
    print(f"token F1 {f1:.4f}")
    assert f1 >= 0.97
