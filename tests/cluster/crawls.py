"""Model-written crawls that make several tasks, and what a reader of their output may see."""

import gzip
import json

import pyarrow.parquet as pq

from tests.corpus.corpora import documents, json_lines, write

KEEP = "news,howto"


def small_crawl(folder):
    """Three formats, one bad record and one damaged file."""
    write(folder / "day=1/a.parquet", documents(30, "a"))
    write(folder / "day=2/b.jsonl", json_lines(documents(30, "b")) + b"{oops\n")
    write(folder / "day=2/c d+é.jsonl.gz", documents(30, "c"))
    write(folder / "day=2/damaged.parquet", b"PAR1")
    return folder


def add_pieces(folder, count):
    """Add files that are a task each: about 5 MB, since gzip is taken to hold more than it does."""
    first, added = len(list(folder.glob("*"))), []
    for number in range(first, first + count):
        records = [r | {"text": f"{r['text']} " * 50} for r in documents(110, f"{number}-")]
        data = gzip.compress(json_lines(records), compresslevel=0)
        added.append(write(folder / f"{number:03}.jsonl.gz", data))
    return added


def assert_readable(out):
    """Every file that a reader can find is whole, and no dataset has a document twice."""
    for path in [*out.glob("run.json"), *out.glob("runs/*")]:
        json.loads(path.read_text())
    for pattern in ("posteriors/*", "subsets/*/*"):
        ids = [i for path in out.glob(pattern) for i in pq.read_table(path)["id"].to_pylist()]
        assert len(ids) == len(set(ids))
    for path in out.glob("errors/*"):
        pq.read_table(path)
