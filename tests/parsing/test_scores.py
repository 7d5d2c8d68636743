"""Scores and diagnostics on two sentences, worked out by hand."""

import itertools
import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from genrespark.parsing.diagnostics import diagnose, finite_verbs, is_projective
from genrespark.parsing.scores import attachment
from genrespark.text.conllu import read_sentences

# The first has a multiword token and an empty node. In the second, "who sang" hangs across "came".
GOLD = """\
1 I _ _ PRP _ 4 nsubj _ _
2-3 can't _ _ _ _ _ _ _ _
2 ca _ _ MD VerbForm=Fin 4 aux _ _
3 n't _ _ RB _ 4 advmod _ _
4 swim _ _ VB VerbForm=Inf 0 root _ _
4.1 swims _ _ VBZ VerbForm=Fin _ _ 4:conj _
5 . _ _ . _ 4 punct _ _

1 Men _ _ NNS _ 2 nsubj _ _
2 came _ _ VBD _ 0 root _ _
3 who _ _ WP _ 4 nsubj _ _
4 sang _ _ VBD _ 1 acl:relcl _ _
5 well _ _ RB _ 4 advmod _ _
6 . _ _ . _ 2 punct _ _
"""


def read(text):
    return list(read_sentences(text.replace(" ", "\t").encode(), "example"))


def test_scores_count_punctuation_but_not_multiword_tokens_empty_nodes_or_subtypes():
    parsed = (
        GOLD.replace("4 aux", "4 cop")  # wrong relation
        .replace("2 punct", "4 punct")  # wrong head
        .replace("3 n't _ _ RB _ 4", "3 n't _ _ RB _ 2")  # wrong head
        .replace("acl:relcl", "acl")  # still right
    )
    score = attachment(read(GOLD), read(parsed))
    assert (score.words, score.unlabelled, score.labelled) == ([5, 6], [4, 5], [3, 5])
    assert (score.uas, score.las) == pytest.approx((900 / 11, 800 / 11))


def test_diagnostics_agree_with_the_worked_example():
    known = [{"I", "ca", ".", "can't", "swims"}, {"I", "ca", "n't", ".", "who"}]
    assert diagnose(read(GOLD), known) == pytest.approx(
        {
            "sentence_length": 11 / 2,
            "finite_verbs": (1 + 2) / 2,
            "unknown_words": 100 * (7 + 5) / 2 / 11,
            "dependency_length": (3 + 2 + 1 + 1 + 1 + 1 + 3 + 1 + 4) / 9,
            # Only advmod points both ways: one bit for each of its two arcs, among nine.
            "arc_direction_entropy": 2 * math.log2(2) / 9,
            "non_projective": 50,
        }
    )


def test_finite_verbs_are_found_by_german_tags_too():
    rows = "1 hat _ _ VAFIN Tense=Pres 2 aux _ _\n2 gelacht _ _ VVPP _ 0 root _ _"
    assert finite_verbs(read(rows)[0]) == 1


@st.composite
def trees(draw):
    order = draw(st.permutations(range(1, draw(st.integers(1, 8)) + 1)))
    heads = {word: draw(st.sampled_from(order[:at] or [0])) for at, word in enumerate(order)}
    return dict(sorted(heads.items()))


@given(trees())
def test_a_tree_is_projective_when_each_word_governs_an_unbroken_stretch(heads):
    def governs(head, word):
        return word == head or (word != 0 and governs(head, heads[word]))

    stretches = ([word for word in heads if governs(head, word)] for head in heads)
    unbroken = all(b == a + 1 for words in stretches for a, b in itertools.pairwise(words))
    rows = "\n".join(f"{word} w _ _ _ _ {head} dep _ _" for word, head in heads.items())
    assert is_projective(read(rows)[0]) == unbroken
