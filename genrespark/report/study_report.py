"""The parser study's report in Markdown. Tables are numbered as in Rehbein and Bildhauer."""

from collections.abc import Sequence

from genrespark.parsing.settings import IN_GENRE, RANDOM, TOPICS_OF_TEST
from genrespark.report.markdown import plain, table
from genrespark.report.study_scores import Row, ScoreTables, title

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
    "\\* p < 0.05 and \\*\\* p < 0.01 against `random`, by a two-sided paired randomisation test "
    "over sentences. **Bold**, *better* and *worse* mean p < 0.05 after Holm's correction. A mean "
    "is tested over genres, and needs six to reach p < 0.05. *In genre* is the share of training "
    "words from the tested genre. † The test set was the target."
)


def study_report(results: Row) -> str:
    settings, scores = results["settings"], ScoreTables(results)
    budgets, methods = settings["budgets"], settings["methods"]
    method_budgets = sorted(set(settings["method_budgets"] or budgets))
    parts = [
        "# Genre-aware parsing",
        "Scores include punctuation and use predicted tags, which are right for "
        f"{results['tag_accuracy']:.1f}% of test words. ± is the deviation over "
        f"{settings['runs']} random training sets. {_MARKS}",
        "## Table 1: words (documents) in each part",
        _parts(results),
        "## Table 2: random training sets",
        scores.baselines(budgets),
        "## Table 3: LAS gain of in-genre over random training sets",
        scores.by_genre({f"{each:,} words": (IN_GENRE, each) for each in budgets}, "test")
        or "No genre's part of the pool fills a budget. Add a smaller one to `--budgets`.",
        f"## Table 4: the test sets, and LAS at {results['difficulty']['budget']:,} random words",
        _difficulty(results["difficulty"]),
        "β is LAS points per standard deviation of the property.",
        "## Table 5: the measures",
        table(["method", "compares"], ([each, _METHODS.get(each, "")] for each in methods)),
        "## Table 6: LAS gain of selected over random training sets",
        "The mean over genres:",
        scores.overall(methods, method_budgets, "test"),
        *_each_budget(scores, methods, method_budgets, "test"),
        "## Table 7: the same parsers on topically distant test sets",
        *_distant(scores, [IN_GENRE, *methods], budgets),
        "## Figure 1: samples by tags and by topics",
        _figure(results["samples"]),
    ]
    return "\n\n".join(parts) + "\n"


def _each_budget(
    scores: ScoreTables, methods: Sequence[str], budgets: Sequence[int], kind: str
) -> list[str]:
    shown = {title(method, kind): method for method in (RANDOM, *methods)}
    tables = {
        budget: scores.by_genre({name: (method, budget) for name, method in shown.items()}, kind)
        for budget in reversed(budgets)
    }
    return [f"At {budget:,} words:\n\n{gains}" for budget, gains in tables.items() if gains]


def _distant(scores: ScoreTables, methods: Sequence[str], budgets: Sequence[int]) -> list[str]:
    if not (overall := scores.overall(methods, budgets, "distant")):
        return ["No genre is large enough for a second test set. Lower `--test-words`."]
    return [
        "The mean gain over the genres that have both: on their test sets → on their distant sets.",
        overall,
        *_each_budget(scores, methods, budgets, "distant"),
    ]


def _parts(results: Row) -> str:
    parts = ("test", "distant", "target", "pool")
    lines = (
        [
            plain(row["genre"]),
            *(f"{row[part]['words']:,} ({row[part]['documents']:,})" for part in parts),
            *(
                "n.a." if distance is None else f"{distance:.2f}"
                for distance in row["topic_distances"].values()
            ),
        ]
        for row in results["genres"]
    )
    sizes = table(["genre", *parts, "topic distance within test", "test to distant"], lines)
    return f"{sizes}\n\nThe whole pool has {results['pool_words']:,} words."


def _difficulty(difficulty: Row) -> str:
    lines = [
        [
            plain(row["genre"]) + ", distant" * (row["test"] == "distant"),
            f"{row['las']:.2f}",
            *(format(row[name], style) for name, (_, style) in _DIAGNOSTICS.items()),
        ]
        for row in sorted(difficulty["test_sets"], key=lambda row: -row["las"])
    ]
    for model in "each_alone", "together":
        slopes = (difficulty[model].get(name) for name in _DIAGNOSTICS)
        cells = (f"{each['beta']:+.2f} ({each['p']:.3f})" if each else "n.a." for each in slopes)
        lines.append([f"β (p), {model.replace('_', ' ')}", "", *cells])
    return table(["test set", "LAS", *(name for name, _ in _DIAGNOSTICS.values())], lines)


def _figure(samples: Row | None) -> str:
    if samples is None:
        return "The genres give fewer than three samples. Lower `--sample-words`."
    tags, topics = (samples[space]["nearest_is_same_genre"] for space in ("tags", "topics"))
    return (
        f"![Principal components of the samples]({FIGURE})\n\n"
        f"Of {len(samples['genres'])} samples, {tags:.0%} lie nearest to one of their own genre "
        f"by tags, and {topics:.0%} by topics."
    )
