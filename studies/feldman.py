"""Reproduce Feldman et al. (2009): the figures of docs/histogram-paper.md.

python -m studies.feldman DATA [tables] [speeches] [questions] [topics]
"""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import click
import numpy as np
import pandas as pd
import pyarrow as pa
from matplotlib.figure import Figure
from numpy.typing import NDArray
from scipy import stats
from sklearn.cluster import KMeans
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import normalize

from benchmarks.processes import header, row
from genrespark.errors import GenresparkError
from genrespark.features.extraction import Extractor, Features
from genrespark.features.histogram import WINDOW, window_statistics
from genrespark.features.symbols import Symbols
from genrespark.model import presets
from genrespark.model.evaluation import evaluate_splits, splits
from genrespark.model.examples import Examples, Labels
from genrespark.model.folds import assign_folds
from genrespark.model.genre_model import GenreModel, tokenise_within_limit
from genrespark.report.evaluation_plots import draw_plane
from genrespark.text.tagger import default_tagger
from genrespark.text.tokeniser import as_strings, tokenise

SPLITS = 50
SYMBOLS = Symbols.for_tagset(default_tagger().tags)
FIGURE = Path(__file__).parents[1] / "docs" / "images" / "histogram-pca.png"


class Corpus:
    """A labelled file, tagged once."""

    def __init__(self, data: Path, name: str) -> None:
        self.frame = pd.read_parquet(data / "genres" / f"{name}.parquet")
        self.genre, names = pd.factorize(self.frame.genre, sort=True)
        self.genres, self.alone = list(names), np.arange(len(self.frame))
        self.sites = pd.factorize(self.frame.group)[0]
        tokens, self.sizes = tokenise_within_limit(as_strings(pa.array(self.frame.text)))
        self.batch = default_tagger().tag(tokens)

    def examples(
        self, preset: str, groups: NDArray[np.int64]
    ) -> tuple[Examples, list[str], Extractor]:
        labels = Labels(np.eye(len(self.genres))[self.genre], groups, np.ones(len(groups)))
        extractor = Extractor(preset, SYMBOLS)
        return (
            Examples.of(self.batch, self.sizes, labels, extractor, sequences=True),
            self.genres,
            extractor,
        )


def spread(figure: dict[str, Any]) -> str:
    return f"{100 * figure['mean']:.2f} ± {100 * figure['std']:.2f}"


def tables(data: Path) -> None:
    six, found = Corpus(data, "six"), []
    for groups in (six.alone, six.sites):
        rows = list(splits(six.genre, groups, SPLITS, seed=0))
        paper = evaluate_splits(*six.examples("paper", groups), rows, with_baselines=True)
        found.append(paper | evaluate_splits(*six.examples("default", groups), rows))
    header("method", "random splits", "splits by group")
    for method in found[0]:
        row(method, *(spread(summaries[method]["accuracy"]) for summaries in found))
    for method, summary in found[0].items():
        header(method, *six.genres)
        for genre, counts in summary["confusion"].items():
            row(genre, *(f"{100 * counts[g] / sum(counts.values()):.1f}" for g in six.genres))


def speeches(data: Path) -> None:
    six, frame = Corpus(data, "six"), pd.read_parquet(data / "genres" / "speeches-2008.parquet")
    figure = Figure(figsize=(8, 5), layout="constrained")
    for preset in ("default", "paper"):  # the figure is of the last
        examples, genres, extractor = six.examples(preset, six.sites)
        model = GenreModel(default_tagger(), extractor, presets.fit(examples, genres, extractor))
        scores = model.score(pa.array(frame.text))
        print(preset, len(model.classifier.projection.components), "components")
        print(pd.crosstab(frame.speaker, scores.to_arrow()["genre"].to_numpy()))
    axes = figure.subplots()
    draw_plane(axes, examples.scored_by(model.classifier).coordinates, six.frame.genre.tolist())
    for speaker, marker in zip(frame.speaker.unique(), "^s", strict=True):
        points = scores.coordinates[frame.speaker == speaker]
        axes.scatter(
            points[:, 0],
            points[:, 1],
            s=22,
            marker=marker,
            c="white" if marker == "s" else "k",
            edgecolors="k",
            label=speaker,
        )
    axes.legend(loc="center left", bbox_to_anchor=(1, 0.5), frameon=False, markerscale=1.6)
    figure.savefig(FIGURE, dpi=100)


def higher_moments(
    symbols: NDArray[np.uint8], offsets: NDArray[np.int64]
) -> tuple[NDArray, NDArray]:
    """Skewness and kurtosis of the explicit histograms; 0 where a count never varies."""
    skewness, kurtosis = np.zeros((2, len(offsets) - 1, len(SYMBOLS.names)))
    for document, own in enumerate(np.split(symbols, offsets[1:-1])):
        running = np.cumsum(np.eye(len(SYMBOLS.names))[np.r_[0, own]], axis=0)
        counts = running[WINDOW:] - running[:-WINDOW]
        varies = np.ptp(counts, axis=0) > 0
        skewness[document, varies] = stats.skew(counts[:, varies])
        kurtosis[document, varies] = stats.kurtosis(counts[:, varies])
    return skewness, kurtosis


