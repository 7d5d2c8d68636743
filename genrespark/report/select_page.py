"""report.html for an output of `select`."""

from collections.abc import Sequence

from genrespark.corpus.filtering.summary import Tally
from genrespark.report.charts import Slice, bar, columns
from genrespark.report.genre_map import Plane, map_section
from genrespark.report.markup import Content, Html, compact, count, percent, tag
from genrespark.report.page import (
    Palette,
    Section,
    fold,
    note,
    notice,
    page,
    settings,
    table,
    tiles,
)
from genrespark.report.sections import Troubles, by_words, excerpt, excerpt_columns, genre_table
from genrespark.report.select_run import Histogram, Opening, Part, SelectRun

_LEFT_OUT = {
    "not_in_mix": "Unscored, or of a genre that is not in --mix",
    "duplicate": "Identical to another document",
    "in_target": "In the target",
    "empty": "No text",
    "too_long": "Too long to score",
    "no_token_count": "No token count",
}
_MOST_OPEN = 3


def select_page(run: SelectRun) -> str:
    sample, files = run.sample, run.files
    asked = [part.genre for part in run.parts if part.genre in sample.genres]
    palette = Palette([*map(str, asked), *by_words(sample.genres, sample.genres)])
    troubles = Troubles(files.damaged, files.with_errors, (), files.skipped, len(files.skipped))
    plane = Plane.of(list(sample.centres), [*sample.centres.values()], [*sample.spreads.values()])
    is_whole = sample.documents == run.selected.documents
    genres = (
        note(
            "The" if is_whole else f"A random {sample.documents:,} of the",
            " selected documents, by likeliest genre. A long one counts by its opening only.",
        ),
        genre_table(sample.genres, sum(sample.unscored.values(), Tally()), palette),
    )
    about_documents = [
        Section("genres", "How much there is of each genre", genres),
        _scores(run, palette),
        map_section(plane, sample.points, palette, "selection"),
        _excerpts(run.parts, palette),
    ]
    sections = [
        _outcome(run, palette),
        *(about_documents if run.selected.documents else ()),
        troubles.section(files.read),
        _settings(run),
    ]
    return page("Selection report", [_opening(run), troubles.notice()], sections)


def _opening(run: SelectRun) -> Content:
    pool, selected, unit = run.pool, run.selected, run.settings.unit
    budget = sum(part.budget for part in run.parts)
    figures = [
        ("Pool", f"{compact(pool.words)} words", count(pool.documents, "document")),
        ("Selected", f"{compact(selected.words)} words", count(selected.documents, "document")),
        ("Budget", f"{compact(budget)} {unit}", f"{percent(selected.size, budget)} spent"),
        ("Method", run.settings.method, f"seed {run.settings.seed}"),
    ]
    short = [
        notice(
            tag("bdi", part.genre or "The selection"),
            f" is {part.budget - part.selected.size:,} {unit} short of {part.budget:,}: ",
            f"the pool has only {part.available.size:,}."
            if part.shortfall
            else "the next document is too long to fit.",
        )
        for part in run.parts
        if part.shortfall or part.selected.size < 0.9 * part.budget
    ]
    rest = short[_MOST_OPEN:]
    return tiles(figures), short[:_MOST_OPEN], fold(f"{len(rest)} more", rest) if rest else None


def _name(part: Part, palette: Palette) -> Content:
    return "Selection" if part.genre is None else palette.label(part.genre)


def _colour(part: Part, palette: Palette) -> str:
    return palette.colour(part.genre) if part.genre in palette.coloured else "accent"


