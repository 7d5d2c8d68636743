"""Read CoNLL-U treebanks: documents of sentences that keep their original lines."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from genrespark.errors import GenresparkError

COLUMNS = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")

_NEW_DOCUMENT = re.compile(r"#\s*newdoc(?:[ _]id\s*=(.*)|\s*)")
_GENRE = re.compile(r"#\s*(?:meta::|newdoc )?genre\s*=(.*)")
_TEXT = re.compile(r"#\s*text\s*=(.*)")
_SENTENCE_ID = re.compile(r"#\s*sent_id\s*=(.*)")
_MULTIWORD_OR_EMPTY_NODE = re.compile(r"[0-9]{1,9}[-.][0-9]{1,9}")


@dataclass(frozen=True)
class Sentence:
    """One value per syntactic word. Multiword tokens and empty nodes are only in `lines`."""

    forms: tuple[str, ...]
    lemmas: tuple[str, ...]
    upos: tuple[str, ...]
    xpos: tuple[str, ...]
    feats: tuple[str, ...]
    heads: tuple[int, ...] | None  # 0 is the root; None where the treebank has tags only
    deprels: tuple[str, ...]
    lines: tuple[str, ...]  # comments and rows as written, without line ends
    line_number: int  # of its first line

    def __len__(self) -> int:
        return len(self.forms)

    @property
    def text(self) -> str:
        """The `# text` comment, or else the surface tokens with their spacing."""
        if text := _comment(_TEXT, self.lines):
            return text
        pieces, covered = [], 0
        for row in (line.split("\t") for line in self.lines if not line.startswith("#")):
            last = row[0].rpartition("-")[2]
            if "." not in last and int(last) > covered:
                covered = int(last)
                pieces.append(row[1] if "SpaceAfter=No" in row[9].split("|") else row[1] + " ")
        return "".join(pieces).rstrip()


@dataclass(frozen=True)
class Document:
    """The sentences from one `# newdoc` to the next."""

    id: str
    genre: str | None
    sentences: tuple[Sentence, ...]

    @property
    def words(self) -> int:
        """The number of syntactic words, punctuation included."""
        return sum(map(len, self.sentences))

    @property
    def text(self) -> str:
        return " ".join(sentence.text for sentence in self.sentences)

    def to_conllu(self) -> str:
        return "".join("\n".join(sentence.lines) + "\n\n" for sentence in self.sentences)


def read_documents(source: bytes | Iterable[bytes], name: str) -> Iterator[Document]:
    """The documents of a treebank, given whole or as lines. `name` is for messages and missing ids.

    A sentence before the first `# newdoc` is a document by itself. A genre mark
    (`# meta::genre` or `# genre`) holds until the next genre mark or `# newdoc`.
    """
    sentences: list[Sentence] = []
    identifier, genre, inside_document = "", None, False
    for sentence in read_sentences(source, name):
        new_id, new_genre = (
            _comment(_NEW_DOCUMENT, sentence.lines),
            _comment(_GENRE, sentence.lines),
        )
        if new_id is not None or not inside_document or (new_genre and new_genre != genre):
            if sentences:
                yield Document(identifier, genre, tuple(sentences))
            sentences = []
            identifier = (
                new_id or _comment(_SENTENCE_ID, sentence.lines) or f"{name}:{sentence.line_number}"
            )
            genre = new_genre or (genre if new_id is None else None)
            inside_document |= new_id is not None
        sentences.append(sentence)
    if sentences:
        yield Document(identifier, genre, tuple(sentences))


def read_sentences(source: bytes | Iterable[bytes], name: str) -> Iterator[Sentence]:
    """The sentences of a treebank. Anything malformed raises an error with `name` and the line."""
    block: list[tuple[int, str]] = []
    has_rows = False
    for number, raw in enumerate(
        source.splitlines() if isinstance(source, bytes) else source, start=1
    ):
        try:
            line = raw.decode().removeprefix("\ufeff").rstrip("\r\n")
        except UnicodeDecodeError:
            raise _malformed(name, number, "it is not UTF-8. Save the treebank as UTF-8") from None
        if line.strip():
            if has_rows and line.startswith("#"):
                raise _malformed(
                    name, number, "a comment follows a word. End each sentence with a blank line"
                )
            block.append((number, line))
            has_rows = not line.startswith("#")
        elif has_rows:
            yield _sentence(block, name)
            block, has_rows = [], False
    if has_rows:
        yield _sentence(block, name)


def _sentence(block: list[tuple[int, str]], name: str) -> Sentence:
    rows: list[list[str]] = []
    numbers: list[int] = []
    for number, line in block:
        if line.startswith("#"):
            continue
        row = line.split("\t")
        if len(row) != len(COLUMNS):
            raise _malformed(
                name, number, f"CoNLL-U needs 10 columns separated by tabs, and this has {len(row)}"
            )
        if "" in row:
            raise _malformed(
                name, number, f"{COLUMNS[row.index('')]} is empty. Write _ for a missing value"
            )
        if row[0] == str(len(rows) + 1):
            rows.append(row)
            numbers.append(number)
        elif not _MULTIWORD_OR_EMPTY_NODE.fullmatch(row[0]):
            cause = f'ID is "{row[0]}" where {len(rows) + 1} was due. Is a blank line missing?'
            raise _malformed(name, number, cause)
    if not rows:
        raise _malformed(name, block[-1][0], "the sentence has no words")
    _, forms, lemmas, upos, xpos, feats, heads, deprels, _, _ = zip(*rows, strict=True)
    lines = tuple(line for _, line in block)
    return Sentence(
        forms, lemmas, upos, xpos, feats, _tree(heads, numbers, name), deprels, lines, block[0][0]
    )


def _tree(column: tuple[str, ...], numbers: list[int], name: str) -> tuple[int, ...] | None:
    """The HEAD column as numbers, checked to lead from every word to the root."""
    if set(column) == {"_"}:
        return None
    for head, number in zip(column, numbers, strict=True):
        if not (head.isdecimal() and len(head) < 10 and int(head) <= len(column)):
            raise _malformed(
                name, number, f'HEAD is "{head}", not a number from 0 to {len(column)}'
            )
    heads = tuple(map(int, column))
    reached_from = [-1] + [0] * len(heads)
    for start in range(1, len(heads) + 1):
        word = start
        while not reached_from[word]:
            reached_from[word] = start
            word = heads[word - 1]
        if reached_from[word] == start:
            raise _malformed(
                name, numbers[word - 1], "the heads form a cycle and never reach the root"
            )
    return heads


def _comment(pattern: re.Pattern[str], lines: tuple[str, ...]) -> str | None:
    """The value of the last matching comment: "" if it has none, None if no comment matches."""
    value = None
    for line in lines:
        if not line.startswith("#"):
            break
        if match := pattern.fullmatch(line):
            value = (match[1] or "").strip()
    return value


def _malformed(name: str, number: int, cause: str) -> GenresparkError:
    return GenresparkError(f"{name}, line {number}: {cause}{'' if cause.endswith('?') else '.'}")
