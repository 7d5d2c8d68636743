"""`grammar`: distance in Biber-style rates (Rehbein and Bildhauer's Exp04)."""

import numpy as np
from numpy.typing import NDArray

from genrespark.features.grammar import grammar_features
from genrespark.selection.measures.distance import Nearest
from genrespark.text.batch import Tagged


class Grammar(Nearest[Tagged]):
    needs_tags = True

    def features(self, documents: Tagged) -> NDArray[np.float64]:
        return grammar_features(documents)
