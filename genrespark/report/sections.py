"""What the reports of `filter` and `select` both show: genres, excerpts and files."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from genrespark.corpus.filtering.summary import Tally
from genrespark.report.charts import Slice, bar
from genrespark.report.markup import Content, Html, count, percent, shortened, tag
from genrespark.report.page import Palette, Section, code, note, notice, table

REASONS = {
    "empty": "No text",
    "too_short": "Too few words to judge",
    "too_long": "Too long to score",
    "unfamiliar": "Such as another language, code or a list of links",
}
_MOST_FILES = 200


def by_words(genres: Iterable[str], tallies: Mapping[str, Tally]) -> list[str]:
    return sorted(genres, key=lambda genre: (-tallies.get(genre, Tally()).words, genre))


def genre_table(
    tallies: Mapping[str, Tally], unscored: Tally, palette: Palette, estimated: bool = False
) -> Content:
    """Genres, largest first, then what has no genre, and then the genres that were not seen."""
    seen = [genre for genre, tally in tallies.items() if tally.documents]
    rows = [
        (palette.label(genre), palette.colour(genre), tallies[genre])
        for genre in by_words(seen, tallies)
    ]
    if unscored.documents:
        rows.append((tag("em", "unscored"), "faint", unscored))
    words = [tally.words for _, _, tally in rows]
    total, most, about = sum(words), max(words, default=0), "≈ " if estimated else ""
    cells = [
        (
            name,
            bar([Slice(tally.words, colour)], most),
            f"{about}{tally.documents:,}",
            f"{about}{tally.words:,}",
            percent(tally.words, total),
        )
        for name, colour, tally in rows
    ]
    unseen = sorted(set(palette.genres) - set(seen))
    return (
        table(["Genre", "", "Documents", "Words", "Of words"], cells, style="bars"),
        note(f"Not found: {', '.join(unseen)}.") if unseen else None,
    )


def excerpt(text: str, verdict: Content, source: str) -> Html:
    """A document's opening. Stored openings end anywhere, so a long one gets an ellipsis."""
    shown = " ".join(text.split()) + ("…" if len(text) >= 400 else "")
    return tag(
        "figure",
        tag("blockquote", shown or tag("em", "no text"), dir="auto"),
        tag("figcaption", verdict, " ", tag("bdi", shortened(source, 300))),
        class_="excerpt",
    )


def excerpt_columns(columns: Mapping[str, Sequence[Html]]) -> Html:
    return tag(
        "div",
        (tag("div", tag("h3", title), own or note("None.")) for title, own in columns.items()),
        class_="excerpts",
    )


@dataclass(frozen=True)
class Troubles:
    """By path, what went wrong with input files."""

    damaged: Mapping[str, str]
    with_errors: Mapping[str, int]
    changed: Iterable[str]
    skipped: Mapping[str, str]
    skipped_count: int

    @property
    def problems(self) -> list[tuple[str, str]]:
        """The worst come first."""
        errors = sorted(self.with_errors.items(), key=lambda item: (-item[1], item[0]))
        changed = "Changed since it was read. Its old rows stay until --redo replaces them."
        return [
            *((path, f"Left out: it {why}") for path, why in sorted(self.damaged.items())),
            *((path, changed) for path in sorted(self.changed)),
            *((path, f"{count(n, 'unreadable record')}, kept in errors/") for path, n in errors),
        ]

    def notice(self) -> Content:
        troubled = len({path for path, _ in self.problems})
        link = tag("a", f"{count(troubled, 'input file')} had trouble.", href="#files")
        return notice(link) if troubled else None

    def section(self, read: int) -> Section:
        problems, skipped = self.problems, sorted(self.skipped.items())
        verdict = "." if problems else ", with no trouble."
        content = [
            note(f"Read {count(read, 'file')}{verdict}"),
            _file_table("Trouble", problems, len(problems)),
            _file_table("Why it was skipped", skipped, self.skipped_count),
        ]
        return Section("files", "Which files had trouble", content)


def _file_table(heading: str, rows: Sequence[tuple[str, str]], total: int) -> Content:
    if not rows:
        return None
    cells = [(code(path), shortened(why, 500)) for path, why in rows[:_MOST_FILES]]
    unlisted = total - len(cells)
    return (
        table(["File", heading], cells, style="prose files", shown=10),
        note(f"And {unlisted:,} more: see run.json.") if unlisted > 0 else None,
    )
