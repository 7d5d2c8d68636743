"""What `filter` kept and why not the rest, and what other thresholds would keep."""

from collections.abc import Mapping
from typing import NamedTuple

from genrespark.corpus.filtering.summary import BINS, Summary, Tally
from genrespark.report.charts import Slice, bar
from genrespark.report.markup import Content, compact, percent, share, tag
from genrespark.report.page import Palette, Section, code, label, note, table
from genrespark.report.sections import REASONS

_STEPS = {*range(2, BINS, 2), BINS - 1}  # the thresholds always shown, in bins


class _Fate(NamedTuple):
    name: str
    why: str
    colour: str
    tally: Tally


def fates_section(summary: Summary, keep: Mapping[str, float], palette: Palette) -> Section:
    fates = [
        _Fate(
            f"Kept: {genre}",
            f"Posterior of {keep[genre]:g} or more",
            palette.colour(genre),
            summary.kept.get(genre, Tally()),
        )
        for genre in palette.genres
        if genre in keep
    ]
    fates += [fate for fate in _not_kept(summary, keep) if fate.tally.documents]
    fates += [
        _Fate(f"Unscored: {reason}", REASONS.get(reason, ""), "faint", tally)
        for reason, tally in sorted(summary.unscored.items())
    ]
    words = summary.total.words
    rows: list[tuple[Content, ...]] = [
        (
            [label(name, colour), tag("small", why)],
            f"{tally.documents:,}",
            f"{tally.words:,}",
            percent(tally.words, words),
        )
        for name, why, colour, tally in fates
    ]
    if summary.errors:
        name = [label("Unreadable", "none"), tag("small", "The records are in errors/")]
        rows.append((name, f"{summary.errors:,}", "", ""))
    slices = (Slice(f.tally.words, f.colour, f"{f.name}. {f.why}") for f in fates)
    content = (
        bar(slices, words, "bar whole"),
        table(["Outcome", "Documents", "Words", "Of words"], rows, style="fates", shown=len(rows)),
    )
    return Section("outcome", "What was kept, and why not the rest", content)


def _not_kept(summary: Summary, keep: Mapping[str, float]) -> list[_Fate]:
    kept = sum(summary.kept.values(), Tally())
    scored = sum(summary.genres.values(), Tally())
    if not keep:
        return [_Fate("Not kept", "Scored, but --keep was not given", "grey", scored)]
    wanted = sum((summary.genres.get(genre, Tally()) for genre in keep), Tally())
    # Under 0.5 a subset can take documents of other genres, and these totals cannot say whose.
    if min(keep.values()) < 0.5 or kept.documents > wanted.documents:
        why = "No genre in --keep reached its threshold"
        return [_Fate("Not kept", why, "grey", scored + kept.times(-1))]
    unsure, other = wanted + kept.times(-1), scored + wanted.times(-1)
    return [
        _Fate(
            "Not kept: unsure", "Its genre is in --keep, but below the threshold", "dark", unsure
        ),
        _Fate("Not kept: other genres", "Its likeliest genre is not in --keep", "grey", other),
    ]


def thresholds_section(
    summary: Summary, keep: Mapping[str, float], palette: Palette, estimated: bool
) -> Section:
    in_use = {g: round(t * BINS) for g, t in keep.items() if round(t * BINS) / BINS == t < 1}
    steps = sorted(_STEPS | {*in_use.values()})
    most = max((words[steps[0]] for words in summary.words_at_threshold.values()), default=0)
    rows = []
    for genre in palette.genres:
        words = summary.words_at_threshold.get(genre, [0] * BINS)
        cells = (
            tag(
                "span",
                compact(words[step]),
                title=f"{words[step]:,} words",
                style=f"--heat:{share(words[step], most) ** 0.5:.2f}",
                class_="used" if in_use.get(genre) == step else None,
            )
            for step in steps
        )
        rows.append([palette.label(genre), *cells])
    content = (
        note(
            "Estimated words of the whole corpus" if estimated else "Words",
            " that ",
            code("--keep GENRE:THRESHOLD"),
            " would keep, for each genre alone.",
            " An outline marks the threshold in use." if in_use else None,
            " Under 0.5, a document can count for several genres.",
        ),
        table(["Genre", *(f"{step / BINS:g}" for step in steps)], rows, style="heat"),
    )
    return Section("thresholds", "How many words each threshold would keep", content)
