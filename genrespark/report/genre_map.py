"""Documents and the model's genres in the plane of the two leading principal components."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from genrespark.report.markup import Content, Html, count, shortened, tag
from genrespark.report.page import Palette, Section, note

_WIDTH, _HEIGHT, _MARGIN = 480, 440, 14
_MOST_NAMED = 16
_HALF = math.sqrt(2 * math.log(2))  # deviations that enclose half of a normal distribution in 2-D
_LETTER, _WIDE_LETTER, _LINE = 7.6, 14, 16  # about the size of a label's characters

Box = tuple[float, float, float, float]


@dataclass(frozen=True)
class Plane:
    """Where a model's genres lie: `centres` is (genres, 2), and `spreads` (genres, 2, 2)."""

    genres: Sequence[str]
    centres: NDArray[np.float64]
    spreads: NDArray[np.float64]

    @classmethod
    def of(cls, genres: Sequence[str], means: ArrayLike, covariances: ArrayLike) -> "Plane":
        """From a model's Gaussians. One with a single component lies along the first axis."""
        centres = np.pad(np.asarray(means)[:, :2], ((0, 0), (0, 1)))
        spreads = np.pad(np.asarray(covariances)[:, :2, :2], ((0, 0), (0, 1), (0, 1)))
        return cls(genres, centres[:, :2], spreads[:, :2, :2])


def map_section(
    plane: Plane, points: Sequence[tuple[str, float, float]], palette: Palette, subject: str
) -> Section:
    """One map of everything, and a small one of each leading genre. A point is (genre, x, y)."""
    title = f"Where the {subject} lies among the model's genres"
    if not points:
        return Section("map", title, note("No scored document has a place on the map."))
    places = np.array([point[1:] for point in points])
    scale, shift = _frame(plane, places)
    # An outlier is drawn at the edge, so that it does not squeeze the others into a corner.
    places = (places * scale + shift).clip(4, (_WIDTH - 4, _HEIGHT - 4)).round().astype(int)
    strokes: dict[str, list[str]] = {genre: [] for genre in palette.genres}
    for (genre, _, _), (x, y) in zip(points, places.tolist(), strict=True):
        strokes[genre].append(f"M{x} {y}h0")
    dots = {genre: "".join(own) for genre, own in strokes.items()}
    centres = dict(zip(plane.genres, (plane.centres * scale + shift).tolist(), strict=True))
    spreads = dict(zip(plane.genres, plane.spreads * np.outer(scale, scale), strict=True))
    named = palette.genres[:_MOST_NAMED]

    def dots_of(genre: str) -> Html:
        return tag("path", d=dots[genre], class_=f"dots {palette.colour(genre)}")

    whole = _svg(
        f"Map of {count(len(points), 'document')} and the model's genres",
        tag("defs", tag("path", id="dots", d="".join(dots.values()))),
        (dots_of(genre) for genre in sorted(dots, key=lambda g: -len(dots[g])) if dots[genre]),
        _landmarks(named, centres, palette),
    )
    small = (
        tag(
            "figure",
            _svg(
                f"Map of {genre}",
                tag("use", href="#dots"),
                dots_of(genre),
                _ellipse(centres[genre], spreads[genre]),
            ),
            tag("figcaption", palette.label(genre), title=genre),
        )
        for genre in named
    )
    axes = tag(
        "figcaption", "First principal component across, second up. Outliers sit on the edge."
    )
    explained = note(
        f"A random sample of {count(len(points), 'scored document')}, coloured by likeliest genre. "
        "A ring is a genre's centre in the model, and an ellipse holds about half of what the "
        "model expects of it. These are only two of the model's dimensions, so genres overlap.",
        f" {len(named)} of {len(centres)} genres are named." if len(named) < len(centres) else None,
    )
    maps = tag("div", tag("figure", whole, axes), tag("div", small, class_="small"), class_="maps")
    return Section("map", title, [explained, maps])


def _frame(plane: Plane, places: NDArray[np.float64]) -> NDArray[np.float64]:
    """The scale and the shift that put every genre and nearly every document in the picture."""
    reach = _HALF * np.sqrt(plane.spreads.diagonal(axis1=1, axis2=2))
    tail = len(places) // 50
    usual = np.sort(places, axis=0)[[tail, -1 - tail]]
    corners = np.vstack([usual, plane.centres - reach, plane.centres + reach])
    low, high = corners.min(axis=0), corners.max(axis=0)
    size = np.array([_WIDTH, _HEIGHT])
    scale = (size - 2 * _MARGIN) * (1, -1) / np.where(high > low, high - low, 1)
    return np.array([scale, size / 2 - scale * (low + high) / 2])


def _svg(title: str, *content: Content) -> Html:
    return tag("svg", content, viewBox=f"0 0 {_WIDTH} {_HEIGHT}", role="img", aria_label=title)


def _ellipse(centre: Sequence[float], spread: NDArray[np.float64]) -> Html:
    variances, axes = np.linalg.eigh(spread)
    short, long = _HALF * np.sqrt(variances.clip(0.25))
    angle = math.degrees(math.atan2(axes[1, 1], axes[0, 1])) % 180
    moved = f"translate({centre[0]:.0f} {centre[1]:.0f}) rotate({angle:.0f})"
    return tag("ellipse", rx=f"{long:.1f}", ry=f"{short:.1f}", transform=moved)


def _landmarks(genres: Sequence[str], centres: dict[str, list[float]], palette: Palette) -> Content:
    """A ring at each genre's centre, and its name in the nearest free place."""
    taken = [(x - 5, y - 5, x + 5, y + 5) for x, y in (centres[genre] for genre in genres)]
    lines, rings, names = [], [], []
    for genre in genres:
        (x, y), name = centres[genre], shortened(genre, 16)
        rings.append(tag("circle", cx=round(x), cy=round(y), r=5, class_=palette.colour(genre)))
        for box in _boxes_around(x, y, _width(name)):
            if not any(_overlap(box, other) for other in taken):
                taken.append(box)
                left, top, right, bottom = box
                end = f"{min(max(x, left), right):.0f} {min(max(y, top), bottom):.0f}"
                lines.append(tag("path", d=f"M{x:.0f} {y:.0f}L{end}", class_="leader"))
                names.append(tag("text", name, x=round((left + right) / 2), y=round(bottom - 4)))
                break
    return lines, rings, names


def _width(name: str) -> float:
    wide = sum(letter in "mw" or letter.isupper() or not letter.isascii() for letter in name)
    return wide * _WIDE_LETTER + (len(name) - wide) * _LETTER


def _boxes_around(x: float, y: float, width: float) -> Iterator[Box]:
    """Places for a label, nearest first."""
    for distance in range(8, 200, 14):
        for degrees in (0, 180, 90, 270, 30, 150, 210, 330, 60, 120, 240, 300):
            across, down = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
            left = x + across * (distance + width / 2) - width / 2
            top = y + down * (distance + _LINE / 2) - _LINE / 2
            if 0 <= left <= _WIDTH - width and 0 <= top <= _HEIGHT - _LINE:
                yield left, top, left + width, top + _LINE


def _overlap(a: Box, b: Box) -> bool:
    return a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]
