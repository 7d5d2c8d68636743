import gzip

import numpy as np
import pytest

from genrespark.errors import GenresparkError
from genrespark.features.grammar import NAMES, grammar_features
from genrespark.text.conllu import read_documents
from genrespark.text.tokeniser import from_sentences


def tagged(forms, tags):
    tagset, numbers = np.unique([tag for sentence in tags for tag in sentence], return_inverse=True)
    return from_sentences([forms]).with_tags(numbers.astype(np.uint8), tuple(tagset))


def counts(*sentences):
    pairs = [zip(*(word.split("/") for word in s.split()), strict=True) for s in sentences]
    documents = tagged(*zip(*pairs, strict=True))
    found = grammar_features(documents)[0] * len(documents.ids) / 1000
    return {name: round(count) for name, count in zip(NAMES, found, strict=True) if count}


def test_english_counts_match_a_worked_example():
    assert counts("It/PRP was/VBD n't/RB seen/VBN", "Gone/VBN", "We/PRP have/VBP left/VBN") == {
        **dict.fromkeys(["it", "past tense", "adverbs", "negation", "contractions"], 1),
        **{"passives": 1, "perfects": 1, "first person plural": 1, "finite verbs": 2},
    }


def test_german_counts_match_a_worked_example():
    assert counts("Ich/PPER weiß/VVFIN dass/KOUS das/ART Haus/NN gebaut/VVPP wurde/VAFIN") == {
        **dict.fromkeys(["first person singular", "verbs of thinking", "that-clauses"], 1),
        **dict.fromkeys(["definite articles", "common nouns", "passives", "past tense"], 1),
        "finite verbs": 2,
    }


@pytest.mark.parametrize("name", ["ewt-dev", "de_gsd-dev"])
def test_all_40_features_occur_in_a_real_treebank(data, name):
    documents = read_documents(
        gzip.decompress((data / f"treebanks/{name}.conllu.gz").read_bytes()), name
    )
    sentences = [sentence for document in documents for sentence in document.sentences]
    rates = grammar_features(tagged([s.forms for s in sentences], [s.xpos for s in sentences]))
    assert rates.shape == (1, 40)
    assert [name for name, rate in zip(NAMES, rates[0], strict=True) if rate == 0] == []


def test_another_tagset_is_refused_with_a_way_out():
    with pytest.raises(GenresparkError, match=r"Penn and STTS.*pos-ngram"):
        counts("Dogs/NOUN bark/VERB")
