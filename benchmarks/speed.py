"""Time genrespark beside its peers, and print Markdown tables of ratios and peak memory.

    python -m benchmarks.speed --data DATA --corpus CORPUS --work FOLDER [PART...]

CORPUS is Parquet shards of 50 MB of text, 4 GB in all. Inputs and peer models are kept in FOLDER.
"""

import shutil
import statistics
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import click
import pandas as pd
import pyarrow.dataset as ds

from benchmarks.inputs import Inputs, text_megabytes
from benchmarks.processes import GENRESPARK, ROOT, Run, header, row, run

# Each keeps about a fifth of the corpus.
KEEP = "--keep=news,howto"
PEER_KEEP = ("news,howto", 0.6)
PEER = ROOT / "benchmarks" / "peers" / "fasttext_peer.py"


@dataclass(frozen=True)
class Bench:
    inputs: Inputs
    peer_python: str
    megabytes: int
    scratch: Path

    def out(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.scratch)) / "out"

    def filter(self, *arguments: object) -> Run:
        return run([*GENRESPARK, "filter", *arguments, KEEP])

    def in_process(self, call: str, path: Path) -> float:
        return float(run([sys.executable, "-m", "benchmarks.in_process", call, path]).output)

    def fasttext(self, ngrams: int) -> Path:
        model = self.inputs.work / f"fasttext-{ngrams}.bin"
        if not model.exists():
            labelled = self.inputs.data / "genres" / "web-train.parquet"
            run([self.peer_python, PEER, "train", labelled, model, ngrams])
        return model

    def beside_datatrove(self, corpus: Path, ngrams: tuple[int, ...]) -> tuple[Run, Path]:
        def show(name: str, timed: Run, kept: Path) -> None:
            share = ds.dataset(kept).count_rows() / ds.dataset(out / "posteriors").count_rows()
            ratio = timed.seconds / ours.seconds
            row(
                name,
                f"{timed.seconds:.1f}",
                f"{ratio:.2f}",
                f"{timed.peak_bytes / 1e9:.2f}",
                f"{share:.0%}",
            )

        header(corpus.name, "seconds", "times ours", "peak GB", "documents kept")
        ours = self.filter(corpus, out := self.out())
        show("genrespark", ours, out / "subsets")
        for size in ngrams:
            command = [
                self.peer_python,
                PEER,
                "filter",
                corpus,
                theirs := self.out(),
                self.fasttext(size),
            ]
            show(f"datatrove, fastText {size}-grams", run([*command, *PEER_KEEP]), theirs / "kept")
        return ours, out


