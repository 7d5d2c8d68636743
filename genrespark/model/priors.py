"""Priors as users give them."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from genrespark.errors import GenresparkError


def resolve_priors(
    given: Mapping[str, float], genres: Sequence[str], current: NDArray[np.float64]
) -> NDArray[np.float64]:
    """Genres that are not named share what is left, in their current proportions."""
    for genre, share in given.items():
        if genre not in genres:
            raise GenresparkError(f'There is no genre "{genre}". There are: {", ".join(genres)}.')
        if not 0 < share < np.inf:
            raise GenresparkError(f'The prior of "{genre}" is {share}; it must be above 0.')
    priors = np.array([given.get(genre, 0.0) for genre in genres])
    rest = np.where(priors > 0, 0, current)
    if rest.any():
        if priors.sum() >= 1:
            raise GenresparkError(
                "The priors add up to 1 or more, and leave the other genres none."
            )
        priors += rest / rest.sum() * (1 - priors.sum())
    return priors / priors.sum()
