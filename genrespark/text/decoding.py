"""The compiled engine's inner loops: greedy perceptron tagging as sums of 16-bit rows.

A token that the tag book lacks is decided by nine rows of weights. The work is cut into short
loops without unpredictable branches, so that the processor can overlap their cache misses.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from genrespark.kernels import LANES, aligned, best_lane_of, copy_row, inline, kernel, prefetch

# What a word holds: where its weights begin in each role, then ~tag or its column in `after_tag`.
OWN, SUFFIX, INITIAL, BEFORE, TWO_BEFORE, AFTER, TWO_AFTER, ENTRY = range(8)

_STRETCH = 512  # positions laid out together, so that they stay in cache
_GROUP = 16  # tokens whose weights are fetched together
_ROWS = 9
_U = np.uint64  # Numba checks a signed index for being negative
_best_lane = best_lane_of(_ROWS)


class Tables(NamedTuple):
    weights: NDArray[np.int16]
    """Rows of a multiple of `LANES` tags. The other tables hold positions in `weights.flat`."""
    margins: NDArray[np.int32]
    """The roles of the two positions before a sentence, and of the two after."""
    history: NDArray[np.uint32]
    """By the previous tag and the one before it."""
    after_tag: NDArray[np.uint32]
    """By the previous tag and a word."""


class _Stretch(NamedTuple):
    """Some sentences, each between its margins."""

    context: NDArray[np.int32]
    found: NDArray[np.uint8]
    places: NDArray[np.uint32]
    undecided: NDArray[np.uint32]
    queue: NDArray[np.uint32]
    rows: NDArray[np.uint32]


@inline
def _lay_out(
    ids: NDArray[np.uint32],
    sentences: NDArray[np.int64],
    words: NDArray[np.int32],
    tables: Tables,
    stretch: _Stretch,
) -> np.int64:
    """Fill in words and the tag book's tags; return how many tokens are left undecided."""
    context, found, places, undecided, wanted, _ = stretch
    for at in range(len(ids)):
        places[at] = 1
    for sentence in range(len(sentences) - 1):
        start = _U(sentences[sentence] - sentences[0] + 4 * sentence)
        stop = _U(sentences[sentence + 1] - sentences[0] + 4 * sentence + 2)
        found[start], found[start + _U(1)] = len(tables.history) - 1, len(tables.history) - 2
        for margin in range(2):
            copy_row(context, start + _U(margin), tables.margins, margin)
            copy_row(context, stop + _U(margin), tables.margins, 2 + margin)
        places[sentences[sentence] - sentences[0]] = 5 if sentence else 2
    last = count = _U(0)
    for at in range(len(ids)):  # the steps from token to token add up to their places
        last += places[at]
        places[at] = last
    for at in range(len(ids)):
        place, word = places[at], ids[at]
        entry = words[word, ENTRY]
        copy_row(context, place, words, word)
        found[place], wanted[at] = ~entry, entry >= 0
    for at in range(len(ids)):
        step, undecided[count] = wanted[at], places[at]
        count += step
    undecided[count] = last + _U(3)  # waits for nothing, so it never joins the queue
    return np.int64(count)


