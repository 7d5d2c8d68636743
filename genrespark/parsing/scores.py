"""Attachment scores as in the CoNLL 2018 shared task: every word counts, subtypes do not."""

from collections.abc import Sequence
from dataclasses import dataclass

from genrespark.text.conllu import Sentence


def arcs(sentence: Sentence) -> list[tuple[int, str]]:
    """Each word's head and relation, with `nmod:poss` as `nmod`."""
    if sentence.heads is None:
        raise ValueError(f"The sentence at line {sentence.line_number} has no tree.")
    relations = (deprel.partition(":")[0] for deprel in sentence.deprels)
    return list(zip(sentence.heads, relations, strict=True))


@dataclass(frozen=True)
class Attachment:
    """Counts per sentence, which is what a paired test needs."""

    words: list[int]
    unlabelled: list[int]
    """Words with the right head."""
    labelled: list[int]
    """Words with the right head and the right relation."""

    @property
    def uas(self) -> float:
        return 100 * sum(self.unlabelled) / sum(self.words)

    @property
    def las(self) -> float:
        return 100 * sum(self.labelled) / sum(self.words)


def attachment(gold: Sequence[Sentence], parsed: Sequence[Sentence]) -> Attachment:
    """Score parses of the same words, punctuation included."""
    counts = Attachment([], [], [])
    for truth, guess in zip(gold, parsed, strict=True):
        pairs = list(zip(arcs(truth), arcs(guess), strict=True))
        counts.words.append(len(pairs))
        counts.unlabelled.append(sum(right[0] == found[0] for right, found in pairs))
        counts.labelled.append(sum(right == found for right, found in pairs))
    return counts
