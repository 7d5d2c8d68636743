"""Everything that `select` checks and reads before Spark starts, so that a mistake costs little."""

from dataclasses import dataclass

import pyarrow as pa

from genrespark.corpus import files
from genrespark.corpus.filtering.keep import subset_folders
from genrespark.corpus.filtering.ledger import Ledger
from genrespark.corpus.filtering.planning import Source
from genrespark.corpus.folder import OutputFolder
from genrespark.corpus.inputs import Corpus, Piece, open_corpus
from genrespark.corpus.layout import Layout
from genrespark.corpus.pieces import LARGEST_PIECE, plan_pieces
from genrespark.errors import GenresparkError
from genrespark.model.genre_model import GenreModel, default_model
from genrespark.selection.job.request import Request, mix_budgets
from genrespark.selection.job.target import Target, read_target

SELECTED = "selected"


@dataclass(frozen=True)
class Prepared:
    request: Request
    corpus: Corpus
    target: Target
    model: GenreModel
    source: Source | None
    budgets: dict[str | None, int]
    """By the genre of each part. A lone part has None."""

    @property
    def layout(self) -> Layout:
        genre = {} if None in self.budgets else {"genre": pa.string()}
        return Layout.of(
            self.corpus.schema, self.request.id_column, {"score": pa.float64(), **genre}
        )

    @property
    def datasets(self) -> list[str]:
        """Each part's folder. The parts of a mix are one selection, and share theirs."""
        if not self.request.per_genre:
            return [SELECTED] * len(self.budgets)
        folders = subset_folders(list(map(str, self.budgets))).values()
        return [f"{SELECTED}/{folder.partition('/')[2]}" for folder in folders]

    def pieces(self, cores: int) -> list[Piece]:
        """With --from, the earlier run's own pieces, and then the files that it lacks."""
        stored = self.source.pieces(self.corpus.files) if self.source else []
        covered = {part.file.path for piece in stored for part in piece.parts}
        rest = [file for file in self.corpus.files if file.path not in covered]
        # With --per-genre a task holds a key for each document and genre.
        largest = LARGEST_PIECE // max(len(self.target.samples), 1)
        return stored + plan_pieces(rest, cores, largest=largest)

    @property
    def reused_files(self) -> int:
        """How many of the pool's files have stored posteriors."""
        known = self.source.files if self.source else {}
        return sum(file.is_unchanged(known.get(file.path)) for file in self.corpus.files)


def prepare(request: Request, folder: OutputFolder) -> Prepared:
    if not request.overwrite and (folder.has_result or Ledger.open(folder)):
        raise GenresparkError(
            f"{folder.path} already holds a result, and `select` never adds to one. "
            "Name a new folder, or replace it with --overwrite."
        )
    source = _source(request)
    model = _model(request, source)
    corpus = open_corpus(request.pool, request.columns, exclude=folder.path)
    if request.token_column:
        corpus.require(request.token_column, "--token-column")
    target = read_target(request, folder.path)
    budgets: dict[str | None, int] = dict.fromkeys(target.samples or [None], request.budget)
    if request.mix:
        budgets = mix_budgets(request.mix, request.budget, model.genres)
    return Prepared(request, corpus, target, model, source, budgets)


def _source(request: Request) -> Source | None:
    if request.source is None:
        return None
    ledger = Ledger.open(OutputFolder(files.normalise(request.source)))
    if ledger is None or ledger.settings.choices.sample:
        raise GenresparkError(
            f"--from {request.source} is not the output of a full run of `genrespark filter`."
        )
    if (column := ledger.settings.choices.text_column) != request.text_column:
        raise GenresparkError(
            f'The posteriors of --from {request.source} are those of the column "{column}". '
            f"Give --text-column {column}, or leave out --from."
        )
    return Source(ledger)


def _model(request: Request, source: Source | None) -> GenreModel:
    path = request.model or (source.ledger.model_path if source else None)
    model = GenreModel.from_bytes(files.read_bytes(path), str(path)) if path else default_model()
    if source and model.fingerprint != source.ledger.settings.choices.fingerprint:
        raise GenresparkError(
            f"The posteriors of --from {request.source} were made with another model. "
            "Leave out --model, or --from."
        )
    return model
