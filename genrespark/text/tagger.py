"""A part-of-speech tagger: Spark NLP perceptron weights, their file, and the compiled engine."""

from collections.abc import Callable
from functools import cache, cached_property
from importlib import resources

import numpy as np
from numpy.typing import NDArray

from genrespark import archive
from genrespark.text.batch import Tagged, Tokens
from genrespark.text.decoder import Decoder
from genrespark.text.perceptron import Perceptron

FORMAT_VERSION = 1


class Tagger:
    """Tags tokens without a JVM. `genrespark.spark.spark_nlp` runs the same weights in one."""

    def __init__(self, perceptron: Perceptron) -> None:
        self.perceptron = perceptron

    @property
    def tags(self) -> tuple[str, ...]:
        return self.perceptron.tags

    @cached_property
    def _decoder(self) -> Decoder:
        return Decoder(self.perceptron)

    def tag(self, tokens: Tokens, spans: NDArray[np.int64] | None = None) -> Tagged:
        """Tag every sentence, or those that touch `spans`: ordered rows of start and stop."""
        return tokens.with_tags(self._decoder.tag(tokens, spans), self.tags)

    def to_bytes(self) -> bytes:
        return archive.pack("tagger", FORMAT_VERSION, self.perceptron.contents())

    @classmethod
    def from_bytes(cls, data: bytes, name: str = "The tagger") -> "Tagger":
        return cls(Perceptron.from_contents(archive.unpack("tagger", FORMAT_VERSION, data, name)))

    def __reduce__(self) -> tuple[Callable[[Perceptron], "Tagger"], tuple[Perceptron]]:
        return Tagger, (self.perceptron,)


@cache
def default_tagger() -> Tagger:
    """The packaged English tagger, with Penn Treebank tags."""
    return Tagger.from_bytes(
        resources.files("genrespark").joinpath("data/english.tagger").read_bytes()
    )
