"""The parser study's report in Markdown. Tables are numbered as in Rehbein and Bildhauer."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from statistics import fmean
from typing import Any

from genrespark.parsing.settings import IN_GENRE, RANDOM, TOPICS_OF_TEST

Row = Mapping[str, Any]

FIGURE = "figure-1.png"
_DIAGNOSTICS = {
    "sentence_length": ("sentence length", ".1f"),
    "finite_verbs": ("finite verbs", ".2f"),
    "unknown_words": ("unknown %", ".1f"),
    "dependency_length": ("dependency length", ".2f"),
    "arc_direction_entropy": ("direction entropy", ".3f"),
    "non_projective": ("non-projective %", ".1f"),
}
_METHODS = {
    TOPICS_OF_TEST: "LDA topics, with **the test set as the target**, as in the paper",
    "topics": "LDA topics, Manhattan distance",
    "pos-ngram": "perplexity under a model of tag trigrams",
    "surface": "text statistics and word frequencies, Manhattan distance",
    "grammar": "Biber-style rates, Manhattan distance",
    "histogram": "part-of-speech histogram statistics",
    "moore-lewis": "cross-entropy difference of word n-gram models",
    "match": "greedy matching of word n-grams",
}
_MARKS = (
    "\\* p < 0.05 and \\*\\* p < 0.01 against `random`, by a two-sided paired randomisation test; "
    "**bold** if also p < 0.05 after Holm's correction. † The test set was the target."
)


def study_report(results: Row) -> str:
    genres = [row["genre"] for row in results["genres"]]
    budgets, methods = results["settings"]["budgets"], results["settings"]["methods"]
    method_budgets = sorted(set(results["settings"]["method_budgets"] or budgets), reverse=True)
    scores = _Scores(results["scores"], genres)
    parts = [
        "# Genre-aware parsing",
        "Scores include punctuation and use predicted tags. ± is the deviation over "
        f"{results['settings']['runs']} random training sets. {_MARKS}",
        "## Table 1: words (documents) in each part",
        _parts(results),
        "## Table 2: random training sets",
        scores.baselines(budgets),
        "## Table 3: LAS gain of in-genre over random training sets",
        scores.gains([IN_GENRE], budgets, "test"),
        f"## Table 4: the test sets, and LAS at {results['difficulty']['budget']:,} random words",
        _difficulty(results["difficulty"]),
        "β is LAS points per standard deviation of the property.",
        "## Table 5: the measures",
        _table(["method", "compares"], ([each, _METHODS.get(each, "")] for each in methods)),
        "## Table 6: LAS gain of selected over random training sets",
        scores.gains(methods, method_budgets, "test"),
        "## Table 7: the same parsers on topically distant test sets",
        scores.gains([IN_GENRE, *methods], budgets[::-1], "distant")
        or "No genre is large enough for a second test set. Lower `--test-words`.",
        "## Figure 1: samples by tags and by topics",
        _figure(results["samples"]),
    ]
    return "\n\n".join(parts) + "\n"


class _Scores:
    def __init__(self, rows: Sequence[Row], genres: Sequence[str]) -> None:
        self.genres = genres
        self.rows = {(row["method"], row["budget"], row["genre"], row["test"]): row for row in rows}

    def baselines(self, budgets: Sequence[int]) -> str:
        lines = [
            [f"{budget:,}", score.upper()]
            + [_mean(self.rows[RANDOM, budget, genre, "test"], score) for genre in self.genres]
            for score in ("las", "uas")
            for budget in budgets
        ]
        return _table(["words", "score", *map(_plain, self.genres)], lines)

    def gains(self, methods: Sequence[str], budgets: Sequence[int], kind: str) -> str:
        """For each budget the baseline's LAS, then each method's gain over it."""
        genres = [genre for genre in self.genres if (RANDOM, budgets[0], genre, kind) in self.rows]
        lines = []
        for budget in budgets:
            for method in RANDOM, *methods:
                cells = [self.rows.get((method, budget, genre, kind)) for genre in genres]
                if rows := [row for row in cells if row]:
                    lines.append([f"{budget:,}", *_line(method, cells, rows)])
        header = ["words", "training set", *map(_plain, genres), "mean", "in genre"]
        return _table(header, lines) if genres else ""


def _line(method: str, cells: Sequence[Row | None], rows: Sequence[Row]) -> list[str]:
    show: Callable[[Row], str] = (lambda row: _mean(row, "las")) if method == RANDOM else _gain
    field, style = ("las", ".2f") if method == RANDOM else ("gain", "+.2f")
    return [
        method + " †" * rows[0]["target_is_test_set"],
        *(show(row) if row else "n.a." for row in cells),
        format(fmean(row[field] for row in rows), style),
        f"{fmean(row['in_genre_share'] for row in rows):.0%}",
    ]


def _mean(row: Row, score: str) -> str:
    deviation = row[f"{score}_deviation"]
    return f"{row[score]:.2f}" + ("" if deviation is None else f" ±{deviation:.2f}")


def _gain(row: Row) -> str:
    gain = f"{row['gain']:+.2f}"
    stars = "\\*" * ((row["p"] < 0.05) + (row["p"] < 0.01))
    return (f"**{gain}**" if row["p_holm"] < 0.05 else gain) + stars


def _parts(results: Row) -> str:
    parts = ("test", "distant", "target", "pool")
    lines = (
        [
            _plain(row["genre"]),
            *(f"{row[part]['words']:,} ({row[part]['documents']:,})" for part in parts),
            *(
                "n.a." if distance is None else f"{distance:.2f}"
                for distance in row["topic_distances"].values()
            ),
        ]
        for row in results["genres"]
    )
    table = _table(["genre", *parts, "topic distance within test", "test to distant"], lines)
    return f"{table}\n\nThe whole pool has {results['pool_words']:,} words."


def _difficulty(difficulty: Row) -> str:
    lines = [
        [
            _plain(row["genre"]) + ", distant" * (row["test"] == "distant"),
            f"{row['las']:.2f}",
            *(format(row[name], style) for name, (_, style) in _DIAGNOSTICS.items()),
        ]
        for row in sorted(difficulty["test_sets"], key=lambda row: -row["las"])
    ]
    for model in "each_alone", "together":
        slopes = (difficulty[model].get(name) for name in _DIAGNOSTICS)
        cells = (f"{each['beta']:+.2f} ({each['p']:.3f})" if each else "n.a." for each in slopes)
        lines.append([f"β (p), {model.replace('_', ' ')}", "", *cells])
    return _table(["test set", "LAS", *(title for title, _ in _DIAGNOSTICS.values())], lines)


def _figure(samples: Row | None) -> str:
    if samples is None:
        return "The genres give fewer than three samples. Lower `--sample-words`."
    tags, topics = (samples[space]["nearest_is_same_genre"] for space in ("tags", "topics"))
    return (
        f"![Principal components of the samples]({FIGURE})\n\n"
        f"Of {len(samples['genres'])} samples, {tags:.0%} lie nearest to one of their own genre "
        f"by tags, and {topics:.0%} by topics."
    )


def _table(header: Sequence[str], lines: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(line)} |" for line in (header, ["---"] * len(header), *lines))


def _plain(name: str) -> str:
    """A genre's name, with nothing in it that Markdown or HTML would act on."""
    return re.sub(r"[^\w ,-]|(?<![^\W_])_|_(?![^\W_])", lambda match: f"&#{ord(match[0])};", name)
