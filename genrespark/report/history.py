"""How the mix of genres moved over the scheduled runs of `filter`."""

import math
from collections.abc import Sequence

from genrespark.corpus.filtering.result import Run
from genrespark.corpus.filtering.summary import Summary, Tally, total_of
from genrespark.report.charts import Slice, columns
from genrespark.report.markup import Content, compact, count, percent, share, tag
from genrespark.report.page import Palette, Section, fold, label, note, table

_MOST_COLUMNS = 60
_MOST_LISTED = 30
_MOST_MOVES = 6

_Mix = list[tuple[str, str, int]]  # name, colour and words


def history_section(runs: Sequence[Run], palette: Palette) -> Section | None:
    if len(runs) < 2:
        return None
    size = math.ceil(len(runs) / _MOST_COLUMNS)
    # Counted from the end, so that only the oldest column can be short of runs.
    groups = [runs[max(0, end - size) : end] for end in range(len(runs), 0, -size)][::-1]
    mixes, volumes = [], []
    for group in groups:
        summary = total_of(_genres_only(run.summary) for run in group)
        words, name = summary.total.words, _name(group)
        mixes.append(
            [
                Slice(share(own, words), colour, f"{name}: {genre} {percent(own, words)}")
                for genre, colour, own in _mix(summary, palette)
            ]
        )
        volumes.append([Slice(words, "dark", f"{name}: {count(words, 'word')}")])
    most = max(volume.size for (volume,) in volumes)
    ticks = [f"Run {run.number}, {run.finished[:10]}" for run in (runs[0], runs[-1])]
    legend = _mix(total_of(_genres_only(run.summary) for run in runs), palette)
    each = "one run" if size == 1 else f"{size} runs"
    content = (
        note(f"Each genre's share of the words added. A column is {each}."),
        tag("p", (label(name, colour) for name, colour, own in legend if own), class_="legend"),
        columns(mixes, 1, ticks, "Shares of words by run", "tall"),
        tag("h3", f"Words added: up to {compact(most)} a column"),
        columns(volumes, most, [], "Words added by run", "low"),
        _moves(runs, palette),
        fold(f"The latest {min(len(runs), _MOST_LISTED)} runs", _run_table(runs)),
    )
    return Section("runs", f"How the mix moved over {len(runs):,} runs", content)


def _genres_only(summary: Summary) -> Summary:
    return Summary(genres=summary.genres, unscored=summary.unscored)


def _name(group: Sequence[Run]) -> str:
    first, last = group[0].number, group[-1].number
    return f"Run {first}" if first == last else f"Runs {first} to {last}"


def _mix(summary: Summary, palette: Palette) -> _Mix:
    named = [(g, palette.colour(g), summary.genres.get(g, Tally()).words) for g in palette.coloured]
    unscored = sum(tally.words for tally in summary.unscored.values())
    others = summary.total.words - unscored - sum(words for _, _, words in named)
    return [*named, ("other genres", "grey", others), ("unscored", "faint", unscored)]


def _moves(runs: Sequence[Run], palette: Palette) -> Content:
    """The shares that differ most between the latest run with any words and all before it."""
    with_words = [run for run in runs if run.summary.total.words]
    if len(with_words) < 2:
        return None
    *earlier, latest = with_words
    both = total_of(_genres_only(run.summary) for run in earlier), latest.summary
    totals = [summary.total.words for summary in both]
    words = [(palette.label(g), [s.genres.get(g, Tally()) for s in both]) for g in palette.genres]
    words.append((tag("em", "unscored"), [sum(s.unscored.values(), Tally()) for s in both]))
    moves = [
        (100 * (now.words / totals[1] - before.words / totals[0]), name, before.words, now.words)
        for name, (before, now) in words
        if before.words or now.words
    ]
    rows = [
        (name, percent(before, totals[0]), percent(now, totals[1]), f"{points:+z.1f}")
        for points, name, before, now in sorted(moves, key=lambda move: -abs(move[0]))
    ]
    header = ["Genre", "Earlier runs", f"Run {latest.number}", "Points"]
    return tag("h3", "The largest moves"), table(header, rows, shown=_MOST_MOVES)


def _run_table(runs: Sequence[Run]) -> Content:
    rows = []
    for run in runs[::-1][:_MOST_LISTED]:
        total, counts = run.summary.total, run.summary.counts
        numbers = total.documents, total.words, counts["kept"], counts["unscored"], counts["errors"]
        rows.append([str(run.number), minute_of(run), *(f"{number:,}" for number in numbers)])
    header = ["Run", "Finished", "Documents", "Words", "Kept", "Unscored", "Unreadable"]
    return table(header, rows, shown=_MOST_LISTED)


def minute_of(run: Run) -> str:
    return f"{run.finished[:10]} {run.finished[11:16]} UTC"
