"""The parser study's figure: samples of each genre, by their tags and by their topics."""

import io
from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.figure import Figure

# Okabe and Ito's colours, and grey. With seven shapes, a pair repeats only after 56 genres.
_COLOURS = ("#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7", "#56B4E9", "#000000", "#999999")
_SHAPES = "os^DvPX"
_PANELS = {"tags": "Part-of-speech frequencies", "topics": "LDA topic distributions"}


def samples_figure(samples: Mapping[str, Any]) -> bytes:
    """A PNG of what `parsing.samples.project_samples` returns."""
    labels = np.array(samples["genres"])
    genres = list(dict.fromkeys(samples["genres"]))
    figure = Figure(figsize=(10, 4.2), layout="constrained")
    for axes, (space, title) in zip(figure.subplots(1, 2), _PANELS.items(), strict=True):
        points, explained = np.array(samples[space]["points"]), samples[space]["explained"]
        marks = [
            axes.scatter(
                *points[labels == genre].T,
                color=_COLOURS[number % len(_COLOURS)],
                marker=_SHAPES[number % len(_SHAPES)],
                alpha=0.85,
                linewidths=0,
            )
            for number, genre in enumerate(genres)
        ]
        axes.set_title(title)
        axes.set_xlabel(f"First component ({explained[0]:.0%} of variance)")
        axes.set_ylabel(f"Second component ({explained[1]:.0%})")
        axes.spines[["top", "right"]].set_visible(False)
    legend = figure.legend(
        marks,
        [" "] * len(genres),
        loc="outside right center",
        title=f"{samples['words']:,} words of",
        frameon=False,
        ncols=1 + len(genres) // 17,
    )
    # Set afterwards, or a name with _ or $ would be dropped or read as mathematics.
    for text, genre in zip(legend.get_texts(), genres, strict=True):
        text.set(text=genre, parse_math=False)
    image = io.BytesIO()
    figure.savefig(image, format="png", dpi=110, metadata={"Software": None})
    return image.getvalue()
