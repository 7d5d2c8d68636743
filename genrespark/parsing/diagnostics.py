"""What might make a test set hard to parse: the six properties of the paper's table 4."""

import math
from collections import Counter
from collections.abc import Collection, Sequence
from statistics import fmean

from genrespark.parsing.scores import arcs
from genrespark.text.conllu import Sentence

PENN_FINITE = {"MD", "VBD", "VBP", "VBZ"}
STTS_FINITE = {"VAFIN", "VMFIN", "VVFIN", "VAIMP", "VVIMP"}


def diagnose(
    sentences: Sequence[Sentence], vocabularies: Sequence[Collection[str]]
) -> dict[str, float]:
    """The properties of gold trees. Unknown words are a mean over training `vocabularies`."""
    forms = [form for sentence in sentences for form in sentence.forms]
    unknown = fmean(sum(form not in known for form in forms) for known in vocabularies)
    dependencies = [
        (relation, head - word)
        for sentence in sentences
        for word, (head, relation) in enumerate(arcs(sentence), start=1)
        if head
    ]
    return {
        "sentence_length": len(forms) / len(sentences),
        "finite_verbs": fmean(map(finite_verbs, sentences)),
        "unknown_words": 100 * unknown / len(forms),
        "dependency_length": fmean([abs(span) for _, span in dependencies] or [0]),
        "arc_direction_entropy": _direction_entropy(dependencies),
        "non_projective": 100 * fmean(not is_projective(sentence) for sentence in sentences),
    }


def finite_verbs(sentence: Sentence) -> int:
    """By `VerbForm` where a word has that feature, and by its Penn or STTS tag where not."""
    return sum(
        "VerbForm=Fin" in feats if "VerbForm=" in feats else tag in PENN_FINITE | STTS_FINITE
        for feats, tag in zip(sentence.feats, sentence.xpos, strict=True)
    )


def is_projective(sentence: Sentence) -> bool:
    """Whether no two arcs cross. The root's arc comes from before the first word."""
    spans = [sorted((word, head)) for word, (head, _) in enumerate(arcs(sentence), start=1)]
    open_ends: list[int] = []
    for start, end in sorted(spans, key=lambda span: (span[0], -span[1])):
        while open_ends and open_ends[-1] <= start:
            open_ends.pop()
        if open_ends and end > open_ends[-1]:
            return False
        open_ends.append(end)
    return True


def _direction_entropy(dependencies: list[tuple[str, int]]) -> float:
    """Bits needed to say on which side the head lies, given the relation."""
    relations = Counter(relation for relation, _ in dependencies)
    sides = Counter((relation, span > 0) for relation, span in dependencies)
    return math.fsum(
        count / len(dependencies) * math.log2(relations[relation] / count)
        for (relation, _), count in sides.items()
    )
