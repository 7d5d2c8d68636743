"""The weights of a Spark NLP `PerceptronModel`, in the form that both engines start from."""

import re
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from genrespark.archive import Contents
from genrespark.errors import GenresparkError

TEMPLATES = {
    "bias": 0,
    "i suffix": 1,
    "i pref1": 1,
    "i-1 tag": 1,
    "i-2 tag": 1,
    "i tag+i-2 tag": 2,
    "i word": 1,
    "i-1 tag+i word": 2,
    "i-1 word": 1,
    "i-1 suffix": 1,
    "i-2 word": 1,
    "i+1 word": 1,
    "i+1 suffix": 1,
    "i+2 word": 1,
}
"""Spark NLP's names for its features, with the number of words or tags that follow each."""
MAX_TAGS = 250

_FEATURE = re.compile(f"({'|'.join(map(re.escape, TEMPLATES))})(?: (.*))?", re.DOTALL)


def check_tagset(tags: set[str]) -> None:
    if len(tags) > MAX_TAGS:
        raise GenresparkError(
            f"There are {len(tags)} different tags, and a tagger can have {MAX_TAGS}. "
            "Train one on the universal tags, with train-tagger --tags upos."
        )


@dataclass(frozen=True)
class Perceptron:
    """Sparse weights. Feature `f` has those from `offsets[f]` to `offsets[f + 1]`."""

    tags: tuple[str, ...]
    """In sorted order."""
    strings: list[str]
    """Every word, affix and tag that the features and the tag book mention."""
    book: NDArray[np.int32]
    """(words, 2): a lower-case word that always has one tag, and that tag."""
    features: NDArray[np.int32]
    """(features, 3): position in `TEMPLATES`, then two in `strings`."""
    offsets: NDArray[np.int32]
    weight_tags: NDArray[np.uint8]
    weights: NDArray[np.float32]

    @classmethod
    def from_maps(
        cls, tags: list[str], book: dict[str, str], weights: dict[str, dict[str, float]]
    ) -> "Perceptron":
        """From the three fields of Spark NLP's `AveragedPerceptron`."""
        check_tagset(set(tags))
        tag_number = {tag: number for number, tag in enumerate(sorted(set(tags)))}
        strings: dict[str, int] = {"": 0}

        def numbered(string: str) -> int:
            return strings.setdefault(string, len(strings))

        features, offsets, entries = [], [0], []
        for feature, by_tag in sorted(weights.items()):
            if not (match := _FEATURE.fullmatch(feature)):
                raise GenresparkError(f'The tagger has a feature of unknown kind, "{feature}".')
            arguments = (match[2] or "").split(" ", max(TEMPLATES[match[1]] - 1, 0))
            first, second = [*arguments, ""][:2]
            features.append((list(TEMPLATES).index(match[1]), numbered(first), numbered(second)))
            entries += [
                (tag_number[tag], weight) for tag, weight in sorted(by_tag.items()) if weight
            ]
            offsets.append(len(entries))
        certain = [(numbered(word), tag_number[tag]) for word, tag in sorted(book.items())]
        return cls(
            tuple(tag_number),
            list(strings),
            np.array(certain, np.int32).reshape(-1, 2),
            np.array(features, np.int32).reshape(-1, 3),
            np.array(offsets, np.int32),
            np.array([tag for tag, _ in entries], np.uint8),
            np.array([weight for _, weight in entries], np.float32),
        )

    def to_maps(self) -> tuple[list[str], dict[str, str], dict[str, dict[str, float]]]:
        """The inverse of `from_maps`."""
        templates, weights = list(TEMPLATES.items()), {}
        names, values = [self.tags[tag] for tag in self.weight_tags], self.weights.tolist()
        spans = zip(self.features.tolist(), self.offsets[:-1], self.offsets[1:], strict=True)
        for (template, *arguments), start, stop in spans:
            name, count = templates[template]
            feature = " ".join([name, *(self.strings[index] for index in arguments[:count])])
            weights[feature] = dict(zip(names[start:stop], values[start:stop], strict=True))
        return list(self.tags), {self.strings[w]: self.tags[t] for w, t in self.book}, weights

    def contents(self) -> Contents:
        arrays = {name: a for name, a in vars(self).items() if isinstance(a, np.ndarray)}
        return {"tags": list(self.tags), "strings": self.strings}, arrays

    @classmethod
    def from_contents(cls, contents: Contents) -> "Perceptron":
        header, arrays = contents
        return cls(tuple(header["tags"]), header["strings"], **arrays)
