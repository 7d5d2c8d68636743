"""Choose training sets from the pool: at random, within a genre, and by each measure."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from numpy.typing import ArrayLike, NDArray

from genrespark.parsing.settings import IN_GENRE, RANDOM, TOPICS_OF_TEST, Settings
from genrespark.parsing.study import Study
from genrespark.parsing.treebank import tokens_of
from genrespark.selection.in_memory import score_pool, take_best
from genrespark.text.conllu import Document
from genrespark.text.tagger import Tagger


@dataclass(frozen=True)
class Condition:
    """One way to fill one budget."""

    method: str
    genre: str | None
    """None for a random set, which is every genre's baseline."""
    budget: int
    run: int | None = None


@dataclass(frozen=True)
class TrainingSet(Condition):
    ranked: tuple[int, ...] = ()
    """Positions of its documents, best first. The last may be used only in part."""

    def documents(self, study: Study) -> list[Document]:
        """Whole sentences up to the budget, as in the paper, so that all sets are the same size.

        They come in treebank order, which makes equal choices equal files.
        """
        *whole, last = self.ranked
        ends = np.cumsum([len(sentence) for sentence in study.documents[last].sentences])
        fitting = max(1 - len(whole), int((ends <= self.budget - study.words(whole)).sum()))
        part = replace(study.documents[last], sentences=study.documents[last].sentences[:fitting])
        chosen = [part if at == last else study.documents[at] for at in sorted(self.ranked)]
        return [document for document in chosen if document.sentences]


def conditions(study: Study, settings: Settings) -> Iterator[Condition]:
    """Everything to train, baselines first and then from the largest budget down."""
    runs, budgets = range(1, settings.runs + 1), sorted(settings.budgets, reverse=True)
    yield from (Condition(RANDOM, None, budget, run) for budget in budgets for run in runs)
    for genre in study.splits:
        available = study.words(study.pool_of(genre))
        affordable = [budget for budget in budgets if budget <= available]
        yield from (Condition(IN_GENRE, genre, each, run) for each in affordable for run in runs)
    for budget in sorted(settings.method_budgets, reverse=True) or budgets:
        for method in settings.methods:
            yield from (Condition(method, genre, budget) for genre in study.splits)


class Chooser:
    """Ranks the pool with the measures of `select`, each fitted once for all genres."""

    def __init__(self, study: Study, tagger: Tagger) -> None:
        self.study = study
        self._scores = cache(self._score)
        self._tokens = cache(lambda positions: tagger.tag(tokens_of(study.take(positions))))

    def rank(self, condition: Condition) -> list[int]:
        """The positions of the best documents, as many as it takes to reach the budget."""
        study, genre = self.study, condition.genre
        scores: ArrayLike
        if genre is None or condition.method == IN_GENRE:
            candidates = study.pool_of(
                *(study.design.baseline_genres if genre is None else [genre])
            )
            scores = np.zeros(len(candidates))
        else:
            candidates = study.pool
            scores = self._scores(condition.method)[:, list(study.splits).index(genre)]
        tokens = self._tokens(tuple(candidates))
        # One document more than the budget buys, of which the set takes the first sentences.
        generous = condition.budget + int(tokens.words.max())
        seed = study.design.seed + 2**32 * (condition.run or 0)
        best = take_best(tokens, scores, budget=generous, seed=seed)
        needed = 1 + np.searchsorted(np.cumsum(tokens.words[best]), condition.budget)
        return [candidates[at] for at in best[:needed]]

    def _score(self, method: str) -> NDArray[np.float64]:
        part, measure = ("test", "topics") if method == TOPICS_OF_TEST else ("target", method)
        targets = [self._tokens(tuple(getattr(each, part))) for each in self.study.splits.values()]
        pool = self._tokens(tuple(self.study.pool))
        return score_pool(measure, pool, targets, seed=self.study.design.seed)


def with_documents(condition: Condition, ranked: Sequence[int]) -> TrainingSet:
    return TrainingSet(**vars(condition), ranked=tuple(ranked))
