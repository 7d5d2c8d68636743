"""Rows of a study's scores, small enough to summarise by hand."""


def row(method, genre, gain=None, p=1.0, test="test", budget=500):
    found = {"method": method, "budget": budget, "genre": genre, "test": test}
    found |= {"las": 70 + (gain or 0), "uas": 80.0, "in_genre_share": 0.5}
    found |= {"las_deviation": 1.0, "uas_deviation": None}
    return found if gain is None else found | {"gain": gain, "p": p / 10, "p_holm": p}


ROWS = [
    *(row("random", genre) for genre in "abc"),
    row("match", "a", 4.0, p=0.01),
    row("match", "b", 3.0, p=0.2),
    row("match", "c", -1.0, p=0.04),
    row("in-genre", "b", 2.0),
    row("random", "a", test="distant"),
    row("match", "a", 0.5, test="distant"),
]
