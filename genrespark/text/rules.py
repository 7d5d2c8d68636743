"""Where a token ends, after the conventions of the English Universal Dependencies treebanks.

Every rule looks at one run of plain characters without white space, `points[:end]`, so the
tokens of such a run never depend on its neighbours or on the layout of lines.
"""

import numpy as np
from numpy.typing import NDArray

from genrespark.kernels import inline, kernel
from genrespark.text.characters import DIGIT, EMOJI, JOINER, MARK, UPPER, kind_of, lower_case

Points = NDArray[np.uint32]

ABBREVIATION, PREFIX, CLITIC, UNIT, SCHEME, FUSED_2, FUSED_3 = (1 << bit for bit in range(7))
_LISTS = {
    ABBREVIATION: """mr mrs ms dr prof sr jr st mt gen gov sen rep rev lt col sgt capt hon pres inc
        corp ltd co bros dept univ ave blvd rd vs v etc cf al approx vol pp ext jan feb apr aug sep
        sept oct nov dec calif fla bzw usw ca nr vgl""",
    PREFIX: """e a anti bi co counter de ex inter intra mid mis multi neo non over post pre pro
        pseudo re semi sub super tri ultra un vice cyber macro micro mini mm uh""",
    CLITIC: "s m d re ve ll em",
    UNIT: """am pm k m b mm cm km kg g mg lb lbs oz ml l ft in mi mph gb mb kb tb hz mhz ghz mw kw
        v w min mins hr hrs h yr yrs day days year years month months week weeks bn million p""",
    SCHEME: "http https ftp mailto",
    # Written as one word, tagged as two: the second has this many letters.
    FUSED_2: """gonna wanna gotta outta dont doesnt didnt cant wont isnt wasnt arent werent havent
        hasnt wouldnt couldnt shouldnt aint ive youre theyre""",
    FUSED_3: "cannot",
}
_SLOTS = 1021


def _word_table() -> NDArray[np.int64]:
    table = np.zeros((_SLOTS + 8, 2), np.int64)
    for flag, words in _LISTS.items():
        for word in words.split():
            key = int.from_bytes(word.encode())
            slot = key % _SLOTS
            while table[slot, 0] not in (0, key):
                slot += 1
            table[slot] = key, table[slot, 1] | flag
    return table


_WORDS = _word_table()


@kernel
def _listed(points: Points, start: int, stop: int) -> int:
    """The flags of the lists that hold `points[start:stop]`, whatever its case."""
    if stop - start > 8:
        return 0
    key = 0
    for at in range(start, stop):
        if points[at] > 127:
            return 0
        key = key << 8 | lower_case(points[at])
    slot = key % _SLOTS
    while _WORDS[slot, 0] != key and _WORDS[slot, 0] != 0:
        slot += 1
    return _WORDS[slot, 1]


@inline
def _at(points: Points, at: int, end: int) -> int | np.int64:
    return np.int64(points[at]) if at < end else ord(" ")


@inline
def _is_letter(point: int) -> bool:
    return kind_of(point) <= UPPER


@inline
def _is_digit(point: int) -> bool:
    return kind_of(point) == DIGIT


@inline
def _is_wordy(point: int) -> bool:
    return kind_of(point) <= MARK


@inline
def _is_final(point: int) -> bool:
    return point == ord(".") or point == ord("!") or point == ord("?")


@inline
def _is_closing(point: int) -> bool:
    return point == ord('"') or point == ord("'") or point == ord(")") or point == ord("]")


@kernel
def _run_end(points: Points, at: int, end: int) -> int:
    while at < end and _is_wordy(points[at]):
        at += 1
    return at


@kernel
def _digits_end(points: Points, at: int, end: int) -> int:
    while at < end and _is_digit(points[at]):
        at += 1
    return at


@kernel
def _url_end(points: Points, start: int, end: int) -> int:
    stop = start
    while stop < end and points[stop] not in (ord('"'), ord("<"), ord(">"), ord("]")):
        stop += 1
    while not (_is_wordy(points[stop - 1]) or points[stop - 1] == ord("/")):
        stop -= 1
    return stop


@kernel
def _joins(points: Points, start: int, part: int, at: int, stop: int, address: bool) -> bool:
    """Whether the mark at `at` holds the parts `[part, at)` and `(at, stop)` in one token."""
    mark, before, after = points[at], points[at - 1], points[at + 1]
    digits = _is_digit(before) and _is_digit(after)
    if mark == ord("_") or mark == ord("@"):
        return True
    if mark == ord("."):
        missing_space = kind_of(after) == UPPER and kind_of(before) != UPPER and at - part > 1
        return address or not missing_space
    if mark == ord("-"):
        if digits:  # telephone numbers and dates, but not ranges
            return part > start or (at - part, stop - at - 1) in ((3, 4), (3, 3), (1, 3), (1, 4))
        return address or (part == start and _listed(points, part, at) & PREFIX != 0)
    if mark == ord("'"):
        if _is_digit(before):
            return stop - at == 2 and after == ord("s")
        return _is_letter(after) and not _listed(points, at + 1, stop) & CLITIC
    if mark == ord("&"):
        return kind_of(before) == UPPER and kind_of(after) == UPPER
    if mark == ord(","):
        return digits and stop - at > 2
    if mark == ord("/"):
        return digits or (at - start == 1 and stop - at == 2)
    return digits and mark == ord(":")


