"""HTML in which every string is text unless `tag` made it, and numbers as a page shows them."""

import html
import re
from collections.abc import Iterable

# Characters that a browser would drop, or that reverse the text around them.
_UNSEEN = re.compile("[\0-\b\v\f\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


class Html(str):
    """Markup that is safe to put in a page as it is."""


Content = str | None | Iterable["Content"]


def tag(name: str, *content: Content, **attributes: object) -> Html:
    """An element. `class_` stands for class and `a_b` for a-b; None leaves an attribute out."""
    written = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{_escape(str(value))}"'
        for key, value in attributes.items()
        if value is not None
    )
    return Html(f"<{name}{written}>{_render(content)}</{name}>")


def _render(content: Content) -> str:
    if isinstance(content, str):
        return content if isinstance(content, Html) else _escape(content)
    return "".join(map(_render, content or ()))


def _escape(text: str) -> str:
    return html.escape(_UNSEEN.sub(lambda found: ascii(found[0])[1:-1], text))


def compact(number: float) -> str:
    """Three significant digits: 950, 12.3k, 4.50M."""
    for suffix in ("", "k", "M", "B", "T"):
        if number < 999.5 or suffix == "T":
            break
        number /= 1000
    decimals = 0 if not suffix or number >= 99.95 else 1 if number >= 9.995 else 2
    return f"{number:.{decimals}f}{suffix}"


def share(part: float, whole: float) -> float:
    return part / whole if whole else 0.0


def percent(part: float, whole: float) -> str:
    """It reads 0% or 100% only where that is exact."""
    value = 100 * share(part, whole)
    if value in (0, 100):
        return f"{value:.0f}%"
    return "<0.1%" if value < 0.1 else ">99.9%" if value > 99.9 else f"{value:.1f}%"


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"
