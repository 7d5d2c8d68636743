"""The documents a study works on: read, given their genres, cut to size and rid of copies."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice

from genrespark.errors import GenresparkError
from genrespark.parsing.settings import Design
from genrespark.text.batch import Tokens
from genrespark.text.conllu import Document, Sentence
from genrespark.text.perceptron import MAX_TAGS
from genrespark.text.tagger import Tagger
from genrespark.text.tokeniser import from_sentences

Say = Callable[[str], None]

_UNTAGGED_SENTENCES = 0.05
"""The share of sentences that may lack a tag in a column that counts as filled."""


def load(
    treebanks: Iterable[tuple[str, Sequence[Document]]], design: Design, say: Say
) -> list[Document]:
    """The documents to study, from each file's name and documents."""
    distinct: dict[tuple[tuple[str, ...], ...], Document] = {}
    copies = 0
    for name, documents in treebanks:
        if not documents:
            raise GenresparkError(f"{name} has no sentences. Is it a CoNLL-U treebank?")
        for document in documents:
            _check_trees(document, name)
            if design.genre_from == "treebank":
                document = replace(document, genre=treebank_name(name))
            for piece in _cut(document, design.max_document_words):
                # A copy could put one text on both sides of the split.
                text = tuple(sentence.forms for sentence in piece.sentences)
                copies += text in distinct
                if text not in distinct or not has_trees(distinct[text]):
                    distinct[text] = piece
    if copies:
        say(f"Documents left out as copies of others: {copies:,}.")
    return list(distinct.values())


def treebank_name(path: str) -> str:
    """`de_gsd` for `de_gsd-ud-train.conllu.gz`: the parts of one treebank share a name."""
    stem = re.sub(r"(\.conllu?)?(\.(gz|bz2|xz|zst))?$", "", path.rpartition("/")[2], count=1)
    return re.sub(r"([-_.]ud)?[-_.](train|dev|test)([-_.]\w{1,2})*$", "", stem)


def has_trees(document: Document) -> bool:
    return document.sentences[0].heads is not None


def _check_trees(document: Document, name: str) -> None:
    for sentence in document.sentences:
        if (sentence.heads is not None) != has_trees(document):
            raise GenresparkError(
                f"{name}, line {sentence.line_number}: only some sentences of the document "
                f'"{document.id}" have heads. Give all of them trees, or remove the others.'
            )


def _cut(document: Document, limit: int | None) -> Iterator[Document]:
    """Pieces of at most `limit` words, or of one sentence."""
    if limit is None or document.words <= limit:
        yield document
        return
    pieces: list[list[Sentence]] = []
    words = limit
    for sentence in document.sentences:
        words += len(sentence)
        if words > limit:
            pieces.append([])
            words = len(sentence)
        pieces[-1].append(sentence)
    for number, piece in enumerate(pieces, start=1):
        yield Document(f"{document.id}#{number}", document.genre, tuple(piece))


def tag_column(documents: Sequence[Document]) -> str:
    """The treebank's own tags if it has them and a tagger can hold them, else universal ones."""
    for column in "xpos", "upos":
        rows = [getattr(each, column) for document in documents for each in document.sentences]
        is_filled = sum("_" in tags for tags in rows) <= _UNTAGGED_SENTENCES * len(rows)
        if is_filled and len(set().union(*rows)) <= MAX_TAGS:
            return column
    raise GenresparkError(
        f"The study needs part-of-speech tags: fill UPOS, or XPOS with at most {MAX_TAGS} "
        "different tags, in every treebank."
    )


def tokens_of(documents: Iterable[Document]) -> Tokens:
    return from_sentences([[each.forms for each in document.sentences] for document in documents])


def with_predicted_tags(sentences: Sequence[Sentence], tagger: Tagger) -> list[Sentence]:
    """The sentences with the tagger's tags as `xpos`."""
    tagged = tagger.tag(from_sentences([[sentence.forms] for sentence in sentences]))
    tags = (tagged.tagset[tag] for tag in tagged.tags.tolist())
    return [replace(sentence, xpos=tuple(islice(tags, len(sentence)))) for sentence in sentences]


def to_conllu(documents: Iterable[Document]) -> bytes:
    """The original lines, with a document mark where a piece or a bare sentence had none."""
    parts = []
    for document in documents:
        comments = document.sentences[0].lines
        if not any(re.match(r"#\s*newdoc", line) for line in comments):
            parts.append(f"# newdoc id = {document.id}\n")
            if document.genre and not any(re.match(r"#.*genre\s*=", line) for line in comments):
                parts.append(f"# meta::genre = {document.genre}\n")
        parts.append(document.to_conllu())
    return "".join(parts).encode()
