"""Why a text got its genre rather than the runner-up.

The comparison is with a text that has no cues, and statistics midway between the two genres'. The
log odds of two Gaussians are quadratic, so their change is exactly the slope halfway times the
distance. Everything before the QDA is linear, which splits that change among symbols and cues.
"""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from genrespark.features.cues import name_cues, stands_for_itself
from genrespark.features.passages import Passages
from genrespark.model.cue_weights import tf_idf
from genrespark.model.genre_model import GenreModel, tokenise_within_limit
from genrespark.model.scores import SCORED
from genrespark.text.batch import Tagged
from genrespark.text.tag_names import tag_name
from genrespark.text.tokeniser import as_strings


@dataclass(frozen=True)
class Evidence:
    what: str
    log_odds: float
    """Above 0 it favours the genre, and below 0 the runner-up."""


@dataclass(frozen=True)
class Explanation:
    genre: str
    runner_up: str
    tags: list[Evidence]
    """Strongest for the genre first."""
    cues: list[Evidence]


def explain(model: GenreModel, text: str) -> Explanation | None:
    """None for a text that the model does not judge."""
    tokens, sizes = tokenise_within_limit(as_strings(pa.array([text])))
    batch, classifier = model.tagger.tag(tokens), model.classifier
    scores = model.score_tokens(batch, sizes)
    if scores.reasons[0] != SCORED:
        return None
    first, second = np.argsort(-scores.posteriors[0], kind="stable")[:2]
    spans = model.extractor.spans(batch)
    features = model.extractor.extract(batch, spans)
    between = classifier.gaussians.means[[first, second]].mean(axis=0)
    if (weights := classifier.cue_weights) is not None:
        between[-len(weights.intercepts) :] = weights.intercepts
    slopes = classifier.gaussians.gradients((classifier.points(features)[0] + between) / 2)
    slope = (slopes[first] - slopes[second]) / classifier.calibration.temperatures(features.tokens)

    projection, names = classifier.projection, model.extractor.symbols.names
    size = len(projection.components)
    usual = projection.mean + between[:size] @ projection.components * projection.scale
    excess = (features.statistics[0] - usual).reshape(2, -1)
    by_symbol = (excess * (projection.matrix @ slope[:size]).reshape(2, -1)).sum(axis=0)
    tags = [
        Evidence(f"{'more' if more > 0 else 'fewer'} of: {tag_name(name)}", float(log_odds))
        for name, more, log_odds in zip(names, excess[0], by_symbol, strict=True)
    ]

    cues = []
    if weights is not None and features.cues is not None:
        slots = features.cues.entries >> 8
        pull = (slope[size:] * weights.unit) @ weights.weights[:, slots]
        cues = _cue_evidence(
            batch, model.extractor.passages(spans), slots, pull * tf_idf(features.cues, weights.idf)
        )
    ranked = (sorted(found, key=lambda evidence: -evidence.log_odds) for found in (tags, cues))
    return Explanation(model.genres[first], model.genres[second], *ranked)


def _cue_evidence(
    batch: Tagged,
    passages: Passages,
    slots: NDArray[np.integer],
    log_odds: NDArray[np.float64],
) -> list[Evidence]:
    strings, names = batch.types.strings(), name_cues(batch, passages)

    def word(at: int) -> str:
        return strings[batch.ids[at]].as_py()

    def half(at: int) -> str:
        if at + 1 in passages.spans[:, 0]:
            return "the start"
        if stands_for_itself(batch.types.table[batch.ids[at]]):
            return f'"{word(at).lower()}"'
        return f"[{tag_name(batch.tagset[batch.tags[at]])}]"

    def describe(kind: str, at: int) -> str:
        if kind == "pair":
            return f"{half(at - 1)} followed by {half(at)}"
        return f'"{word(at).lower()}" near the start' if kind == "opening" else f'"{word(at)}"'

    totals: dict[str, float] = defaultdict(float)
    for slot, value in zip(slots.tolist(), log_odds.tolist(), strict=True):
        totals[describe(*names[slot])] += value
    return [Evidence(what, total) for what, total in totals.items() if total]
