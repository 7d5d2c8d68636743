"""Decode UTF-8 into plain characters: straight quotes, composed accents, no invisible marks."""

import unicodedata

import numpy as np
from numpy.typing import NDArray

from genrespark.kernels import inline, kernel

LOWER, UPPER, DIGIT, MARK, SYMBOL, EMOJI, SPACE, INVISIBLE = range(8)
"""Kinds of character. Letters without case are `LOWER`; `MARK` is a combining accent."""

JOINER = 0x200D
_PLAIN = {
    "'": "‘’‚‛′´`ʼ‹›＇",
    '"': "“”„‟″«»＂",
    "-": "‐‑‒–−",
}
_KIND_OF_CATEGORY = {
    **dict.fromkeys(("Ll", "Lo", "Lm"), LOWER),
    **dict.fromkeys(("Lu", "Lt"), UPPER),
    **dict.fromkeys(("Mn", "Mc", "Me"), MARK),
    **dict.fromkeys(("Cc", "Cf"), INVISIBLE),
    "Nd": DIGIT,
    "So": EMOJI,
}


def _tables() -> tuple[NDArray[np.uint8], NDArray[np.uint16], NDArray[np.uint16], NDArray]:
    kinds = np.full(0x10000, LOWER, np.uint8)
    lower, plain = np.arange(0x10000, dtype=np.uint16), np.arange(0x10000, dtype=np.uint16)
    compositions = []
    # The ranges left out are ideographs and syllables: letters without case.
    for point in (*range(0x3400), *range(0xA640, 0xAC00), *range(0xFB00, 0x10000)):
        character = chr(point)
        category = unicodedata.category(character)
        kinds[point] = SPACE if character.isspace() else _KIND_OF_CATEGORY.get(category, SYMBOL)
        if category in ("Lu", "Lt"):
            lower[point] = ord(character.lower()[0])
        parts = unicodedata.decomposition(character).split()
        if len(parts) == 2 and parts[0][0] != "<" and unicodedata.is_normalized("NFC", character):
            compositions.append(int(parts[0], 16) << 32 | int(parts[1], 16) << 16 | point)
    kinds[0xFE00:0xFE10] = INVISIBLE  # variation selectors
    for straight, fancy in _PLAIN.items():
        plain[[ord(character) for character in fancy]] = ord(straight)
    return kinds, lower, plain, np.sort(compositions)


_KINDS, _LOWER_CASE, _PLAIN_FORM, _COMPOSITIONS = _tables()


@inline
def kind_of(point: int) -> int:
    if point < 0x10000:
        return _KINDS[point]
    if 0x1F000 <= point < 0x1FB00:
        return EMOJI
    return INVISIBLE if 0xE0000 <= point < 0xE1000 else LOWER


@inline
def lower_case(point: int) -> int:
    return _LOWER_CASE[point] if point < 0x10000 else point


@kernel
def _composed(letter: int, accent: int) -> int:
    """The one character that is both, or 0."""
    key = letter << 16 | accent
    low, high = 0, len(_COMPOSITIONS) - 1
    while low < high:
        middle = (low + high) // 2
        if _COMPOSITIONS[middle] >> 16 < key:
            low = middle + 1
        else:
            high = middle
    return _COMPOSITIONS[low] & 0xFFFF if _COMPOSITIONS[low] >> 16 == key else 0


@inline
def next_point(data: NDArray[np.uint8], at: int, end: int) -> tuple[int | np.int64, int]:
    """The code point at a byte position, and the position after it. Never reads past `end`."""
    point = np.int64(data[at])
    if point < 0x80:
        return point, at + 1
    size = 2 if point < 0xE0 else 3 if point < 0xF0 else 4
    if point < 0xC2 or at + size > end:
        return 0xFFFD, at + 1
    point &= 0x7F >> size
    for following in range(at + 1, at + size):
        point = point << 6 | data[following] & 0x3F
    return (0xFFFD if point > 0x10FFFF or 0xD800 <= point < 0xE000 else point), at + size


@kernel
def decode_word(
    data: NDArray[np.uint8], at: int, end: int, points: NDArray[np.uint32]
) -> tuple[int, int, bool]:
    """Write plain characters into `points`, up to `end` or the first white space.

    Returns how many were written, the byte position to go on from, and whether a word was there
    at all: one of invisible characters leaves none, but `str.split` counts it.
    """
    count, seen = 0, False
    while at < end:
        point, at = next_point(data, at, end)
        if point < 0x10000:
            point = _PLAIN_FORM[point]
        kind = kind_of(point)
        if kind == SPACE:
            break
        seen = True
        last = np.int64(points[count - 1]) if count else 0
        if kind == INVISIBLE and not (point == JOINER and kind_of(last) == EMOJI):
            continue
        if point == 0x2026 or point == 0x2014 or point == 0x2015:
            for _ in range(3 if point == 0x2026 else 2):
                points[count] = ord(".") if point == 0x2026 else ord("-")
                count += 1
        elif point == ord("'") and last == point:
            points[count - 1] = ord('"')
        elif kind == MARK and _composed(last, point):
            points[count - 1] = _composed(last, point)
        else:
            points[count] = point
            count += 1
    return count, at, seen


@inline
def encode(point: int, out: NDArray[np.uint8], at: int) -> int:
    """Write one code point as UTF-8; return the position after it."""
    if point < 0x80:
        out[at] = point
        return at + 1
    size = 2 if point < 0x800 else 3 if point < 0x10000 else 4
    out[at] = (0xF00 >> size & 0xFF) | point >> 6 * (size - 1)
    for place in range(1, size):
        out[at + place] = 0x80 | point >> 6 * (size - 1 - place) & 0x3F
    return at + size