def questions(data: Path) -> None:
    six = Corpus(data, "six")
    rows, offsets = list(splits(six.genre, six.alone, SPLITS, seed=0)), six.batch.offsets

    def statistics(symbols: Symbols = SYMBOLS, window: int = WINDOW) -> NDArray[np.float64]:
        return window_statistics(
            symbols.of(six.batch), offsets, size=len(symbols.names), window=window
        )

    def measure(name: str, values: NDArray[np.float64], **options: Any) -> None:
        right, sizes = [], []
        for train, test in rows:
            labels = Labels(np.eye(len(six.genres))[six.genre[train]], train, np.ones(len(train)))
            try:
                fitted = presets.fit_paper(values[train], labels, six.genres, 1, **options)
            except GenresparkError as error:
                return row(name, "", error)
            scores = fitted.judge(Features(test + 1, values[test], None), test, test, None)
            right.append(np.mean(scores.posteriors.argmax(axis=1) == six.genre[test]))
            sizes.append(len(fitted.projection.components))
        row(
            name,
            f"{np.mean(sizes):.0f}",
            spread({"mean": np.mean(right), "std": np.std(right, ddof=1)}),
        )

    header("variation", "dimensions", "accuracy")
    for window in (2, 3, 5, 8, 15, 40):
        measure(f"window {window}", statistics(window=window))
    for threshold in (0.1, 0.03, 0.003, 0.001):
        measure(f"PCA threshold {threshold:.1%}", statistics(), threshold=threshold)
    measure("no words", statistics(replace(SYMBOLS, of_words={"?": "?"})))
    # Chosen on other text, so that no split's test documents have a say.
    other = tokenise(pa.array(pd.read_parquet(data / "genres" / "web-train.parquet").text))
    words = other.types.strings().take(other.ids).to_pandas().str.lower()
    commonest = words[words.str.isalpha()].value_counts().index
    for count in (10, 30, 100):
        extra = {word: f"={word}" for word in commonest[:count]}
        measure(
            f"{count} common words more",
            statistics(replace(SYMBOLS, of_words=extra | dict(SYMBOLS.of_words))),
        )
    skewness, kurtosis = higher_moments(SYMBOLS.of(six.batch), offsets)
    measure("means only", statistics()[:, : len(SYMBOLS.names)])
    measure("with skewness", np.hstack([statistics(), skewness]))
    measure("with skewness and kurtosis", np.hstack([statistics(), skewness, kurtosis]))


def topic_clusters(corpus: Corpus, count: int) -> NDArray[np.int64]:
    """k-means over each document's nouns, so that clusters are about subjects and not grammar."""
    batch = corpus.batch
    is_noun = np.char.startswith(np.array(batch.tagset), "NN")[batch.tags]
    nouns = np.split(
        np.where(is_noun, batch.types.table["lower"][batch.ids], 0), batch.offsets[1:-1]
    )
    counts = TfidfVectorizer(
        analyzer=lambda own: own[own > 0].tolist(), min_df=3, max_df=0.2, sublinear_tf=True
    )
    points = normalize(TruncatedSVD(100, random_state=0).fit_transform(counts.fit_transform(nouns)))
    return KMeans(count, random_state=0).fit_predict(points)


def topics(data: Path) -> None:
    header("4-fold accuracy", "preset", "random documents held out", "topic clusters held out")
    for name in ("six", "web-train"):
        corpus = Corpus(data, name)
        clusters = topic_clusters(corpus, 60)
        for preset in presets.PRESETS:
            # The paper's model cannot be fitted to small genres, so both do without them.
            large = np.flatnonzero(np.bincount(corpus.genre) >= 100)
            kept, cells = np.flatnonzero(np.isin(corpus.genre, large)), []
            for groups in (corpus.alone, clusters):
                examples, genres, extractor = corpus.examples(preset, groups)
                examples = examples.take(kept)
                examples = replace(
                    examples,
                    labels=replace(examples.labels, shares=examples.labels.shares[:, large]),
                )
                folds = assign_folds(
                    examples.labels.genre, groups[kept], 4, np.random.default_rng(0)
                )
                rows = [(np.flatnonzero(folds != k), np.flatnonzero(folds == k)) for k in range(4)]
                confusion = evaluate_splits(examples, [genres[g] for g in large], extractor, rows)[
                    preset
                ]["confusion"]
                cells.append(
                    f"{100 * sum(counts[g] for g, counts in confusion.items()) / len(kept):.1f}"
                )
            row(f"{name}, {len(large)} genres", preset, *cells)


PARTS = {part.__name__: part for part in (tables, speeches, questions, topics)}


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
def main(data: Path, parts: Sequence[str]) -> None:
    for part in parts or PARTS:
        PARTS[part](data)


if __name__ == "__main__":
    main()
