"""Select up to a word budget with DSIR (`pip install data-selection pyarrow`), at its defaults.

DSIR budgets by documents, so this takes those of the highest importance weight (its `top_k`) until
the words are spent.
"""

import argparse
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.dataset as ds
import pyarrow.parquet as pq
from data_selection import HashedNgramDSIR


def rows(path: str) -> Iterator[dict[str, str]]:
    for batch in ds.dataset(path).to_batches(columns=["text"], batch_size=1000):
        yield from batch.to_pylist()


def log_weights(pool: str, target: str, processes: int) -> np.ndarray:
    """One weight per document of the pool, in order; minus infinity if DSIR finds it too short."""
    with tempfile.TemporaryDirectory() as cache:
        dsir = HashedNgramDSIR(
            [pool],
            [target],
            cache,
            raw_load_dataset_fn=rows,
            target_load_dataset_fn=rows,
            num_proc=processes,
        )
        dsir.fit_importance_estimator()
        dsir.compute_importance_weights()
        shards = [
            np.load(dsir.log_importance_weights_dir / f"{shard}.npy") for shard in range(processes)
        ]
        weights = np.empty(sum(map(len, shards)))
        for shard, values in enumerate(shards):
            long_enough = dsir.perexample_metadata_filter(
                np.load(dsir.perexample_metadata_dir / f"{shard}.npy")
            )
            weights[shard::processes] = np.where(long_enough, values, -np.inf)
    return weights


def select(pool: str, target: str, out: Path, words: int, processes: int) -> None:
    order = np.argsort(-log_weights(pool, target, processes), kind="stable")
    best = ds.dataset(pool).take(order[: words // 50], columns=["text"]).column("text").to_pylist()
    selected = []
    for text in dict.fromkeys(best):
        words -= len(text.split())
        if words < 0:
            break
        selected.append(text)
    pq.write_table(pa.table({"text": selected}), out)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pool", help="a Parquet file or a folder of them")
    parser.add_argument("target")
    parser.add_argument("out", type=Path, help="the Parquet file to write")
    parser.add_argument("--words", type=int, default=2_000_000)
    parser.add_argument("--processes", type=int, default=2)
    select(**vars(parser.parse_args()))
