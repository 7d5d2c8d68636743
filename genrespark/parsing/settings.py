"""What a study is asked to do. Light enough for `--help` to import."""

from dataclasses import dataclass

from genrespark.selection.measures import METHODS

RANDOM, IN_GENRE = "random", "in-genre"
TOPICS_OF_TEST = "topics-of-test"
"""The paper's topic setting: `topics`, with the test set itself as the target."""
MEASURES = (TOPICS_OF_TEST, *(method for method in METHODS if method != RANDOM))
BUDGETS = (5_000, 15_000, 50_000)


def target_is_test_set(method: str, kind: str) -> bool:
    """Whether a method aimed at the very text that this kind of test set scores it on."""
    return method == TOPICS_OF_TEST and kind == "test"


@dataclass(frozen=True)
class Design:
    """The choices that fix the test sets and the pool. A folder holds one design."""

    genres: tuple[str, ...] = ()
    """Empty for every genre that can be tested."""
    baseline_genres: tuple[str, ...] = ()
    """Where random training sets come from. Empty for the whole pool."""
    genre_from: str = "marks"
    max_document_words: int | None = None
    test_words: int = 8_000
    seed: int = 0


@dataclass(frozen=True)
class ParserSettings:
    """A small network, since a study trains hundreds of them."""

    iterations: int = 3
    hidden_units: int = 64

    @property
    def options(self) -> str:
        # The swap system can build non-projective trees.
        return (
            "transition_system=swap;transition_oracle=static_lazy;structured_interval=0;"
            "embedding_form=24;embedding_xpostag=16;embedding_deprel=8;"
            "embedding_upostag=0;embedding_feats=0;"
            "learning_rate=0.03;learning_rate_final=0.005;l2=1.5;"
            f"iterations={self.iterations};hidden_layer={self.hidden_units}"
        )


@dataclass(frozen=True)
class Settings:
    """All but `design` may change between runs in one folder, which reuse what they share."""

    design: Design = Design()
    budgets: tuple[int, ...] = ()
    """Empty for those of `BUDGETS` that the pool can fill."""
    methods: tuple[str, ...] = MEASURES
    method_budgets: tuple[int, ...] = ()
    """Those of `budgets` at which the methods are tried. Empty for all."""
    runs: int = 5
    sample_words: int = 3_000
    parser: ParserSettings = ParserSettings()