def parquet(bench: Bench) -> None:
    corpus = bench.inputs.parquet(bench.megabytes)
    full, out = bench.beside_datatrove(corpus, (2, 1))
    pages, new = pd.read_parquet(next(corpus.iterdir())), bench.scratch / "new.parquet"
    pages[pages.text.str.len().cumsum() < bench.megabytes * 1e4].to_parquet(new)
    header("genrespark", "seconds", "times the full run", "peak GB")
    runs: dict[str, list[Path | str]] = {
        "a tenth of the corpus": [bench.inputs.parquet(bench.megabytes // 10), bench.out()],
        "--from": [corpus, bench.out(), "--from", out],
        "1% new files": [corpus, new, out],
        "nothing new": [corpus, new, out],
        "20 documents": [ROOT / "genrespark" / "data" / "sample.jsonl", bench.out()],
    }
    for name, arguments in runs.items():
        timed = bench.filter(*arguments)
        row(
            name,
            f"{timed.seconds:.1f}",
            f"{timed.seconds / full.seconds:.2f}",
            f"{timed.peak_bytes / 1e9:.2f}",
        )


def jsonl(bench: Bench) -> None:
    bench.beside_datatrove(bench.inputs.json_lines(bench.megabytes // 4, 20), (2,))
    header("200 MB of gzipped JSON Lines", "seconds")
    for files in (20, 20_000):
        row(
            f"{files:,} files",
            f"{bench.filter(bench.inputs.json_lines(200, files), bench.out()).seconds:.1f}",
        )


def stock(bench: Bench) -> None:
    pages = pd.read_parquet(bench.inputs.parquet(50)).head(1000)
    pages.to_parquet(sample := bench.scratch / "sample.parquet")
    header("tagging on Spark NLP", "MB/s")
    row(
        "stock pipeline, after start-up",
        f"{text_megabytes(sample) / bench.in_process('stock', sample):.2f}",
    )
    whole = bench.filter(sample, bench.out(), "--engine=spark-nlp")
    row("filter --engine spark-nlp, whole process", f"{text_megabytes(sample) / whole.seconds:.2f}")


def classify(bench: Bench) -> None:
    corpus, page = bench.inputs.parquet(150), bench.scratch / "page.txt"
    ours, size = bench.in_process("classify", corpus), text_megabytes(corpus)
    theirs = float(run([bench.peer_python, PEER, "predict", corpus, bench.fasttext(2)]).output)
    header("one core, unrepeated text", "MB/s", "times ours")
    row("model.classify", f"{size / ours:.0f}", "1.00")
    row("fastText predict, 2-grams", f"{size / theirs:.0f}", f"{theirs / ours:.2f}")
    page.write_text(pd.read_parquet(corpus).text[0], "utf-8")
    header("whole process, median of 5", "seconds")
    commands: dict[str, list[object]] = {
        "classify, one page": [*GENRESPARK, "classify", page],
        "python -c 'import sklearn'": [sys.executable, "-c", "import sklearn"],
    }
    for name, command in commands.items():
        row(name, f"{statistics.median(run(command).seconds for _ in range(5)):.2f}")


def sweep(bench: Bench) -> None:
    """Every interface on inputs of every shape."""
    inputs, size = bench.inputs, 200
    submit = [shutil.which("spark-submit"), "--properties-file", ROOT / "conf" / "laptop.conf"]
    shapes = {
        "pages": inputs.parquet(size),
        "tweets": inputs.tweets(size),
        "books": inputs.books(size),
        "one file": inputs.one_file(size),
        "raw crawl": inputs.crawl(size),
    }
    header(
        f"MB/s on {size} MB",
        "filter",
        "spark-submit",
        "select",
        "classify",
        "model.classify",
        "model.transform",
    )
    for name, corpus in shapes.items():
        target = [
            "--words=1M",
            "--target",
            inputs.data / "collections" / "onestop_guardian.parquet",
        ]
        commands = (
            [*GENRESPARK, "filter", corpus, bench.out(), KEEP],
            [*submit, ROOT / "jobs" / "filter_corpus.py", corpus, bench.out(), KEEP],
            [*GENRESPARK, "select", corpus, bench.out(), *target],
            [*GENRESPARK, "classify", corpus],
        )
        seconds = [run(command).seconds for command in commands]
        seconds += [
            bench.in_process(call, corpus)
            for call in ("classify", "transform")
            if name != "raw crawl"
        ]
        row(name, *(f"{size / taken:.0f}" for taken in seconds))


def others(bench: Bench) -> None:
    """The commands that read labelled or small inputs."""
    data, out = bench.inputs.data, bench.out()
    six, dev = (data / "genres" / f"{name}.parquet" for name in ("six", "web-dev"))
    bench.filter(dev, out)
    header("command", "MB", "seconds", "MB/s", "peak GB")
    for name, path, arguments in (
        ("train", six, ["train", six, bench.out()]),
        ("train --preset paper", six, ["train", six, bench.out(), "--preset=paper"]),
        ("evaluate", dev, ["evaluate", dev]),
        ("perplexity", six, ["perplexity", six, "--test", dev]),
        ("report", dev, ["report", out]),
    ):
        timed, size = run([*GENRESPARK, *arguments]), text_megabytes(path)
        row(
            name,
            f"{size:.0f}",
            f"{timed.seconds:.1f}",
            f"{size / timed.seconds:.1f}",
            f"{timed.peak_bytes / 1e9:.2f}",
        )


PARTS = {part.__name__: part for part in (parquet, jsonl, stock, classify, sweep, others)}
FOLDER = click.Path(file_okay=False, resolve_path=True, path_type=Path)


@click.command(help=__doc__)
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
@click.option("--data", type=FOLDER, required=True)
@click.option("--corpus", type=FOLDER, required=True)
@click.option("--work", type=FOLDER, required=True)
@click.option("--peer-python", default=sys.executable, help="One with peers/requirements.txt.")
@click.option("--megabytes", default=4000, show_default=True)
def main(
    parts: tuple[str, ...], data: Path, corpus: Path, work: Path, peer_python: str, megabytes: int
) -> None:
    work.mkdir(parents=True, exist_ok=True)
    # Compiles the kernels, if this is a new installation.
    run([*GENRESPARK, "classify", ROOT / "genrespark" / "data" / "sample.jsonl"])
    for part in parts or PARTS:
        with tempfile.TemporaryDirectory(dir=work) as scratch:
            PARTS[part](Bench(Inputs(corpus, data, work), peer_python, megabytes, Path(scratch)))


if __name__ == "__main__":
    main()
