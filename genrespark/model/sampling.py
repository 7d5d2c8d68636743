"""Which labelled documents a fit uses, and the account of those it does not."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from genrespark.errors import GenresparkError

MAX_DOCUMENTS = 100_000
MAX_GENRES = 100
BACKGROUND = "other"


@dataclass
class Census:
    """Labelled rows by genre, the share of each that is sampled, and the rows left out."""

    labelled: dict[str, int]
    rates: dict[str, float]
    unlabelled: int = 0
    sampled_out: int = 0
    too_short: int = 0
    too_long: int = 0
    troubles: list[str] = field(default_factory=list)
    """The first few bad records and damaged files, of `trouble_count`."""
    trouble_count: int = 0
    background: bool = False

    @property
    def prior_rates(self) -> dict[str, float]:
        """The rates that priors make up for. A background corpus's size says nothing of them."""
        return {} if self.background else self.rates


def sampling_rates(counts: Mapping[str, int], limit: int = MAX_DOCUMENTS) -> dict[str, float]:
    """Cut the largest genres down to one size, so that about `limit` documents are left."""
    rates, left = {}, float(limit)
    for done, genre in enumerate(sorted(counts, key=counts.__getitem__)):
        taken = min(counts[genre], left / (len(counts) - done))
        rates[genre], left = taken / counts[genre], left - taken
    return rates


def background_size(labelled: int) -> int:
    """Enough unlabelled text to show the rest of the world, without drowning the examples."""
    return min(max(4 * labelled, 2000), MAX_DOCUMENTS // 2)


def check_genres(counts: Mapping[str, int]) -> None:
    if not counts:
        raise GenresparkError("No document has a label. Check the genre column.")
    if len(counts) > MAX_GENRES:
        raise GenresparkError(
            f"There are more than {MAX_GENRES} different labels. Is the genre column the right one?"
        )
    spellings: dict[str, str] = {}
    for genre in sorted(counts):
        if (other := spellings.setdefault(genre.casefold(), genre)) != genre:
            raise GenresparkError(
                f'The labels "{other}" and "{genre}" differ only in case. Use one.'
            )
