"""Read the target: a sample of each genre to learn from, and every text's fingerprint."""

from dataclasses import dataclass, field

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray

from genrespark.corpus.inputs import BadRecord, Batch, Columns, DamagedFile, Piece, open_corpus
from genrespark.corpus.reading import read_piece
from genrespark.corpus.records import Part
from genrespark.errors import GenresparkError
from genrespark.selection.fingerprints import fingerprints
from genrespark.selection.job.request import Request
from genrespark.selection.job.samples import TextSample
from genrespark.text.batch import Tokens
from genrespark.text.tokeniser import tokenise

LEAST_WORDS = 200
SAMPLE_BYTES = 12 << 20
"""Of a larger target, a sample of this size is learned from. Its genres share it."""
_LEAST_GENRE_BYTES = 1 << 20
MOST_GENRES = 50


@dataclass
class Target:
    samples: dict[str | None, Tokens] = field(default_factory=dict)
    """By genre, or under None without --per-genre."""
    fingerprints: NDArray[np.uint64] = field(default_factory=lambda: np.empty(0, np.uint64))
    """Sorted."""
    documents: int = 0
    unlabelled: int = 0
    bad_records: list[BadRecord] = field(default_factory=list)
    damaged: list[DamagedFile] = field(default_factory=list)
    skipped: dict[str, str] = field(default_factory=dict)


def read_target(request: Request, out: str) -> Target:
    if not request.target:
        return Target()
    label = request.genre_column if request.per_genre else None
    text = request.target_text_column or request.text_column
    columns = Columns(text, others=(label,) if label else (), only=True)
    try:
        corpus = open_corpus(request.target, columns, exclude=out, label_column=label)
    except GenresparkError as error:
        message = str(error).replace("--text-column", "--target-text-column")
        raise GenresparkError(f"In --target: {message}") from None
    if label:
        corpus.require(label, "--genre-column")

    target, samples = Target(skipped=corpus.skipped), dict[str | None, TextSample]()
    seen, empty = [target.fingerprints], _sample_of(SAMPLE_BYTES)
    for item in read_piece(Piece(tuple(map(Part, corpus.files))), columns):
        if isinstance(item, BadRecord):
            target.bad_records.append(item)
        elif isinstance(item, DamagedFile):
            target.damaged.append(item)
        else:
            seen.append(prints := fingerprints(item.texts, request.seed))
            groups = _rows_by_genre(item, label)
            for genre, rows in groups.items():
                samples[genre] = samples.get(genre, empty).add(item.texts.take(rows), prints[rows])
            target.documents += len(item)
            target.unlabelled += len(item) - sum(map(len, groups.values()))
            if len(samples) > MOST_GENRES:
                raise GenresparkError(
                    f'The target has over {MOST_GENRES} genres in "{label}", the most that '
                    "--per-genre takes. Check --genre-column, or select for some at a time."
                )
    target.fingerprints = np.unique(np.concatenate(seen))
    share = _sample_of(max(SAMPLE_BYTES // max(len(samples), 1), _LEAST_GENRE_BYTES))
    for genre in sorted(samples, key=str) or [None]:
        sample = share.merged(samples.get(genre, empty))
        target.samples[genre] = _enough(tokenise(sample.texts), genre, label)
    return target


def _sample_of(size: int) -> TextSample:
    return TextSample(size, longest=size // 2)


def _rows_by_genre(batch: Batch, label: str | None) -> dict[str | None, NDArray[np.intp]]:
    if label is None:
        return {None: np.arange(len(batch))}
    genres = pc.utf8_trim_whitespace(batch.strings(label)).dictionary_encode()
    codes = genres.indices.fill_null(-1).to_numpy()
    names = genres.dictionary.to_pylist()[: MOST_GENRES + 2]
    return {name: np.flatnonzero(codes == code) for code, name in enumerate(names) if name}


def _enough(sample: Tokens, genre: str | None, label: str | None) -> Tokens:
    if (words := sample.words.sum()) < LEAST_WORDS:
        what = "The target" if genre is None else f'The genre "{genre}" of the target'
        unlabelled = f' with a genre in "{label}"' if label and genre is None else ""
        raise GenresparkError(
            f"{what} is too small to learn from: it has {words} words of distinct text"
            f"{unlabelled}. Give at least {LEAST_WORDS}; 5,000 or more work well."
        )
    return sample
