import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from genrespark import archive
from genrespark.errors import GenresparkError
from genrespark.spark.train_tagger_job import accuracy
from genrespark.text.perceptron import Perceptron
from genrespark.text.tagger import Tagger, default_tagger
from genrespark.text.tokeniser import from_sentences
from tests.samples import treebank_sentences

WORDS = ["the", "The", "running", "Sunning", "well-made", "-x", "1999", "12b", "É", "a", "unseen"]


def seen_as(word):
    if "-" in word[1:] and word[0] != "-":
        return "!HYPEN"
    if word[0].isdigit():
        return "!YEAR" if word.isdigit() and len(word) == 4 else "!DIGITS"
    return word.lower()


def features(words, at, previous, earlier):
    context = ["-START-", "-START2-", *map(seen_as, words), "-END-", "-END2-"]
    near = dict(zip(("i-2", "i-1", "i", "i+1", "i+2"), context[at:], strict=False))
    return [
        "bias",
        f"i suffix {words[at][-3:]}",
        f"i pref1 {words[at][0]}",
        f"i-1 tag {previous}",
        f"i-2 tag {earlier}",
        f"i tag+i-2 tag {previous} {earlier}",
        f"i-1 tag+i word {previous} {near['i']}",
        *(f"{place} word {word}" for place, word in near.items()),
        *(f"{place} suffix {near[place][-3:]}" for place in ("i-1", "i+1")),
    ]


def slow_tags(words, tags, book, weights):
    found = ["-START2-", "-START-"]
    for at, word in enumerate(words):
        rows = [weights.get(name, {}) for name in features(words, at, found[-1], found[-2])]
        _, best = max((sum(row.get(tag, 0) for row in rows), tag) for tag in tags)
        found.append(book.get(word.lower(), best))
    return found[2:]


def random_maps(size, rng):
    """Weights of -1 and 1, which tie often and lose nothing to rounding."""
    tags, weights = [f"T{number:03}" for number in range(size)], {}
    likely = [*rng.sample(tags, min(size, 5)), tags[-1]]
    for _ in range(150):
        words = rng.choices(WORDS[:-1], k=3)
        for name in features(
            words, rng.randrange(3), *rng.choices([*likely, "-START-", "-START2-"], k=2)
        ):
            weights[name] = {tag: rng.choice((-1.0, 1.0)) for tag in rng.sample(likely, 2)}
    return tags, {"a": tags[0]}, weights


@pytest.mark.parametrize("size", [2, 49, 64, 65, 250])
def test_compiled_tags_equal_those_of_a_plain_perceptron(size):
    maps = random_maps(size, random.Random(size))
    tagger = Tagger.from_bytes(Tagger(Perceptron.from_maps(*maps)).to_bytes())
    assert tagger.perceptron.to_maps() == maps

    @given(
        st.lists(st.lists(st.sampled_from(WORDS), min_size=1, max_size=9), max_size=4),
        st.sampled_from([1, 60]),
    )
    def check(sentences, copies):
        found = tagger.tag(from_sentences([sentences] * copies)).tags
        expected = [tag for words in sentences for tag in slow_tags(words, *maps)]
        assert [tagger.tags[number] for number in found] == expected * copies

    check()


def test_too_many_tags_are_refused_with_a_way_out():
    with pytest.raises(GenresparkError, match="--tags upos"):
        Perceptron.from_maps([str(number) for number in range(251)], {}, {})


@pytest.mark.parametrize(
    ("stored", "message"),
    [
        (b"hello", "not a genrespark tagger"),
        (default_tagger().to_bytes()[:-500], "damaged"),
        (archive.pack("model", 1, ({}, {})), "is a model, where a tagger is needed"),
        (archive.pack("tagger", 99, ({}, {})), "Upgrade genrespark"),
    ],
    ids=["text", "cut", "model", "newer"],
)
def test_a_wrong_file_is_named_for_what_it_is(stored, message):
    with pytest.raises(GenresparkError, match=message):
        Tagger.from_bytes(stored)


@pytest.mark.parametrize(("treebank", "least"), [("ewt-test", 0.935), ("gum-dev", 0.95)])
def test_the_packaged_tagger_is_accurate_on_gold_tokens(data, treebank, least):
    sentences = [(s.forms, s.xpos) for s in treebank_sentences(data, treebank)]
    assert accuracy(default_tagger(), sentences) >= least
