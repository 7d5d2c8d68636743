"""Divide input files into pieces, the unit of work: small files, one file, or a range of one."""

import itertools
import math
from collections.abc import Iterable, Iterator, Sequence

import msgspec
import pyarrow as pa

from genrespark.corpus.formats import jsonl, parquet
from genrespark.corpus.listing import InputFile
from genrespark.corpus.records import Part

LARGEST_PIECE = 256 << 20  # bytes of text
SMALLEST_PIECE = 16 << 20
_COST_OF_A_FILE = 30_000  # opening one takes as long as scoring this many bytes


class Piece(msgspec.Struct, frozen=True):
    """Whole files, or one range of a single file."""

    parts: tuple[Part, ...]

    @property
    def weight(self) -> int:
        return sum(part.weight for part in self.parts)


def plan_pieces(
    inputs: Sequence[InputFile],
    cores: int,
    *,
    largest: int = LARGEST_PIECE,
    smallest: int = SMALLEST_PIECE,
) -> list[Piece]:
    """Pieces in the order of the files. They shrink towards the end, so cores finish together."""
    left = total = sum(map(weight_of, inputs))
    pieces: list[Piece] = []
    parts: list[Part] = []
    size = goal = 0
    for file in inputs:
        for part in _ranges(file, total, cores, largest, smallest):
            if parts and (size + part.weight / 2 > goal or not _can_join(parts[-1], part)):
                pieces.append(_piece(parts))
                parts, size = [], 0
            if not parts:
                goal = max(smallest, min(largest, left // (2 * cores)))
            parts.append(part)
            size, left = size + part.weight, left - part.weight
    return [*pieces, _piece(parts)] if parts else []


def weight_of(file: InputFile) -> int:
    """About how many bytes of text a file holds, from its size alone."""
    expansion = 1.7 if file.format == "parquet" else 2.7 if file.compression else 1
    return int(file.size * expansion) + _COST_OF_A_FILE


def _can_join(last: Part, part: Part) -> bool:
    return last.file is part.file or (last.stop is None and part.stop is None)


def _piece(parts: list[Part]) -> Piece:
    if parts[0].stop is None:
        return Piece(tuple(parts))
    weight = sum(part.weight for part in parts)
    return Piece((msgspec.structs.replace(parts[0], stop=parts[-1].stop, weight=weight),))


def _ranges(file: InputFile, total: int, cores: int, largest: int, smallest: int) -> list[Part]:
    """A file in ranges that can be read apart, if it is large enough to hold up a run."""
    weight = weight_of(file)
    holds_up = weight > max(2 * smallest, total / (2 * cores))
    try:
        if file.format == "parquet" and (holds_up or weight > 2 * largest):
            cuts = list(_row_cuts(parquet.row_groups(file), cores, smallest))
            rows = _between(file, weight, [(row, 0) for row in cuts])
            return rows or [Part(file, weight)]
        # Numbering the lines takes a pass over the file, so only a file that must be is split.
        if file.format == "jsonl" and not file.compression and holds_up:
            return _between(file, weight, [*jsonl.line_starts(file, smallest), (file.size, 0)])
    except (OSError, pa.ArrowException):
        pass  # Reading it will name the damage.
    return [Part(file, weight)]


def _row_cuts(groups: Iterable[tuple[int, int]], cores: int, smallest: int) -> Iterator[int]:
    """Row groups' bounds, and a few cuts inside large ones, whose start must then be read again."""
    yield (start := 0)
    for rows, size in groups:
        shares = min(max(1, size // (2 * smallest)), cores, 8, rows)
        yield from (start + rows * share // shares for share in range(1, shares + 1))
        start += rows


def _between(file: InputFile, weight: int, cuts: list[tuple[int, int]]) -> list[Part]:
    end = cuts[-1][0]
    return [
        Part(file, math.ceil(weight * (stop - start) / end), start, stop, position)
        for (start, position), (stop, _) in itertools.pairwise(cuts)
    ]
