"""The frame of report.html, and the blocks that its sections are made of."""

from collections.abc import Iterable, Mapping, Sequence
from importlib import resources
from typing import NamedTuple

from genrespark import __version__
from genrespark.report.markup import Content, Html, count, tag

# Should some text ever get through as markup, it can still run nothing and fetch nothing.
POLICY = "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'"
_COLOURS = 16
_ROWS_SHOWN = 20


class Section(NamedTuple):
    """`name` is its anchor and its word in the menu."""

    name: str
    title: str
    content: Content


def page(title: str, opening: Content, sections: Iterable[Section | None]) -> str:
    shown = [section for section in sections if section]
    style = resources.files("genrespark.report").joinpath("page.css").read_text("utf-8")
    head = tag(
        "head",
        Html(
            '<meta charset="utf-8">'
            f'<meta http-equiv="Content-Security-Policy" content="{POLICY}">'
            '<meta name="viewport" content="width=device-width, initial-scale=1">'
        ),
        tag("title", f"genrespark: {title}"),
        tag("style", Html(style)),
    )
    menu = tag("nav", (tag("a", s.name.capitalize(), href=f"#{s.name}") for s in shown))
    body = tag(
        "body",
        tag("header", tag("p", "genrespark", class_="brand"), tag("h1", title), opening, menu),
        tag("main", (tag("section", tag("h2", s.title), s.content, id=s.name) for s in shown)),
        tag("footer", f"Written by genrespark {__version__}. run.json holds the exact counts."),
    )
    return f"<!doctype html>\n{tag('html', head, body, lang='en')}\n"


class Palette:
    """A colour for each of the first few genres, and grey for the others."""

    def __init__(self, genres: Iterable[str]) -> None:
        self.genres = list(dict.fromkeys(genres))
        self.coloured = self.genres[:_COLOURS]

    def colour(self, genre: str | None) -> str:
        """The CSS class that sets --c."""
        return f"c{self.coloured.index(genre)}" if genre in self.coloured else "grey"

    def label(self, genre: str) -> Html:
        return label(genre, self.colour(genre))


def label(name: str, colour: str) -> Html:
    return tag("span", tag("i", class_=colour), tag("bdi", name), class_="label")


def note(*content: Content) -> Html:
    return tag("p", content, class_="note")


def notice(*content: Content) -> Html:
    return tag("p", content, class_="notice")


def code(text: str) -> Html:
    return tag("code", text)


def tiles(figures: Iterable[tuple[str, str, str]]) -> Html:
    """Headline figures, each as its name, its value and a remark."""
    return tag(
        "dl",
        (
            tag("div", tag("dt", name), tag("dd", value), tag("dd", remark))
            for name, value, remark in figures
        ),
        class_="tiles",
    )


def fold(summary: Content, *content: Content, is_open: bool = False) -> Html:
    return tag("details", tag("summary", summary), content, open="" if is_open else None)


def table(
    header: Sequence[str],
    rows: Sequence[Sequence[Content]],
    *,
    style: str = "",
    shown: int = _ROWS_SHOWN,
) -> Content:
    """The first cell names each row. Rows past `shown` are folded away."""

    def part(some: Sequence[Sequence[Content]]) -> Html:
        head = tag("thead", tag("tr", (tag("th", name, scope="col") for name in header)))
        body = tag(
            "tbody",
            (
                tag("tr", tag("th", name, scope="row"), (tag("td", cell) for cell in cells))
                for name, *cells in some
            ),
        )
        return tag("div", tag("table", head, body, class_=style or None), class_="scroll")

    rest = rows[shown:]
    return part(rows[:shown]), fold(count(len(rest), "more row"), part(rest)) if rest else None


def settings(values: Mapping[str, object]) -> Section:
    """Those that are None or empty are left out."""
    rows = [(name, code(str(value))) for name, value in values.items() if value not in (None, "")]
    return Section("settings", "Settings", table(["Setting", "Value"], rows, style="prose"))
