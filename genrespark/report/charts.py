"""Bars and columns in plain HTML, so that they fit any width and their text keeps its size."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from genrespark.report.markup import Content, Html, share, tag


class Slice(NamedTuple):
    size: float
    colour: str
    tip: str | None = None


def bar(slices: Iterable[Slice], whole: float, style: str = "bar") -> Html:
    """Slices side by side, on a track that stands for `whole`."""
    return tag("div", _slices(slices, whole, "width"), class_=style)


def columns(
    stacks: Iterable[Iterable[Slice]], whole: float, ticks: Sequence[str], title: str, style: str
) -> Content:
    """Stacks of slices, in a chart whose height stands for `whole`, above evenly spaced ticks."""
    drawn = (tag("div", _slices(stack, whole, "height")) for stack in stacks)
    return (
        tag("div", drawn, class_=f"columns {style}", role="img", aria_label=title),
        tag("div", (tag("span", tick) for tick in ticks), class_="ticks"),
    )


def _slices(slices: Iterable[Slice], whole: float, side: str) -> Content:
    return (
        tag("i", class_=colour, style=f"{side}:{share(size, whole):.2%}", title=tip)
        for size, colour, tip in slices
        if size > 0
    )
