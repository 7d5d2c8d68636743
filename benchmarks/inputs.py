"""Benchmark inputs of other shapes, made from one Parquet corpus and kept for the next run."""

import gzip
import shutil
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

SHARD_MB = 50


@dataclass(frozen=True)
class Inputs:
    """`corpus` has shards of `SHARD_MB` of text; `data` is the folder of real text."""

    corpus: Path
    data: Path
    work: Path

    def _made(self, name: str, make: Callable[[Path], None]) -> Path:
        folder, draft = self.work / name, self.work / f"{name}.draft"
        if not folder.exists():
            shutil.rmtree(draft, ignore_errors=True)
            draft.mkdir(parents=True)
            make(draft)
            draft.rename(folder)
        return folder

    def _shards(self, megabytes: int) -> list[Path]:
        paths, total = sorted(self.corpus.resolve().glob("*.parquet")), 0.0
        for count, path in enumerate(paths, 1):
            if (total := total + text_megabytes(path)) >= 0.99 * megabytes:
                return paths[:count]
        raise SystemExit(f"{self.corpus} has less than {megabytes} MB of text.")

    def _frames(self, megabytes: int) -> Iterator[pd.DataFrame]:
        return map(pd.read_parquet, self._shards(megabytes))

    def parquet(self, megabytes: int) -> Path:
        def make(folder: Path) -> None:
            for path in self._shards(megabytes):
                (folder / path.name).symlink_to(path)

        return self._made(f"parquet-{megabytes}", make)

    def json_lines(self, megabytes: int, files: int) -> Path:
        def make(folder: Path) -> None:
            frame = pd.concat(self._frames(megabytes))
            lines = (
                frame.to_json(orient="records", lines=True, force_ascii=False)
                .encode()
                .splitlines(True)
            )
            for number in range(files):
                data = gzip.compress(b"".join(lines[number::files]), compresslevel=4)
                (folder / f"{number:05}.jsonl.gz").write_bytes(data)

        return self._made(f"jsonl-{megabytes}-{files}", make)

    def one_file(self, megabytes: int) -> Path:
        def make(folder: Path) -> None:
            pq.write_table(pq.read_table(self._shards(megabytes)), folder / "all.parquet")

        return self._made(f"one-file-{megabytes}", make)

    def _recut(self, name: str, megabytes: int, cut: Callable[[pd.Series], list[str]]) -> Path:
        def make(folder: Path) -> None:
            for number, frame in enumerate(self._frames(megabytes)):
                pq.write_table(pa.table({"text": cut(frame.text)}), folder / f"{number:03}.parquet")

        return self._made(f"{name}-{megabytes}", make)

    def tweets(self, megabytes: int) -> Path:
        """Texts of 140 characters."""
        return self._recut(
            "tweets",
            megabytes,
            lambda texts: [t[at : at + 140] for t in texts for at in range(0, len(t), 140)],
        )

    def books(self, megabytes: int) -> Path:
        """Texts of about a megabyte."""
        return self._recut(
            "books",
            megabytes,
            lambda texts: ["\n".join(p) for p in np.array_split(texts.to_numpy(), SHARD_MB)],
        )

    def crawl(self, megabytes: int) -> Path:
        """Copies of one Common Crawl WET file, in all its languages, less its cut last record."""

        def make(folder: Path) -> None:
            whole = next((self.data / "formats").glob("*.head.warc.wet")).read_bytes()
            whole = whole[: whole.rindex(b"WARC/1.0")]
            packed = gzip.compress(whole) * round(SHARD_MB * 1e6 / len(whole))
            for number in range(megabytes // SHARD_MB):
                (folder / f"{number:03}.warc.wet.gz").write_bytes(packed)

        return self._made(f"crawl-{megabytes}", make)


def text_megabytes(path: Path) -> float:
    return pc.sum(pc.binary_length(pq.read_table(path, columns=["text"])["text"])).as_py() / 1e6
