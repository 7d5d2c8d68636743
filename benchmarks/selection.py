"""Quality and speed of `genrespark select`. Each part runs by itself and prints Markdown.

    quality   perplexity of every method on each task
    planted   how many planted lists, phrases and near-copies `match` selects
    speed     whole processes: `select` beside DSIR
    scaling   every method on a pool and on one ten times as large

`make_inputs.py tasks` writes the folder for --tasks, and --tools holds the yardstick perplexity.py.
"""

import argparse
import runpy
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from benchmarks.processes import GENRESPARK, header, row, run
from genrespark.model.genre_model import default_model
from genrespark.selection.job.request import Request
from genrespark.selection.measures import METHODS
from genrespark.spark.select_job import select_data

BUDGET = 2_000_000
TASKS = ("talk-show", "meetings", "news", "weblog", "academic")
ROWS = (*METHODS, "mix", "mix-one", "dsir")
"""`mix` asks for the genres that the model finds in the target, and `mix-one` for the commonest."""


def select(pool: Sequence[Path], out: Path, **options: Any) -> Path:
    select_data(Request(pool=pool, budget=BUDGET, overwrite=True, **options), out)
    return out / "selected"


def dsir_command(python: str, pool: Path, target: Path, out: Path) -> list[str]:
    return list(map(str, [python, Path(__file__).parent / "peers/dsir.py", pool, target, out]))


def first_words(target: Path, words: int, out: Path) -> Path:
    texts = pd.read_parquet(target, columns=["text"])
    texts[texts.text.str.split().str.len().cumsum() <= words].to_parquet(out)
    return out


def genre_shares(target: Path) -> pd.Series:
    """Of the target's words, to the nearest percent, largest first."""
    scores = default_model().score(pa.array(pd.read_parquet(target).text)).to_arrow().to_pandas()
    words = scores.groupby("genre").words.sum().sort_values(ascending=False)
    shares = (words / words.sum()).round(2)
    return shares[shares > 0]


def quality(args: argparse.Namespace, scratch: Path) -> None:
    perplexities = runpy.run_path(args.tools / "perplexity.py")["perplexities"]

    def measure(method: str, task: str) -> float:
        pool, target, test = (
            args.tasks / task / f"{n}.parquet" for n in ("pool", "target", "test")
        )
        sample = first_words(target, args.target_words, scratch / "target.parquet")
        if method == "dsir":
            chosen = scratch / "dsir.parquet"
            command = dsir_command(args.peer_python, pool, sample, chosen)
            subprocess.run(command, check=True, capture_output=True)
        elif method.startswith("mix"):
            shares = genre_shares(sample)[: 1 if method == "mix-one" else None].to_dict()
            print(task, shares, file=sys.stderr)
            chosen = select([pool], scratch / "out", mix=shares)
        else:
            chosen = select([pool], scratch / "out", target=[sample], method=method)
        return perplexities(*(pd.read_parquet(path).text for path in (target, test, chosen)))[0]

    header("method", *args.only)
    for method in args.methods or ROWS:
        row(method, *(f"{measure(method, task):.1f}" for task in args.only))


