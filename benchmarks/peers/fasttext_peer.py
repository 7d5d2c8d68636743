"""datatrove with fastText, as curators run them. Needs the packages in requirements.txt.

fasttext_peer.py train LABELLED MODEL NGRAMS
fasttext_peer.py filter INPUT OUT MODEL GENRES THRESHOLD
fasttext_peer.py predict PARQUET MODEL
"""

import os
import sys
import tempfile
import time
from pathlib import Path


def train(labelled: str, model: str, ngrams: str) -> None:
    import fasttext
    import pandas as pd

    pages = pd.read_parquet(labelled).sample(frac=1, random_state=0)
    with tempfile.NamedTemporaryFile("w", encoding="utf-8") as lines:
        lines.writelines(
            f"__label__{p.genre} {' '.join(p.text.split())}\n" for p in pages.itertuples()
        )
        lines.flush()
        options = {"dim": 100, "wordNgrams": int(ngrams), "epoch": 25, "lr": 1.0, "verbose": 0}
        fasttext.train_supervised(lines.name, **options).save_model(model)


def filter_corpus(folder: str, out: str, model: str, genres: str, threshold: str) -> None:
    from datatrove.executor import LocalPipelineExecutor
    from datatrove.pipeline.filters import FastTextClassifierFilter
    from datatrove.pipeline.readers import JsonlReader, ParquetReader
    from datatrove.pipeline.writers import ParquetWriter

    reader = ParquetReader if any(Path(folder).glob("*.parquet")) else JsonlReader
    keep = [(genre, float(threshold)) for genre in genres.split(",")]
    # Scores are left out of the metadata, which is datatrove's faster setting.
    classifier = FastTextClassifierFilter(
        model, keep, save_labels_in_metadata=False, newline_replacement=" "
    )
    steps, cores = [reader(folder), classifier, ParquetWriter(f"{out}/kept")], os.cpu_count()
    LocalPipelineExecutor(steps, tasks=cores, workers=cores, logging_dir=f"{out}/logs").run()


def predict(parquet: str, model: str) -> None:
    """Print the seconds that `predict` alone takes."""
    import fasttext
    import pandas as pd

    classifier = fasttext.load_model(model)
    texts = [text.replace("\n", " ") for text in pd.read_parquet(parquet).text]
    start = time.perf_counter()
    classifier.predict(texts)
    print(time.perf_counter() - start)


if __name__ == "__main__":
    {"train": train, "filter": filter_corpus, "predict": predict}[sys.argv[1]](*sys.argv[2:])  # type: ignore[operator]
