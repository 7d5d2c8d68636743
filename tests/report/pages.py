"""Outputs to make reports of, and a reader of the pages that owes nothing to their writer."""

import xml.etree.ElementTree as ElementTree
from dataclasses import replace
from html.parser import HTMLParser

import numpy as np
from click.testing import CliRunner
from msgspec import structs

from genrespark.cli.main import main
from genrespark.corpus.filtering.examples import Examples, Excerpt, Point
from genrespark.corpus.filtering.result import Run
from genrespark.corpus.filtering.summary import BINS, Summary, Tally, total_of
from genrespark.model.genre_model import default_model
from genrespark.report.genre_map import Plane

MARKUP = "\"'><script>document.title='ran'</script><img src=x onerror=alert(1)>&amp;<!--"
ELEMENTS = {
    "html",
    "head",
    "meta",
    "title",
    "style",
    "body",
    "header",
    "main",
    "footer",
    "nav",
    "section",
    "h1",
    "h2",
    "h3",
    "p",
    "a",
    "b",
    "i",
    "em",
    "bdi",
    "small",
    "code",
    "span",
    "div",
    "dl",
    "dt",
    "dd",
    "table",
    "thead",
    "tbody",
    "tr",
    "th",
    "td",
    "details",
    "summary",
    "figure",
    "figcaption",
    "blockquote",
    "svg",
    "defs",
    "use",
    "path",
    "circle",
    "ellipse",
    "text",
}


class _Reader(HTMLParser):
    def __init__(self):
        super().__init__()
        self.tree = ElementTree.TreeBuilder()

    def handle_starttag(self, name, attributes):
        self.tree.start(name, dict(attributes))
        if name == "meta":
            self.tree.end(name)

    def handle_endtag(self, name):
        assert self.tree.end(name).tag == name

    def handle_data(self, data):
        self.tree.data(data)


def parse(page):
    reader = _Reader()
    reader.feed(page.strip())
    return reader.tree.close()


def text(element):
    return "".join(element.itertext())


def section(page, name):
    return page.find(f".//section[@id='{name}']")


def rows(element):
    """The cells of every table below an element, by the name of their row."""
    found = {}
    for name, *cells in element.iterfind(".//tbody/tr"):
        label = name.find(".//bdi")
        found[text(name if label is None else label)] = [text(cell) for cell in cells]
    return found


def report(out, status=0):
    result = CliRunner().invoke(main, ["report", str(out)], catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.output


def page_of(out):
    report(out)
    return parse((out / "report.html").read_text())


def assert_inert(page):
    assert {element.tag for element in page.iter()} <= ELEMENTS
    for element in page.iter():
        assert not [name for name in element.attrib if name.startswith("on") or name == "src"]
        assert element.get("href", "#").startswith("#")


def odd_model(path):
    """The default model with other names. news, howto and fiction get the first three."""
    model = default_model()
    odd = {"news": MARKUP, "howto": "W" * 150, "fiction": "\u202eقصة 小说", "legal": "unscored"}
    genres = tuple(odd.get(genre, genre) for genre in model.genres)
    path.write_bytes(replace(model, classifier=replace(model.classifier, genres=genres)).to_bytes())
    return path


def enlarged(result, *, genres, runs):
    """A result and a plane with so many genres and runs. The first genre grows night by night."""
    draw, names = np.random.default_rng(0), [f"genre {number}" for number in range(genres)]
    nights = []
    for night in range(1, runs + 1):
        words = [10**6 * night, *(int(draw.uniform(1, 2) * 10**8 / n) for n in range(1, genres))]
        tallies = {name: Tally(own // 500, own) for name, own in zip(names, words, strict=True)}
        steps = {name: [tally.words] * BINS for name, tally in tallies.items()}
        summary = Summary(tallies, {names[0]: tallies[names[0]]}, {}, 0, steps)
        nights.append(Run(night, f"{np.datetime64('2026-01-01') + night}T03:00:00Z", summary))
    centres = draw.normal(size=(genres, 2))
    points = [
        Point(n, "a", names[n % genres], *(centres[n % genres] + draw.normal(size=2)))
        for n in range(2000)
    ]
    excerpts = [Excerpt(0, "a", 0, name, "sure", 0.95, "Some words. " * 30) for name in names]
    choices = structs.replace(result.settings.choices, genres=tuple(names), keep={names[0]: 0.5})
    result = replace(
        result,
        settings=structs.replace(result.settings, choices=choices),
        summary=total_of(run.summary for run in nights),
        runs=nights,
        examples=Examples(points, excerpts),
    )
    return result, Plane(names, centres, np.array([np.eye(2)] * genres))
