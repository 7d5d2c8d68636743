"""One training, from files to files, so that it can run anywhere and be repeated."""

import gzip
import time
from dataclasses import dataclass

import msgspec

from genrespark.corpus import files
from genrespark.corpus.folder import FORMAT_VERSION, store
from genrespark.parsing.parser import Parser
from genrespark.parsing.scores import Attachment, attachment
from genrespark.parsing.settings import ParserSettings
from genrespark.parsing.treebank import with_predicted_tags
from genrespark.text.conllu import Document, Sentence, read_sentences
from genrespark.text.tagger import Tagger


class Outcome(msgspec.Struct):
    scores: dict[str, Attachment]
    """By the name of the test set's file."""
    cpu_seconds: float
    format_version: int = FORMAT_VERSION


@dataclass(frozen=True)
class Training:
    """Files are named from the study's `folder`."""

    folder: str
    staging: str
    tagger: str
    train: str
    tests: tuple[str, ...]
    parser: ParserSettings
    parses: str
    """The folder for each test set as parsed."""
    outcome: str
    """Written last, so that it marks the training as done."""

    def run(self) -> None:
        start = time.process_time()
        tagger = Tagger.from_bytes(files.read_bytes(f"{self.folder}/{self.tagger}"))
        parser = Parser(with_predicted_tags(self._read(self.train), tagger), self.parser)
        scores = {}
        for test in self.tests:
            gold = self._read(test)
            parsed = tuple(map(parser.parse, with_predicted_tags(gold, tagger)))
            scores[test] = attachment(gold, parsed)
            data = gzip.compress(Document(test, None, parsed).to_conllu().encode(), 3, mtime=0)
            files.write_bytes(f"{self.folder}/{self.parses}/{test}.gz", data, staging=self.staging)
        outcome = Outcome(scores, time.process_time() - start)
        store(f"{self.folder}/{self.outcome}", outcome, self.staging)

    def _read(self, name: str) -> list[Sentence]:
        path = f"{self.folder}/{name}"
        return list(read_sentences(files.read_bytes(path), path))
