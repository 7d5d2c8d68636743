"""The parser study's tables of scores: a row for each genre, so that any number of them fit."""

from collections.abc import Mapping, Sequence
from typing import Any

from genrespark.parsing.settings import RANDOM, target_is_test_set
from genrespark.parsing.significance import LEVEL
from genrespark.report.markdown import plain, table

Row = Mapping[str, Any]
Column = tuple[str, int]
"""A method and a budget."""


class ScoreTables:
    def __init__(self, results: Row) -> None:
        self._genres = [row["genre"] for row in results["genres"]]
        self._scores = {
            (row["method"], row["budget"], row["test"], row["genre"]): row
            for row in results["scores"]
        }
        self._summary = {
            (row["method"], row["budget"], row["test"]): row for row in results["summary"]
        }

    def baselines(self, budgets: Sequence[int]) -> str:
        columns = [(score, budget) for score in ("las", "uas") for budget in budgets]
        lines = [
            [plain(genre)]
            + [_level(self._scores[RANDOM, at, "test", genre], score) for score, at in columns]
            for genre in self._genres
        ]
        means = [_level(self._summary[RANDOM, at, "test"], score) for score, at in columns]
        header = ["genre", *(f"{score.upper()} at {budget:,}" for score, budget in columns)]
        return table(header, [*lines, ["*mean*", *means]])

    def by_genre(self, columns: Mapping[str, Column], kind: str) -> str:
        """Under these titles, the LAS of `random` or a gain over it. Empty if there is no gain."""
        keys = {name: (*column, kind) for name, column in columns.items()}
        keys = {name: key for name, key in keys.items() if key in self._summary}
        lines = []
        for genre in self._genres:
            rows = [self._scores.get((*key, genre)) for key in keys.values()]
            if any(rows):
                lines.append([plain(genre), *(_cell(row) if row else "n.a." for row in rows)])
        summaries = [self._summary[key] for key in keys.values()]
        lines.append(["*mean*", *map(_cell, summaries)])
        lines.append(["*in genre*", *(f"{row['in_genre_share']:.0%}" for row in summaries)])
        return table(["genre", *keys], lines) if any("gain" in row for row in summaries) else ""

    def overall(self, methods: Sequence[str], budgets: Sequence[int], kind: str) -> str:
        """Each method's mean gain at each budget. Empty if nothing was measured."""
        show = _with_counts if kind == "test" else _with_test_sets
        lines = []
        for method in methods:
            rows = [self._summary.get((method, budget, kind)) for budget in budgets]
            if any(rows):
                lines.append([title(method, kind), *(show(row) if row else "n.a." for row in rows)])
        header = ["training set", *(f"{budget:,} words" for budget in budgets)]
        return table(header, lines) if lines else ""


def title(method: str, kind: str) -> str:
    """The method's name, marked where it aimed at the very text it is scored on."""
    return method + _mark(method, kind)


def _mark(method: str, kind: str) -> str:
    return " †" * target_is_test_set(method, kind)


def _level(row: Row, score: str) -> str:
    deviation = row.get(f"{score}_deviation")
    return f"{row[score]:.2f}" + ("" if deviation is None else f" ±{deviation:.2f}")


def _gain(row: Row) -> str:
    gain = f"{row['gain']:+z.2f}"
    stars = "\\*" * ((row["p"] < LEVEL) + (row["p"] < 0.01))
    return (f"**{gain}**" if row.get("p_holm", 1) < LEVEL else gain) + stars


def _cell(row: Row) -> str:
    return _level(row, "las") if row["method"] == RANDOM else _gain(row)


def _with_counts(summary: Row) -> str:
    return f"{_gain(summary)} ({summary['better']} better, {summary['worse']} worse)"


def _with_test_sets(summary: Row) -> str:
    seen = _mark(summary["method"], "test")
    return f"{summary['gain_on_test_sets']:+z.2f}{seen} → {_gain(summary)}"
