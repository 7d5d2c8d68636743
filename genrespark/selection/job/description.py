"""What run.json says of a selection. Its size does not depend on the pool's or the budget's."""

import math
import os
from collections import Counter
from collections.abc import Sequence
from itertools import islice
from typing import Any

import numpy as np

from genrespark import __version__
from genrespark.corpus import files
from genrespark.corpus.records import DamagedFile
from genrespark.model.genre_model import GenreModel
from genrespark.model.scores import REASONS, SCORED
from genrespark.selection.job.keys import Census
from genrespark.selection.job.output import EXCERPTS, Excerpt, Written
from genrespark.selection.job.preparation import Prepared
from genrespark.selection.job.request import Request
from genrespark.selection.job.samples import TextSample
from genrespark.selection.job.scanning import Findings

BINS, POINTS, _SKIPPED = 40, 500, 1000


def describe_run(
    prepared: Prepared,
    findings: Findings,
    damaged: dict[str, DamagedFile],
    available: Sequence[Census],
    ranked: Sequence[Census],
    written: Written,
) -> dict[str, Any]:
    """By part, `available` is every distinct document, and `ranked` those with a final score."""
    target, parts = prepared.target, []
    for part, (genre, budget) in enumerate(prepared.budgets.items()):
        selected, excerpts = written.totals.get(part, Census()), written.excerpts.get(part, [])
        sample = target.samples.get(genre)
        parts.append(
            {
                "genre": genre,
                "dataset": prepared.datasets[part],
                "target_words": None if sample is None else int(sample.words.sum()),
                **_part(budget, available[part], ranked[part], selected, excerpts),
            }
        )
    # The parts of a mix divide the documents among them; those of a target each see them all.
    counted = range(len(parts) if prepared.request.mix else 1)
    duplicates = sum(findings.offered[part] - available[part].documents for part in counted)
    errors = findings.errors + Counter(record.file for record in target.bad_records)
    return {
        "command": "select",
        "version": __version__,
        "complete": True,
        "model_fingerprint": prepared.model.fingerprint,
        "settings": _settings(prepared.request),
        "columns": prepared.layout.names,
        "pool": {"documents": findings.documents, "words": findings.words},
        "left_out": {**findings.left_out, **({"duplicate": duplicates} if duplicates else {})},
        "selected": _totals(sum(written.totals.values(), Census())),
        "target": {"documents": target.documents, "unlabelled": target.unlabelled},
        "files": {
            "read": len(prepared.corpus.files) - len(damaged),
            "reused": prepared.reused_files,
            "damaged": {item.file: item.cause for item in [*damaged.values(), *target.damaged]},
            "with_errors": dict(errors),
            "skipped": dict(islice((prepared.corpus.skipped | target.skipped).items(), _SKIPPED)),
        },
        "parts": parts,
        "sample": _genres(written.sample, prepared.model),
    }


def _settings(request: Request) -> dict[str, Any]:
    settings = {**vars(request), "method": "mix" if request.mix else request.method}
    del settings["overwrite"]
    for name in ("pool", "target"):
        settings[name] = list(map(files.normalise, settings[name]))
    for name in ("source", "model", "tagger"):
        settings[name] = settings[name] and os.fspath(settings[name])
    return {**settings, "unit": request.unit, "mix": request.mix and dict(request.mix)}


def _part(
    budget: int, available: Census, ranked: Census, selected: Census, excerpts: list[Excerpt]
) -> dict[str, Any]:
    cut_off = _finite(-excerpts[-1].minus_score) if excerpts else None
    shown = [{"id": e.id, "score": _finite(-e.minus_score), "text": e.text} for e in excerpts]
    return {
        "budget": budget,
        "available": _totals(available),
        "selected": _totals(selected),
        "shortfall": max(0, budget - available.size),
        "cut_off": cut_off,
        "scores": _histogram(ranked.words_by_score, cut_off),
        "best": shown[:EXCERPTS],
        "borderline": shown[EXCERPTS:],
    }


def _totals(census: Census) -> dict[str, int]:
    return {"documents": census.documents, "words": census.words, "size": census.size}


def _finite(score: float) -> float | None:
    return score + 0.0 if math.isfinite(score) else None


def _histogram(words_by_score: Counter[float], cut_off: float | None) -> dict[str, Any] | None:
    """Words in equal bins of score. The first and last bins also hold the outliers."""
    scores = np.array(sorted(filter(math.isfinite, words_by_score)))
    if len(scores) < 2:
        return None
    words = np.array([words_by_score[score] for score in scores])
    ends = [*scores[np.searchsorted(words.cumsum(), words.sum() * np.array([0.02, 0.995]))]]
    ends += [] if cut_off is None else [cut_off]
    counts, edges = np.histogram(scores.clip(min(ends), max(ends)), BINS, weights=words)
    return {"edges": edges.tolist(), "words": counts.tolist()}


def _genres(sample: TextSample, model: GenreModel) -> dict[str, Any]:
    """The genres of a random sample of the selection, and where it lies among the model's."""
    scores = model.score(sample.texts)
    likeliest = np.where(scores.reasons == SCORED, np.nan_to_num(scores.posteriors).argmax(1), -1)

    def tally(rows: np.ndarray) -> dict[str, int]:
        return {"documents": int(rows.sum()), "words": int(scores.words[rows].sum())}

    return {
        **tally(np.ones(len(scores), np.bool_)),
        "genres": {name: tally(likeliest == code) for code, name in enumerate(model.genres)},
        "unscored": {why: tally(scores.reasons == code) for code, why in enumerate(REASONS) if why},
        "points": [
            [model.genres[likeliest[row]], *scores.coordinates[row].round(3).tolist()]
            for row in np.flatnonzero(likeliest >= 0)[:POINTS]
        ],
        "centres": dict(zip(model.genres, model.centres.round(4).tolist(), strict=True)),
        "spreads": dict(zip(model.genres, model.spreads.round(4).tolist(), strict=True)),
    }
