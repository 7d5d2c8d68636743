"""The pages in Chromium. A page of frames measures them, since they run no script themselves."""

import itertools
import json
import os
import shutil
import subprocess

import pytest

from genrespark.corpus.filtering.result import read_result
from genrespark.report.filter_page import filter_page
from genrespark.selection.job.request import Request
from genrespark.spark.select_job import select_data
from tests.report.pages import ELEMENTS, MARKUP, enlarged, parse, report, text

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs chromium on PATH")

FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --allow-file-access-from-files --dump-dom"
)
MEASURE = """
onload = () => {
  const found = [...document.querySelectorAll("iframe")].map(frame => {
    const page = frame.contentDocument, all = query => [...page.querySelectorAll(query)];
    const style = query => frame.contentWindow.getComputedStyle(page.querySelector(query));
    all("details").forEach(fold => fold.open = true);
    return {
      name: frame.name, scheme: frame.style.colorScheme, title: page.title,
      overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
      elements: [...new Set(all("*").map(element => element.localName))],
      quote: page.querySelector("blockquote").innerText,
      paper: style("section").backgroundColor, inks: [style("h2").color, style(".note").color],
      labels: all("svg text").map(label => label.getBoundingClientRect().toJSON()),
    };
  });
  document.body.textContent = JSON.stringify(found);
};
"""


@pytest.fixture(scope="module")
def seen(filtered, hostile, spark, tmp_path_factory):
    """Measures of each page, on a phone and a desktop, in light and dark."""
    folder = tmp_path_factory.mktemp("browser")
    select_data(Request(pool=[hostile / "in"], budget=3000, method="random"), folder / "selection")
    for name, out in {
        "plain": filtered,
        "hostile": hostile / "out",
        "select": folder / "selection",
    }.items():
        report(out)
        shutil.copy(out / "report.html", folder / f"{name}.html")
    large = filter_page(*enlarged(read_result(filtered), genres=100, runs=100))
    (folder / "large.html").write_text(large)
    plain = (folder / "plain.html").read_text()
    script = "<main><script>document.title = 'ran'</script>"
    (folder / "tampered.html").write_text(plain.replace("<main>", script))
    frames = "".join(
        f'<iframe name="{page.stem}" src="{page.name}" '
        f'style="width: {width}px; color-scheme: {scheme}"></iframe>'
        for page in sorted(folder.glob("*.html"))
        for width, scheme in ((360, "dark"), (1100, "light"))
    )
    (folder / "all.html").write_text(
        f"<html><body>{frames}<script>{MEASURE}</script></body></html>"
    )
    command = [CHROMIUM, *FLAGS.split(), f"--user-data-dir={folder / 'profile'}"]
    if os.geteuid() == 0:
        command.append("--no-sandbox")
    command.append((folder / "all.html").as_uri())
    dom = subprocess.run(command, capture_output=True, text=True, check=True, timeout=180).stdout
    found = json.loads(text(parse(dom)))
    assert len(found) == 10
    return found


def luminance(colour):
    channels = [int(value) / 255 for value in colour[4:-1].split(",")]
    red, green, blue = (((value + 0.055) / 1.055) ** 2.4 for value in channels)
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def test_hostile_text_is_shown_and_makes_no_element(seen):
    for page in seen:
        if page["name"] in ("hostile", "select"):
            assert page["quote"].startswith(MARKUP)
            assert set(page["elements"]) <= ELEMENTS


def test_no_script_runs_even_if_one_is_put_in_the_page(seen):
    assert any("script" in page["elements"] for page in seen)
    assert all(page["title"].startswith("genrespark") for page in seen)


def test_no_page_is_wider_than_its_window(seen):
    assert [(page["name"], page["overflow"]) for page in seen if page["overflow"] > 0] == []


def test_text_stands_out_in_light_and_dark(seen):
    for page in seen:
        paper = luminance(page["paper"])
        assert (paper < 0.5) == (page["scheme"] == "dark")
        for ink in map(luminance, page["inks"]):
            assert (max(ink, paper) + 0.05) / (min(ink, paper) + 0.05) >= 4.5


def test_names_on_the_map_do_not_cover_each_other(seen):
    for page in seen:
        assert len(page["labels"]) >= 12
        for a, b in itertools.combinations(page["labels"], 2):
            across = min(a["right"], b["right"]) - max(a["left"], b["left"])
            down = min(a["bottom"], b["bottom"]) - max(a["top"], b["top"])
            assert min(across, down) < 3, page["name"]