@inline
def _fetch(place: np.uint64, turn: np.uint64, tables: Tables, stretch: _Stretch) -> None:
    context, found = stretch.context, stretch.found
    previous = found[place - _U(1)]
    starts = (
        _U(context[place - _U(2), TWO_BEFORE]),
        _U(context[place - _U(1), BEFORE]),
        _U(context[place, OWN]),
        _U(context[place, SUFFIX]),
        _U(context[place, INITIAL]),
        _U(context[place + _U(1), AFTER]),
        _U(context[place + _U(2), TWO_AFTER]),
        _U(tables.history[previous, found[place - _U(2)]]),
        _U(tables.after_tag[previous, _U(context[place, ENTRY])]),
    )
    for role in range(_ROWS):
        stretch.rows[turn * _U(_ROWS) + _U(role)] = starts[role]
        prefetch(tables.weights, starts[role])
        prefetch(tables.weights, starts[role] + _U(LANES // 2))


@inline
def _decide(count: int, tables: Tables, stretch: _Stretch) -> None:
    """Tag the undecided tokens. Each joins a queue once the two tags before it are known."""
    _, found, _, undecided, queue, rows = stretch
    first, ready, before = _U(0), _U(0), -3
    for index in range(count):
        queue[ready] = index
        ready += _U(undecided[index] > before + 2)
        before = undecided[index]
    while first < ready:
        size = min(ready - first, _U(_GROUP))
        for turn in range(size):
            _fetch(_U(undecided[queue[first + turn]]), turn, tables, stretch)
        for turn in range(size):
            best = _best_lane(tables.weights, rows, turn, 0)
            if tables.weights.shape[1] > LANES:
                best = max(best, _best_of_later_lanes(tables.weights, rows, turn))
            found[undecided[queue[first + turn]]] = best & 255
        for turn in range(size):
            done = _U(queue[first + turn])
            waits = undecided[done + _U(1)] <= undecided[done] + _U(2)
            queue[ready] = done + _U(1)
            ready += _U(waits)
        first += size


@kernel
def _best_of_later_lanes(weights: NDArray[np.int16], rows: NDArray[np.uint32], turn: int) -> int:
    best = _best_lane(weights, rows, turn, LANES)
    for lane in range(2 * LANES, weights.shape[1], LANES):
        best = max(best, _best_lane(weights, rows, turn, lane))
    return best


@kernel
def _decode(
    ids: NDArray[np.uint32],
    sentences: NDArray[np.int64],
    words: NDArray[np.int32],
    tables: Tables,
    stretch: _Stretch,
    tags: NDArray[np.uint8],
) -> None:
    first = 0
    while first < len(sentences) - 1:
        last, start = first + 1, sentences[first]
        while last < len(sentences) - 1 and sentences[last] - start + 4 * (last - first) < _STRETCH:
            last += 1
        own, out = ids[start : sentences[last]], tags[start : sentences[last]]
        _decide(_lay_out(own, sentences[first : last + 1], words, tables, stretch), tables, stretch)
        for at in range(len(out)):
            out[at] = stretch.found[stretch.places[at]]
        first = last


@kernel
def _decode_spans(
    ids: NDArray[np.uint32],
    sentences: NDArray[np.int64],
    spans: NDArray[np.int64],
    words: NDArray[np.int32],
    tables: Tables,
    stretch: _Stretch,
    tags: NDArray[np.uint8],
) -> None:
    """Neighbouring spans are decoded as one run of sentences, which suits short documents."""
    first = last = 0
    for start, stop in spans:
        if start < stop and sentences[min(last + 1, len(sentences) - 1)] <= start:
            _decode(ids, sentences[first : last + 1], words, tables, stretch, tags)
            while sentences[last + 1] <= start:
                last += 1
            first = last
        while start < stop and sentences[last] < stop:
            last += 1
    _decode(ids, sentences[first : last + 1], words, tables, stretch, tags)


def decode(
    ids: NDArray[np.int32],
    sentences: NDArray[np.int64],
    spans: NDArray[np.int64],
    words: NDArray[np.int32],
    tables: Tables,
) -> NDArray[np.uint8]:
    """Tags for the sentences that touch `spans`, and 0 elsewhere. `words` has each id's roles."""
    room = int(np.diff(sentences).max(initial=0)) + _STRETCH + 8
    stretch = _Stretch(
        aligned(np.empty((room, 8), np.int32)),
        np.empty(room, np.uint8),
        *np.empty((4, room), np.uint32),
    )
    tags = np.zeros(len(ids), np.uint8)
    _decode_spans(ids.view(np.uint32), sentences, spans, words, tables, stretch, tags)
    return tags
