"""Compare selections by the perplexity of a test text under a model of each."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from genrespark.corpus import files
from genrespark.corpus.inputs import BadRecord, Batch, Columns, DamagedFile, Piece, open_corpus
from genrespark.corpus.listing import STATE_FOLDER
from genrespark.corpus.reading import read_piece
from genrespark.corpus.records import Part
from genrespark.errors import GenresparkError
from genrespark.features.sequences import Sequences, Vocabulary, joined
from genrespark.selection.kneser_ney import KneserNey
from genrespark.text.batch import Tokens
from genrespark.text.tokeniser import tokenise

MAX_TOKENS = 50_000_000
"""Of one text. Counting its n-grams takes about 100 bytes of memory a token."""


@dataclass
class Reader:
    """Reads whole texts on this machine, and keeps note of what it could not read."""

    text_column: str = "text"
    troubles: list[BadRecord | DamagedFile] = field(default_factory=list)

    def batches(self, path: files.Path) -> Iterator[Tokens]:
        """A file, folder or glob. The output folder of `select` stands for its selection."""
        path, columns = files.normalise(path), Columns(self.text_column, only=True)
        if files.exists(f"{path}/{STATE_FOLDER}") and files.exists(f"{path}/selected"):
            path += "/selected"
        whole, count = Piece(tuple(map(Part, open_corpus([path], columns).files))), 0
        for item in read_piece(whole, columns):
            if not isinstance(item, Batch):
                self.troubles.append(item)
                continue
            yield (tokens := tokenise(item.texts))
            if (count := count + len(tokens.ids)) > MAX_TOKENS:
                raise GenresparkError(
                    f"{path} has over {MAX_TOKENS:,} tokens, the most that `perplexity` takes. "
                    "Draw a sample of it with `genrespark select --method random --words 30M`."
                )
        if count == 0:
            raise GenresparkError(f"{path} has no text. Check the path and --text-column.")

    def vocabulary(self, path: files.Path, min_count: int) -> Vocabulary:
        hashes = [batch.types.table["lower"][batch.ids] for batch in self.batches(path)]
        return Vocabulary.of_hashes(np.concatenate(hashes), min_count)

    def encode(self, path: files.Path, vocabulary: Vocabulary) -> tuple[Sequences, int]:
        """A text's numbers, and how many words it has."""
        pairs = [(vocabulary.encode(batch), int(batch.words.sum())) for batch in self.batches(path)]
        return joined(text for text, _ in pairs), sum(words for _, words in pairs)


@dataclass(frozen=True)
class Result:
    train: str
    words: int
    perplexity: float


@dataclass(frozen=True)
class Comparison:
    order: int
    vocabulary: int
    scored_tokens: int
    unscored_tokens: int
    """Of the test text: those outside the vocabulary."""
    results: list[Result]


def compare(
    trains: Sequence[str],
    test: files.Path,
    reader: Reader,
    *,
    vocabulary_from: files.Path | None = None,
    min_count: int = 1,
    order: int = 3,
) -> Comparison:
    """The vocabulary, by default the test text's, owes nothing to the selections."""
    vocabulary = reader.vocabulary(vocabulary_from or test, min_count)
    held_out, _ = reader.encode(test, vocabulary)
    known = held_out.symbols > 0
    if not known.any():
        raise GenresparkError(
            f"No word of {test} is in the vocabulary. Check --vocabulary, or lower --min-count."
        )
    results = []
    for path in trains:
        text, words = reader.encode(path, vocabulary)
        logs = KneserNey(text, size=len(vocabulary), order=order).log_probabilities(held_out)
        results.append(Result(path, words, float(np.exp(-logs[known].mean()))))
    return Comparison(order, len(vocabulary) - 1, int(known.sum()), int((~known).sum()), results)
