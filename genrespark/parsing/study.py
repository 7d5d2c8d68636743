"""A treebank divided for the study: each genre's held-out documents, and the pool."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from genrespark.errors import GenresparkError
from genrespark.features.topics import TopicModel
from genrespark.parsing.settings import BUDGETS, Design
from genrespark.parsing.splits import Split, Topics, split_genre
from genrespark.parsing.treebank import Say, has_trees, tokens_of
from genrespark.text.conllu import Document, Sentence

TESTS = ("test", "distant")


@dataclass(frozen=True)
class Study:
    documents: Sequence[Document]
    design: Design
    splits: dict[str, Split]

    def take(self, positions: Iterable[int]) -> list[Document]:
        return [self.documents[position] for position in positions]

    def sentences(self, positions: Iterable[int]) -> list[Sentence]:
        return [sentence for document in self.take(positions) for sentence in document.sentences]

    def words(self, positions: Iterable[int]) -> int:
        return sum(document.words for document in self.take(positions))

    @cached_property
    def test_sets(self) -> dict[tuple[str, str], list[int]]:
        """The documents of each test set, by genre and kind."""
        return {
            (genre, kind): positions
            for genre, split in self.splits.items()
            for kind in TESTS
            if (positions := getattr(split, kind))
        }

    @cached_property
    def untested(self) -> list[int]:
        """All that the tagger may see."""
        tested = set().union(*self.test_sets.values())
        return [position for position in range(len(self.documents)) if position not in tested]

    @cached_property
    def pool(self) -> list[int]:
        """All that a parser may see."""
        targets = set().union(*(split.target for split in self.splits.values()))
        return [at for at in self.untested if at not in targets and has_trees(self.documents[at])]

    def pool_of(self, *genres: str) -> list[int]:
        """The pool's documents of these genres, or all of them if none is named."""
        return [at for at in self.pool if not genres or self.documents[at].genre in genres]

    def budgets(self, wanted: Sequence[int]) -> tuple[int, ...]:
        """Those wanted, or the usual ones that can be filled."""
        available = self.words(self.pool_of(*self.design.baseline_genres))
        budgets = sorted(set(wanted)) or [each for each in BUDGETS if each <= available]
        if (largest := max(budgets or BUDGETS[:1])) > available:
            among = " of the baseline genres" if self.design.baseline_genres else ""
            raise GenresparkError(
                f"A budget of {largest:,} words is more than the {available:,} words{among} that "
                "are left for training. Lower --budgets or --test-words, or name fewer --genres."
            )
        return tuple(budgets)


def tested_genres(documents: Sequence[Document], design: Design, say: Say) -> list[str]:
    """The genres to study. Each needs two documents with trees: a test set and a target."""
    if not any(map(has_trees, documents)):
        raise GenresparkError("The treebanks have no trees: HEAD is _ throughout.")
    known = sorted({document.genre for document in documents if document.genre})
    if not known:
        raise GenresparkError(
            'No document has a genre. Put "# meta::genre = NAME" after each "# newdoc", '
            "or use --genre-from treebank."
        )
    for genre in (*design.genres, *design.baseline_genres):
        if genre not in known:
            raise GenresparkError(f'There is no genre "{genre}". There are: {", ".join(known)}.')
    counts = Counter(document.genre for document in documents if has_trees(document))
    wanted = design.genres or known
    testable = [genre for genre in wanted if counts[genre] > 1]
    for genre in (genre for genre in wanted if genre not in testable):
        problem = f'The genre "{genre}" cannot be tested: it has ' + (
            "one document. Cut it up with --max-document-words." if counts[genre] else "no trees."
        )
        if design.genres or not testable:
            raise GenresparkError(problem)
        say(problem)
    return testable


def topic_shares(model: TopicModel, documents: Sequence[Document]) -> Topics:
    """Each document's topic distribution; uniform for one with no content word."""
    shares = model.distributions(tokens_of(documents))
    return np.nan_to_num(shares, nan=1 / shares.shape[1])


def divide(
    documents: Sequence[Document], genres: Sequence[str], topics: Topics, design: Design
) -> Study:
    words = np.array([document.words for document in documents])
    splits = {
        genre: split_genre(
            np.flatnonzero([each.genre == genre and has_trees(each) for each in documents]),
            words,
            topics,
            test_words=design.test_words,
            seed=design.seed,
        )
        for genre in genres
    }
    return Study(documents, design, splits)
