"""Pictures of an evaluation."""

import io
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib import colormaps, rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import NDArray

from genrespark.corpus import files


def genre_colours(genres: Sequence[str]) -> dict[str, Any]:
    palette = colormaps["tab10" if len(genres) <= 10 else "tab20"]
    return {genre: palette(number % palette.N) for number, genre in enumerate(genres)}


def _legend(axes: Axes, **style: Any) -> None:
    axes.legend(loc="center left", bbox_to_anchor=(1, 0.5), frameon=False, **style)


def draw_plane(axes: Axes, points: NDArray[np.float64], labels: Sequence[str]) -> None:
    """Documents in two principal components, coloured by genre."""
    for genre, colour in genre_colours(sorted(set(labels))).items():
        own = points[np.array(labels) == genre]
        axes.scatter(own[:, 0], own[:, 1], s=7, color=colour, alpha=0.55, linewidths=0, label=genre)
    axes.set(xlabel="first principal component", ylabel="second principal component")
    _legend(axes, markerscale=2.5)


def _draw_confusion(axes: Axes, summary: dict[str, Any]) -> None:
    rows = summary["confusion"]
    counts = np.array([list(row.values()) for row in rows.values()])
    shares = 100 * counts / counts.sum(axis=1, keepdims=True)
    axes.imshow(shares, cmap="Blues", vmin=0, vmax=100)
    for row, column in np.argwhere(shares >= 0.5):
        ink = "white" if shares[row, column] > 55 else "black"
        axes.text(
            column, row, f"{shares[row, column]:.0f}", ha="center", va="center", color=ink, size=8
        )
    axes.set_xticks(range(shares.shape[1]), next(iter(rows.values())), rotation=60, ha="right")
    axes.set_yticks(range(len(rows)), rows)
    axes.set(xlabel="predicted, % of the row", ylabel="true genre")


def _draw_reliability(axes: Axes, summary: dict[str, Any]) -> None:
    bins = summary["reliability"]
    confidence, accuracy = ([row[key] for row in bins] for key in ("confidence", "accuracy"))
    sizes = np.array([row["documents"] for row in bins])
    axes.plot([0, 1], [0, 1], color="grey", linestyle=":")
    axes.scatter(confidence, accuracy, s=10 + 600 * sizes / max(sizes.sum(), 1))
    axes.set(xlabel="top posterior (area: documents)", ylabel="share that is right")


def _draw_thresholds(axes: Axes, summary: dict[str, Any]) -> None:
    for genre, colour in genre_colours(list(summary["confusion"])).items():
        levels = summary["genres"][genre]["thresholds"].values()
        recall, precision = (
            np.array([at[k] for at in levels], float) for k in ("recall", "precision")
        )
        axes.plot(recall, precision, marker="o", markersize=3, color=colour, label=genre)
    axes.set(xlabel="recall, falling as the threshold rises", ylabel="precision")
    _legend(axes)


def write_plots(
    folder: str, summary: dict[str, Any], points: NDArray[np.float64], labels: Sequence[str]
) -> None:
    """confusion.png, reliability.png, thresholds.png and pca.png."""
    plots = {
        "confusion": lambda axes: _draw_confusion(axes, summary),
        "reliability": lambda axes: _draw_reliability(axes, summary),
        "thresholds": lambda axes: _draw_thresholds(axes, summary),
        "pca": lambda axes: draw_plane(axes, points, labels),
    }
    for name, draw in plots.items():
        with rc_context({"text.parse_math": False}):  # a genre's name may have dollar signs
            figure, picture = Figure(figsize=(8, 6), layout="constrained"), io.BytesIO()
            draw(figure.subplots())
            figure.savefig(picture, format="png", dpi=110)
        files.write_bytes(f"{folder}/{name}.png", picture.getvalue())
