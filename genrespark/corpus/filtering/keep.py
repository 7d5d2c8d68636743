"""Which documents go to which subset."""

import difflib
import re
from collections.abc import Mapping, Sequence

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from genrespark.errors import GenresparkError

DEFAULT_THRESHOLD = 0.5

# What a path, a glob or a dataset reader would take for something else.
_UNSAFE = re.compile(r"^[._ ]|[. ]$|[^\w .+&()'-]")


def parse_keep(wanted: str | Mapping[str, float] | None, genres: Sequence[str]) -> dict[str, float]:
    """Thresholds by genre, in the model's order, from "news,howto:0.8" or "all:0.7,news:0.9"."""
    if wanted is None:
        return {}
    items = wanted.items() if isinstance(wanted, Mapping) else _items(wanted, genres)
    named: dict[str, float] = {}
    for name, threshold in items:
        genre = _genre(name, genres)
        if not 0 <= threshold <= 1:
            raise GenresparkError(
                f"--keep gives {genre} the threshold {threshold:g}. It must be from 0 to 1, "
                f"as in {genre}:0.8."
            )
        if named.setdefault(genre, threshold) != threshold:
            raise GenresparkError(f"--keep gives {genre} two thresholds. Leave one out.")
    if not named:
        raise GenresparkError(f"--keep names no genre. The model has: {', '.join(genres)}.")
    if "all" in named and "all" not in genres:
        return {genre: named.get(genre, named["all"]) for genre in genres}
    return {genre: named[genre] for genre in genres if genre in named}


def spell_keep(keep: Mapping[str, float]) -> str:
    return ",".join(f"{genre}:{threshold}" for genre, threshold in keep.items())


def _items(wanted: str, genres: Sequence[str]) -> list[tuple[str, float]]:
    items, words = [], wanted.split(",")
    while words:
        # A genre's own name may hold commas and colons, so the longest known name wins.
        spans = [",".join(words[:count]).strip() for count in range(len(words), 0, -1)]
        item = next((s for s in spans if s in genres or _is_known(s, genres)), spans[-1])
        del words[: item.count(",") + 1]
        name, colon, threshold = item.rpartition(":")
        if colon and item not in genres:
            try:
                items.append((name.strip(), float(threshold)))
            except ValueError:
                raise GenresparkError(
                    f'--keep has "{item}". A threshold is a number from 0 to 1, as in {name}:0.8.'
                ) from None
        elif item:
            items.append((item, DEFAULT_THRESHOLD))
    return items


def _is_known(item: str, genres: Sequence[str]) -> bool:
    name, _, threshold = item.rpartition(":")
    return name in genres and "," not in threshold


def _genre(name: str, genres: Sequence[str]) -> str:
    if name in genres or name == "all":
        return name
    alike = [genre for genre in genres if genre.lower() == name.lower()]
    if len(alike) == 1:
        return alike[0]
    close = difflib.get_close_matches(name, genres, n=1)
    raise GenresparkError(
        f'The model has no genre "{name}". It has: {", ".join(genres)}.'
        + (f" Did you mean {close[0]}?" if close else "")
    )


def posteriors_of(table: pa.Table, genres: Sequence[str]) -> NDArray[np.float64]:
    """The p_<genre> columns: shape (genres, documents), NaN where unscored."""
    columns = [table[f"p_{genre}"].to_numpy() for genre in genres]
    return np.array(columns, np.float64).reshape(len(genres), len(table))


def choose(table: pa.Table, keep: Mapping[str, float]) -> NDArray[np.intp]:
    """For each row, the index in `keep` of the likeliest genre at its threshold or above, or -1."""
    if not keep:
        return np.full(len(table), -1)
    posteriors = posteriors_of(table, list(keep))
    reached = posteriors >= np.array(list(keep.values()))[:, None]
    return np.where(reached.any(axis=0), np.where(reached, posteriors, -1).argmax(axis=0), -1)


def subset_folders(genres: Sequence[str]) -> dict[str, str]:
    """Each genre's dataset, with %XX for characters that cannot stand in a folder's name."""
    folders: dict[str, str] = {}
    for genre in genres:
        name = _UNSAFE.sub(_escape, genre) or "%"
        if f"subsets/{name}".lower() in map(str.lower, folders.values()):
            name = re.sub(".", _escape, genre)  # some disks do not tell News from news
        folders[genre] = f"subsets/{name}"
    return folders


def _escape(match: re.Match[str]) -> str:
    return "".join(f"%{byte:02X}" for byte in match[0].encode())