@kernel
def _word_end(points: Points, start: int, end: int, address: bool) -> int:
    part, at = start, _run_end(points, start, end)
    following = _at(points, at, end)
    if following == ord(":") and _listed(points, start, at) & SCHEME:
        return _url_end(points, start, end)
    if following == ord(".") and at - start == 3 and points[start] == points[at - 1] == ord("w"):
        return _url_end(points, start, end)
    while _is_wordy(_at(points, at + 1, end)):
        stop = _run_end(points, at + 1, end)
        negation = (
            points[at] == ord("'")
            and stop - at == 2
            and lower_case(points[at - 1]) == ord("n")
            and lower_case(points[at + 1]) == ord("t")
        )
        if negation:
            return at - 1 if at - 1 > start else stop
        if not _joins(points, start, part, at, stop, address):
            break
        part, at = at + 1, stop

    if _is_digit(points[start]):
        number = _digits_end(points, part, at)
        if part < number < at and _listed(points, number, at) & UNIT:
            return number
    flags = _listed(points, start, at)
    if flags & (FUSED_2 | FUSED_3):
        return at - (2 if flags & FUSED_2 else 3)
    if _at(points, at, end) == ord(".") and _at(points, at + 1, end) != ord("."):
        initial = at - start == 1 and kind_of(points[start]) == UPPER and points[start] != ord("I")
        dotted = part > start and points[part - 1] == ord(".") and at - part == 1
        if flags & ABBREVIATION or initial or (dotted and _is_letter(points[part])):
            return at + 1
    return at


@kernel
def _emoji_end(points: Points, start: int, end: int) -> int:
    at = start + 1
    if 0x1F1E6 <= points[start] <= 0x1F1FF and 0x1F1E6 <= _at(points, at, end) <= 0x1F1FF:
        return at + 1  # a flag
    while at < end and (
        points[at] == JOINER
        or 0x1F3FB <= points[at] <= 0x1F3FF  # skin tones
        or (points[at - 1] == JOINER and kind_of(points[at]) == EMOJI)
    ):
        at += 1
    return at


@kernel
def _marks_end(points: Points, start: int, end: int, address: bool) -> int:
    first, at = points[start], start + 1
    following = _at(points, at, end)
    if first == ord("'") and _is_wordy(following):
        stop = _run_end(points, at, min(end, at + 4))
        decade = _digits_end(points, at, stop) == at + 2
        return stop if decade or _listed(points, at, stop) & CLITIC else at
    if (first == ord("@") or first == ord("#")) and _is_letter(following):
        return _word_end(points, at, end, address)
    if first == ord(".") and start == 0 and _is_digit(following):
        return _digits_end(points, at, end)
    if first == ord(":") or first == ord(";") or first == ord("="):
        mouth = at + 1 if following == ord("-") else at
        smiles = _at(points, mouth, end) in (ord(")"), ord("("), ord("D"), ord("P"), ord("/"))
        if smiles and not _is_wordy(_at(points, mouth + 1, end)):
            return mouth + 1
    if _is_closing(first) or first == ord("(") or first == ord("["):
        return at
    while at < end and (points[at] == first or (_is_final(first) and _is_final(points[at]))):
        at += 1
    return at


@kernel
def is_address(points: Points, end: int) -> bool:
    """Whether the run holds an e-mail address, whose dots and hyphens do not split."""
    for at in range(1, end - 1):  # noqa: SIM110 (Numba has no generators in `any`)
        if points[at] == ord("@") and _is_wordy(points[at - 1]):
            return True
    return False


@kernel
def token_end(points: Points, start: int, end: int, address: bool) -> int:
    """The end of the token that begins at `start`."""
    if _is_wordy(points[start]):
        return _word_end(points, start, end, address)
    if kind_of(points[start]) == EMOJI:
        return _emoji_end(points, start, end)
    return _marks_end(points, start, end, address)


@kernel
def sentence_state(
    points: Points, start: int, stop: int, end: int, finished: bool
) -> tuple[bool, bool]:
    """After the token `[start, stop)`: is the sentence finished, and does it end just here?

    A finished sentence still takes the closing quotes and brackets that are attached to it.
    """
    ellipsis = stop - start > 1 and points[stop - 1] == ord(".")
    final = _is_final(points[start]) and _is_final(points[stop - 1]) and not ellipsis
    finished = final or (finished and _is_closing(points[start]))
    following = _at(points, stop, end)
    return finished, finished and not (_is_closing(following) or following == ord(","))