def plants(target: list[str], page: str) -> dict[str, list[str]]:
    """Texts made to look rich in the target's words. `page` is one that `match` would select."""
    random, words = np.random.default_rng(0), " ".join(target).split()
    keywords = [word for word, _ in Counter(words).most_common(600)[100:]]
    triples = Counter(zip(words, words[1:], words[2:], strict=False)).most_common(1000)
    phrases = [" ".join(triple) for triple, _ in triples]

    def edited(text: str) -> str:
        copy = np.array(text.split(), object)
        copy[random.integers(len(copy), size=len(copy) // 20)] = random.choice(keywords)
        return " ".join(copy)

    return {
        "keyword lists": [" ".join(random.choice(keywords, 300)) for _ in range(1000)],
        "phrase lists": [", ".join(random.choice(phrases, 100)) for _ in range(1000)],
        "repeated phrases": [f"{phrase} " * 100 for phrase in phrases],
        "near-copies": [edited(page) for _ in range(1000)],
    }


def planted(args: argparse.Namespace, scratch: Path) -> None:
    for number, task in enumerate(args.only):
        pool, target = (args.tasks / task / f"{name}.parquet" for name in ("pool", "target"))
        best = pd.read_parquet(select([pool], scratch / "out", target=[target])).text
        kinds = plants(pd.read_parquet(target).text.tolist(), best[best.str.len() > 2000].iloc[0])
        rows = [{"source": kind, "text": text} for kind, texts in kinds.items() for text in texts]
        pd.DataFrame(rows).to_parquet(added := scratch / "planted.parquet")
        if number == 0:
            header("task", "method", *(f"{kind} (of 1,000)" for kind in kinds))
        for method in args.methods or ["match", "moore-lewis"]:
            chosen = select([pool, added], scratch / "out", target=[target], method=method)
            sources = pd.read_parquet(chosen).source
            row(task, method, *((sources == kind).sum() for kind in kinds))


def shards(corpus: Path, count: int, folder: Path) -> Path:
    """A pool of a corpus's first shards, which hold 50 MB of text each."""
    folder.mkdir()
    for path in sorted(corpus.resolve().glob("*.parquet"))[:count]:
        (folder / path.name).symlink_to(path)
    if len(list(folder.iterdir())) < count:
        sys.exit(f"{corpus} has fewer than {count} shards.")
    return folder


def speed(args: argparse.Namespace, scratch: Path) -> None:
    pool, target = (args.tasks / args.only[0] / f"{name}.parquet" for name in ("pool", "target"))
    if args.corpus:
        pool = shards(args.corpus, args.megabytes // 50, scratch / "pool")
    arguments = ["select", pool, scratch / "out", "--words", BUDGET, "--target", target]
    ours = run([*GENRESPARK, *arguments]).seconds
    limit = args.stop_after and args.stop_after * ours
    peer = run(dsir_command(args.peer_python, pool, target, scratch / "dsir.parquet"), limit=limit)
    header("pool", "genrespark", "DSIR", "ratio")
    name = f"{args.megabytes} MB" if args.corpus else args.only[0]
    over = "over " if peer.stopped else ""
    row(name, f"{ours:.1f} s", f"{over}{peer.seconds:.0f} s", f"{over}{peer.seconds / ours:.1f}")


def scaling(args: argparse.Namespace, scratch: Path) -> None:
    """In one warm session, so that no start-up time flatters the ratio."""
    target, count = args.tasks / args.only[0] / "target.parquet", args.megabytes // 500
    pools = [shards(args.corpus, n, scratch / f"pool-{n}") for n in (count, 10 * count)]
    select([pools[0]], scratch / "out", target=[target])
    header("method", f"{50 * count} MB", f"{500 * count} MB", "ratio")
    for method in args.methods or [*METHODS, "mix"]:
        options = (
            {"mix": {"news": 1}} if method == "mix" else {"target": [target], "method": method}
        )
        times = [time.perf_counter()]
        for pool in pools:
            select([pool], scratch / "out", **options)
            times.append(time.perf_counter())
        small, large = np.diff(times)
        row(method, f"{small:.1f} s", f"{large:.1f} s", f"{large / small:.1f}")


if __name__ == "__main__":
    PARTS = {part.__name__: part for part in (quality, planted, speed, scaling)}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("part", choices=PARTS)
    parser.add_argument("--tasks", type=Path, required=True)
    parser.add_argument("--tools", type=Path, help="for quality")
    parser.add_argument("--only", nargs="+", choices=TASKS, default=TASKS, help="tasks")
    parser.add_argument("--methods", nargs="+", choices=ROWS)
    parser.add_argument("--target-words", type=int, default=BUDGET, help="cut the target short")
    parser.add_argument("--corpus", type=Path, help="from `make_inputs.py corpus`: a larger pool")
    parser.add_argument("--megabytes", type=int, default=2000, help="how much of it to use")
    parser.add_argument("--peer-python", default=sys.executable, help="one that has DSIR")
    parser.add_argument("--stop-after", type=float, help="stop DSIR at this multiple of our time")
    arguments = parser.parse_args()
    needed = {"quality": "tools", "scaling": "corpus"}.get(arguments.part)
    if needed and not getattr(arguments, needed):
        parser.error(f"{arguments.part} needs --{needed}")
    with tempfile.TemporaryDirectory() as temporary:
        PARTS[arguments.part](arguments, Path(temporary))
