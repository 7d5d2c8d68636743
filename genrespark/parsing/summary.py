"""What each way of choosing a training set gains over all the tested genres."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import Any

from genrespark.parsing.settings import RANDOM
from genrespark.parsing.significance import LEVEL, randomisation_test

ByGenre = dict[str, Mapping[str, Any]]


def summarise(scores: Sequence[Mapping[str, Any]]) -> list[dict[str, Any]]:
    """One row per method, budget and kind of test set, from the rows of `results.score_rows`."""
    groups: dict[tuple[str, int, str], ByGenre] = defaultdict(dict)
    for row in scores:
        groups[row["method"], row["budget"], row["test"]][row["genre"]] = row
    return [
        {
            "method": method,
            "budget": budget,
            "test": kind,
            "genres": len(rows),
            **{
                field: fmean(row[field] for row in rows.values())
                for field in ("las", "uas", "in_genre_share")
            },
            **({} if method == RANDOM else _gains(rows, groups[method, budget, "test"])),
        }
        for (method, budget, kind), rows in groups.items()
    ]


def _gains(rows: ByGenre, on_test_sets: ByGenre) -> dict[str, float]:
    """The mean gain, with a test that swaps whole genres.

    Each genre has a parser of its own, so unlike a test over sentences, this one also counts the
    luck of single trainings.
    """
    gains = [row["gain"] for row in rows.values()]
    significant = [row["gain"] for row in rows.values() if row["p_holm"] < LEVEL]
    return {
        "gain": fmean(gains),
        "p": randomisation_test(gains, [0] * len(gains)),
        "better": sum(gain > 0 for gain in significant),
        "worse": sum(gain < 0 for gain in significant),
        "gain_on_test_sets": fmean(on_test_sets[genre]["gain"] for genre in rows),
    }
