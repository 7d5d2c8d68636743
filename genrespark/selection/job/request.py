"""What a user asks of `select`."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from genrespark.corpus.files import Path
from genrespark.corpus.filtering.keep import parse_keep
from genrespark.corpus.records import Columns
from genrespark.errors import GenresparkError
from genrespark.selection.measures import METHODS


@dataclass(frozen=True, kw_only=True)
class Request:
    """The options of `genrespark select`, with `source` for --from and `budget` for its amount."""

    pool: Sequence[Path]
    budget: int
    token_column: str | None = None
    """Holds what the budget counts. None is words."""
    target: Sequence[Path] = ()
    method: str = "match"
    per_genre: bool = False
    mix: Mapping[str, float] | None = None
    source: Path | None = None
    model: Path | None = None
    tagger: Path | None = None
    seed: int = 0
    text_column: str = "text"
    id_column: str = "id"
    genre_column: str = "genre"
    target_text_column: str | None = None
    overwrite: bool = False

    def __post_init__(self) -> None:
        for name in ("pool", "target"):
            if isinstance(path := getattr(self, name), str | os.PathLike):
                object.__setattr__(self, name, [path])
        mistakes = {
            "The budget must be above 0.": self.budget <= 0,
            f"The methods are {', '.join(METHODS)}.": self.method not in METHODS,
            "Give --target or --mix, not both.": self.target and self.mix,
            "Say what to select: --target SAMPLE, --mix GENRE=SHARE,... or --method random.": not (
                self.target or self.mix or self.method == "random"
            ),
            "Each share of --mix must be above 0.": self.mix and min(self.mix.values()) <= 0,
            "--per-genre needs a --target with genres.": self.per_genre and not self.target,
            "--from holds posteriors, which only --mix uses.": self.source and not self.mix,
            "--mix tags with the model's own tagger. Leave out --tagger.": self.mix and self.tagger,
            "--text-column and --id-column name one column.": self.text_column == self.id_column,
        }
        for message, is_made in mistakes.items():
            if is_made:
                raise GenresparkError(message)

    @property
    def columns(self) -> Columns:
        others = (self.token_column,) if self.token_column else ()
        return Columns(self.text_column, self.id_column, others)

    @property
    def unit(self) -> str:
        return "tokens" if self.token_column else "words"


def mix_budgets(
    mix: Mapping[str, float], budget: int, genres: Sequence[str]
) -> dict[str | None, int]:
    """Each genre's part of the budget, rounded down, under the model's spelling of its name."""
    shares = {name: Fraction(str(share)) for name, share in mix.items()}
    budgets: dict[str | None, int] = {}
    for name, share in shares.items():
        genre, *others = parse_keep({name: 1}, genres)
        if others or genre in budgets:
            raise GenresparkError(f"--mix names {genre} twice, or as `all`. Name each genre once.")
        budgets[genre] = int(budget * share / sum(shares.values()))
    return budgets
