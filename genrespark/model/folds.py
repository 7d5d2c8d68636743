"""Seeded splits that keep groups whole and genres in proportion."""

import numpy as np
from numpy.typing import NDArray


def assign_folds(
    genre: NDArray[np.int64], groups: NDArray[np.int64], count: int, rng: np.random.Generator
) -> NDArray[np.int64]:
    """Each document's fold. Groups, in random order, go where their genres are scarcest."""
    _, group = np.unique(groups, return_inverse=True)
    contents = np.zeros((group.max() + 1, genre.max() + 1))
    np.add.at(contents, (group, genre), 1)
    contents /= np.maximum(contents.sum(axis=0), 1)
    filled, fold = np.zeros((count, contents.shape[1])), np.empty(len(contents), np.int64)
    for index in rng.permutation(len(contents)):
        fold[index] = np.argmin(filled @ contents[index])
        filled[fold[index]] += contents[index]
    return rng.permutation(count)[fold[group]]


def cross_validation_folds(
    genre: NDArray[np.int64], groups: NDArray[np.int64], count: int, rng: np.random.Generator
) -> NDArray[np.int64]:
    """`assign_folds`, except that a genre which lies almost wholly in one fold is spread over all.

    That happens when it comes from one site, and would leave that fold nothing to learn it from.
    """
    folds = assign_folds(genre, groups, count, rng)
    for one in np.unique(genre):
        members = np.flatnonzero(genre == one)
        if np.bincount(folds[members]).max() > 0.8 * len(members):
            folds[members] = rng.permutation(len(members)) % count
    return np.unique(folds, return_inverse=True)[1]
