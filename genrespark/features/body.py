"""Find a page's own text between its menu and its footer, by words alone and not by layout.

From each end, running text earns points and page furniture loses them. The body begins where the
running total is lowest, less a few tokens that may be its title.
"""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from genrespark.kernels import kernel
from genrespark.text.batch import Tokens
from genrespark.text.hashing import HashIndex, hash_words
from genrespark.text.word_types import LOWER, NUMBER, WordTypes

_PROSE, _SIGN, _FURNITURE, _NOTICE = 3, -1, -8, -24
_SURELY_PROSE = 90
_TITLE_TOKENS = 16

# Stored models were trained with these lists: changing them needs a new model format version.
_NOTICES = """© cookie cookies copyright privacy reserved newsletter subscribe unsubscribe login
    logout sitemap navigation javascript rss advertisement trademarks impressum datenschutz"""
_MARKS = "| · • > / ® ™ ☰ × → ← ↑"
_CAPITALISED = """home about contact us menu search skip sign log register account cart checkout
    shop store blog news sport sports business politics opinion entertainment lifestyle world
    culture travel technology tech health video videos events products services pricing features
    resources support help faq faqs careers jobs press advertise terms conditions policy service use
    accessibility rights accept settings share follow facebook twitter instagram linkedin youtube
    pinterest tiktok email print categories category archives archive tags related previous next
    comments powered wordpress inc. ltd ltd. llc top toggle close donate forum forums more"""
_ANY_CASE = "rights policy content site website consent browsing updates inbox"


@cache
def _lists() -> tuple[HashIndex, NDArray[np.int8], NDArray[np.int8]]:
    """The listed words, and their points in lower case and otherwise."""
    points = dict.fromkeys(_CAPITALISED.split(), (_PROSE, _FURNITURE))
    points |= dict.fromkeys([*_MARKS.split(), *_ANY_CASE.split()], (_FURNITURE, _FURNITURE))
    points |= dict.fromkeys(".,", (_PROSE, _PROSE))
    points |= dict.fromkeys(_NOTICES.split(), (_NOTICE, _NOTICE))
    lower, other = np.array([*points.values(), (_PROSE, _SIGN)], np.int8).T
    return HashIndex(hash_words(list(points))), lower, other


def _points(types: WordTypes, first: int) -> NDArray[np.int8]:
    index, lower, other = _lists()
    table = types.table[first:]
    listed = index.find(table["lower"])
    points = np.where(table["shape"] == LOWER, lower[listed], other[listed])
    points[(table["shape"] >= NUMBER) & (listed < 0)] = 0
    return points


@kernel
def _margin(ids: NDArray[np.uint32], points: NDArray[np.int8]) -> int:
    """How many leading tokens are furniture; 0 if no running text follows them."""
    total = lowest = cut = marked = 0
    for at in range(len(ids)):
        total += points[ids[at]]
        if points[ids[at]] <= _FURNITURE:
            marked = at + 1
        if total < lowest:
            lowest, cut = total, max(marked, at + 1 - _TITLE_TOKENS)
        elif total > lowest + _SURELY_PROSE:
            return cut
    return 0


@kernel
def _trim(ids: NDArray[np.uint32], points: NDArray[np.int8], spans: NDArray[np.int64]) -> None:
    for span in spans:
        span[0] += _margin(ids[span[0] : span[1]], points)
        span[1] -= _margin(ids[span[0] : span[1]][::-1], points)


def whole_spans(batch: Tokens) -> NDArray[np.int64]:
    """Each document's first token and the one after its last: shape (documents, 2)."""
    return np.column_stack([batch.offsets[:-1], batch.offsets[1:]])


def body_spans(batch: Tokens) -> NDArray[np.int64]:
    """`whole_spans` without menus and footers. A page that has nothing else is left whole."""
    spans = whole_spans(batch)
    _trim(batch.ids.view(np.uint32), batch.types.column(_points), spans)
    return spans
