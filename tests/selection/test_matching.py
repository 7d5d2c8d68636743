from collections import Counter

import numpy as np
import pytest

from genrespark.selection.in_memory import score_pool, take_best
from genrespark.selection.matching.greedy import COUNT_BITS, MAX_COUNT
from genrespark.selection.matching.wants import Wants
from tests.selection.dialects import dialect, tokens

TARGET = dialect(0, 60, seed=1)
POOL = dialect(0, 300) + dialect(1, 300)


def selected(pool, target=TARGET, budget=20_000):
    documents = tokens(pool)
    scores = score_pool("match", documents, [tokens(target)])
    return take_best(documents, scores[:, 0], budget=budget)


def test_the_lazy_order_is_that_of_trying_every_document_each_time():
    pool = tokens(dialect(0, 40))
    wants = Wants(tokens(TARGET), pool)
    wants.overlap = 1
    offers = wants.offers(pool)._replace(is_prose=np.ones(40, bool))
    counts = np.zeros((40, len(wants.worth)))
    owners, entries = np.repeat(range(40), np.diff(offers.ngrams.offsets)), offers.ngrams.symbols
    counts[owners, entries >> COUNT_BITS] = entries & MAX_COUNT

    stock, expected = wants.stock.astype(float), np.zeros(40)
    for _ in range(40):
        gains = (wants.worth * counts / (stock + counts / 2)).sum(axis=1) / offers.costs
        best = np.where(expected == 0, gains, 0).argmax()
        expected[best] = gains[best]
        stock += counts[best]
    assert wants.greedy_scores(offers, np.arange(40)) == pytest.approx(expected, rel=1e-4)


def test_a_document_offers_the_targets_ngrams_except_where_it_repeats_itself():
    wants = Wants(tokens(["a b c d"]), tokens([]))

    def offered(text):
        return sorted((wants.offers(tokens([text])).ngrams.symbols & MAX_COUNT).tolist())

    assert offered("x B c x c") == [1, 1, 2]  # b, b c, and c twice
    assert offered("x" + " a b" * 3) == offered("x" + " a b" * 300)


def planted(kind):
    random, words = np.random.default_rng(0), " ".join(TARGET).split()
    keywords = [word for word, _ in Counter(words).most_common(300)]
    phrases = [" ".join(words[at : at + 3]) for at in range(len(words) - 3)]

    def edited(page):
        copy = np.array(page.split(), object)
        copy[random.integers(len(copy), size=4)] = random.choice(words, 4)
        return " ".join(copy)

    best = POOL[selected(POOL)[0]]
    make = {
        "keywords": lambda: " ".join(random.choice(keywords, 150)),
        "keywords among new words": lambda: " ".join(random.choice([*keywords, *"qwxyz" * 9], 150)),
        "lists of phrases": lambda: ", ".join(random.choice(phrases, 50)),
        "a repeated phrase": lambda: f"{random.choice(phrases)} " * 50,
        "near-copies of the best page": lambda: edited(best),
        "near-copies of a target page": lambda: edited(TARGET[0]),
    }[kind]
    return [make() for _ in range(1000 if "copies" in kind else 200)]


@pytest.mark.parametrize(
    "kind",
    [
        "keywords",
        "keywords among new words",
        "lists of phrases",
        "a repeated phrase",
        "near-copies of the best page",
        "near-copies of a target page",
    ],
)
def test_planted_text_does_not_flood_the_selection(kind):
    chosen = selected(POOL + planted(kind))
    assert np.count_nonzero(chosen >= len(POOL)) <= 3
    assert np.mean(chosen < 300) > 0.9


def test_a_target_of_lists_or_stock_sentences_still_gets_its_kind():
    random = np.random.default_rng(0)
    for units in (sorted(set(" ".join(TARGET[:3]).split())), dialect(0, 12, words=10)):
        own = [" ".join(random.choice(units, 40)) for _ in range(130)]
        chosen = selected(own[30:] + dialect(1, 100), own[:30], budget=3000)
        assert (chosen < 100).all()
