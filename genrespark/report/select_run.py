"""The part of a selection's run.json that its report shows."""

import msgspec

from genrespark.corpus.filtering.summary import Tally


class Amount(msgspec.Struct):
    documents: int
    words: int
    size: int  # in the budget's unit


class Opening(msgspec.Struct):
    id: int | str | None
    score: float | None
    text: str


class Histogram(msgspec.Struct):
    edges: list[float]
    words: list[float]


class Part(msgspec.Struct):
    genre: str | None
    budget: int
    available: Amount
    selected: Amount
    shortfall: int
    cut_off: float | None
    scores: Histogram | None
    best: list[Opening]
    borderline: list[Opening]


class Sample(msgspec.Struct):
    documents: int
    genres: dict[str, Tally]
    unscored: dict[str, Tally]
    points: list[tuple[str, float, float]]
    centres: dict[str, list[float]]
    spreads: dict[str, list[list[float]]]


class Files(msgspec.Struct):
    read: int
    damaged: dict[str, str]
    with_errors: dict[str, int]
    skipped: dict[str, str]


class Settings(msgspec.Struct):
    pool: list[str]
    target: list[str]
    method: str
    unit: str
    budget: int
    seed: int
    per_genre: bool
    mix: dict[str, float] | None
    source: str | None
    token_column: str | None


class SelectRun(msgspec.Struct):
    model_fingerprint: str
    settings: Settings
    pool: Tally
    selected: Amount
    left_out: dict[str, int]
    files: Files
    parts: list[Part]
    sample: Sample