def _outcome(run: SelectRun, palette: Palette) -> Section:
    budgets = [
        (
            _name(part, palette),
            bar([Slice(part.selected.size, _colour(part, palette))], part.budget, "bar track"),
            *(f"{n:,}" for n in (part.selected.size, part.budget, part.available.size)),
        )
        for part in run.parts
    ]
    unit = run.settings.unit.capitalize()
    fates = [("Selected", run.selected.documents)]
    if not run.settings.per_genre:
        passed = sum(part.available.documents - part.selected.documents for part in run.parts)
        fates.append(("Not selected: ranked too low, or too long for the budget", passed))
    fates += [
        (f"Left out: {why[0].lower()}{why[1:]}", number)
        for reason, number in sorted(run.left_out.items(), key=lambda item: -item[1])
        if number and (why := _LEFT_OUT.get(reason, reason))
    ]
    rows = [(name, f"{n:,}", percent(n, run.pool.documents)) for name, n in fates]
    content = (
        table(["Part", "", f"{unit} selected", "Budget", "Available"], budgets, style="bars"),
        table(["Outcome", "Documents", "Of the pool"], rows),
        note("A document counts once for each genre that took it.")
        if run.settings.per_genre
        else None,
    )
    return Section("outcome", "What was selected, and why not the rest", content)


def _scores(run: SelectRun, palette: Palette) -> Section | None:
    scored = [(part, part.scores) for part in run.parts if part.scores]
    folds = [
        fold(_name(part, palette), _histogram(part, scores, palette), is_open=place < _MOST_OPEN)
        for place, (part, scores) in enumerate(scored)
    ]
    whose = "The best candidates' words" if run.settings.method == "match" else "Available words"
    score = "posterior" if run.settings.mix else "score"
    explained = note(
        f"{whose} by {score}. Higher is better, and colour marks what was selected. "
        "The first and last columns also hold the outliers."
    )
    title = "How many words each threshold would keep"
    return Section("thresholds", title, [explained, folds]) if folds else None


def _histogram(part: Part, scores: Histogram, palette: Palette) -> Content:
    edges, words, stacks = scores.edges, scores.words, []
    for place, own in enumerate(words):
        taken = min(own, max(0, part.selected.words - sum(words[place + 1 :])))
        tip = f"{edges[place]:.4g} to {edges[place + 1]:.4g}: {own:,.0f} words"
        stacks.append([Slice(taken, _colour(part, palette), tip), Slice(own - taken, "grey", tip)])
    last = len(words)
    ticks = [f"{edges[last * quarter // 4]:.3g}" for quarter in range(5)]
    steps = range(last // 10, last, max(1, last // 10))
    header = ["Threshold", *(f"{edges[step]:.4g}" for step in steps)]
    return (
        None if part.cut_off is None else note(f"The lowest score taken is {part.cut_off:.4g}."),
        columns(stacks, max(words), ticks, "Words by score", "medium"),
        table(header, [["Words, about", *(compact(sum(words[step:])) for step in steps)]]),
    )


def _excerpts(parts: Sequence[Part], palette: Palette) -> Section:
    def shown(openings: Sequence[Opening]) -> list[Html]:
        return [
            excerpt(
                o.text, tag("b", "no score" if o.score is None else f"{o.score:.4g}"), f"id {o.id}"
            )
            for o in openings
        ]

    folds = [
        fold(
            _name(part, palette),
            excerpt_columns({"Best": shown(part.best), "Borderline": shown(part.borderline)}),
            is_open=place < _MOST_OPEN,
        )
        for place, part in enumerate(parts)
        if part.best
    ]
    explained = note("Openings of the first and the last documents taken, with their scores.")
    return Section("excerpts", "What the documents look like", [explained, folds])


def _settings(run: SelectRun) -> Section:
    def some(paths: Sequence[str]) -> str:
        return "\n".join([*paths[:10], *([f"and {len(paths) - 10:,} more"] if paths[10:] else [])])

    given = run.settings
    options = {
        "Pool": some(given.pool),
        "--target": some(given.target),
        "--mix": ",".join(f"{genre}={part:g}" for genre, part in (given.mix or {}).items()),
        "--method": None if given.mix else given.method,
        "--per-genre": "yes" if given.per_genre else None,
        f"--{given.unit}": given.budget,
        "--token-column": given.token_column,
        "--from": given.source,
        "--seed": given.seed,
        "Model fingerprint": run.model_fingerprint,
    }
    return settings(options)
