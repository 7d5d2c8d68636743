"""`surface`: distance in text statistics and word frequencies (Rehbein and Bildhauer's Exp02)."""

import numpy as np
from numpy.typing import NDArray

from genrespark.features.surface import surface_features
from genrespark.selection.measures.distance import Nearest
from genrespark.text.batch import Tokens


class Surface(Nearest[Tokens]):
    def features(self, documents: Tokens) -> NDArray[np.float64]:
        return surface_features(documents)
