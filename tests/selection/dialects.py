"""Made-up text with the statistics of prose: Zipfian words that depend on the word before."""

import numpy as np
import pyarrow as pa

from genrespark.text.tokeniser import tokenise

WORDS = np.array(["".join("bdgklmnprs"[int(d)] + "a" for d in str(n)) for n in range(50_000)])


def dialect(number, documents, *, seed=0, words=150):
    """Dialects share their commonest words, and differ in the others and in word order."""
    random = np.random.default_rng([number, seed])
    texts = []
    for _ in range(documents):
        ranks = random.zipf(1.25, random.integers(words // 2, words * 3 // 2)) % 10_000
        for at in np.flatnonzero(random.random(len(ranks)) < 0.5):
            ranks[at] = (ranks[at - 1] * 7 + number + ranks[at] % 3) % 60
        texts.append(" ".join(WORDS[np.where(ranks < 40, ranks, ranks + 10_000 * number)]) + " .")
    return texts


def tokens(texts):
    return tokenise(pa.array(texts, pa.string()))
