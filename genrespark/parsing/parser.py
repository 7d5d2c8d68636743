"""Train and run UDPipe's transition-based parser (Parsito) on words and predicted tags."""

import os
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from types import ModuleType
from typing import Any

from genrespark.errors import GenresparkError
from genrespark.parsing.scores import arcs
from genrespark.parsing.settings import ParserSettings
from genrespark.text.conllu import Sentence


def udpipe() -> ModuleType:
    """The optional library, or an error that says how to get it."""
    try:
        import ufal.udpipe
    except ImportError:
        raise GenresparkError(
            'parse-study needs the parser ufal.udpipe. Run: pip install "genrespark[parse]"'
        ) from None
    return ufal.udpipe


class Parser:
    """Sees only `forms` and `xpos`. The same sentences in the same order give the same parser."""

    def __init__(self, sentences: Sequence[Sentence], settings: ParserSettings) -> None:
        library = udpipe()
        training, error = library.Sentences(), library.ProcessingError()
        for sentence in sentences:
            tree = _without_tree(sentence)
            for word, (head, relation) in enumerate(arcs(sentence), start=1):
                tree.setHead(word, head, relation)
            training.append(tree)
        single_root = f"single_root={int(all(map(_has_one_root, sentences)))}"
        options = f"{settings.options};{single_root}"
        with _without_progress_lines():
            model = library.Trainer.train(
                "morphodita_parsito", training, library.Sentences(), "none", "none", options, error
            )
        _check(error)
        # UDPipe loads models from files only.
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "parser.udpipe")
            path.write_bytes(model)
            self._model = library.Model.load(str(path))

    def parse(self, sentence: Sentence) -> Sentence:
        """The sentence with predicted heads and relations, in its fields and its lines."""
        tree, error = _without_tree(sentence), udpipe().ProcessingError()
        self._model.parse(tree, "", error)
        _check(error)
        words = list(tree.words)[1:]
        heads, deprels = tuple(word.head for word in words), tuple(word.deprel for word in words)
        lines = []
        for line in sentence.lines:
            row = line.split("\t")
            if row[0].isdecimal():
                word = int(row[0]) - 1
                row[4], row[6:9] = sentence.xpos[word], (str(heads[word]), deprels[word], "_")
            lines.append("\t".join(row))
        return replace(sentence, heads=heads, deprels=deprels, lines=tuple(lines))


def _without_tree(sentence: Sentence) -> Any:
    tree = udpipe().Sentence()
    for form, tag in zip(sentence.forms, sentence.xpos, strict=True):
        tree.addWord(form).xpostag = tag
    return tree


def _has_one_root(sentence: Sentence) -> bool:
    """Whether it follows UD's rule, which the parser can enforce but other schemes break."""
    return [arc for arc in arcs(sentence) if arc[0] == 0 or arc[1] == "root"] == [(0, "root")]


def _check(error: Any) -> None:
    if error.occurred():
        raise GenresparkError(f"The parser cannot use these trees. UDPipe says: {error.message}")


@contextmanager
def _without_progress_lines() -> Iterator[None]:
    """UDPipe writes a dozen lines a training to the process's stderr, and has no switch for it."""
    saved = os.dup(2)
    try:
        with open(os.devnull, "wb") as sink:
            os.dup2(sink.fileno(), 2)
        yield
    finally:
        os.dup2(saved, 2)
        os.close(saved)
