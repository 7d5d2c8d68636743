"""Check a request against the output folder, before anything is written or Spark is started."""

from dataclasses import dataclass

import msgspec

from genrespark.corpus import files
from genrespark.corpus.filtering.keep import parse_keep
from genrespark.corpus.filtering.ledger import Ledger
from genrespark.corpus.filtering.planning import Source
from genrespark.corpus.filtering.settings import Choices, Request, settings_for
from genrespark.corpus.folder import OutputFolder
from genrespark.corpus.inputs import inspect, no_such_input
from genrespark.corpus.listing import Listing, list_inputs
from genrespark.errors import GenresparkError


@dataclass(frozen=True)
class Opened:
    ledger: Ledger  # of the output folder, or of the draft that will replace it
    listing: Listing
    source: Source | None
    new_model: bytes | None  # set where the ledger has yet to be created


def open_output(folder: OutputFolder, request: Request) -> Opened:
    source = _source(request)
    old = _existing(folder, request)
    listing = _listing(folder, request, source)
    continued = None if request.overwrite else old
    choices, model = _choices(request, source, continued)
    if continued and (differences := continued.settings.choices.differences(choices)):
        raise _different(folder, continued.settings.choices, choices, differences)
    if continued and not choices.sample:
        _check_missing(listing, continued)
        return Opened(continued, listing, source, None)
    if request.redo:
        raise GenresparkError(
            "--redo replaces rows of an earlier run, so it needs that run's output folder, "
            "and goes with neither --overwrite nor --sample."
        )
    settings = settings_for(choices, inspect(listing, choices.columns).schema)
    if old and old.plans and old.last_run == 1 and _can_resume(old, choices, listing):
        return Opened(old, listing, source, None)
    if old or folder.has_result:
        draft = OutputFolder(folder.draft)
        stopped = Ledger.open(draft) if draft.has_result else None
        if stopped and _can_resume(stopped, choices, listing):
            return Opened(stopped, listing, source, None)
        folder.discard_draft()
        folder = draft
    if model is None and (holder := source.ledger if source else continued):
        model = files.read_bytes(holder.model_path)
    return Opened(Ledger(folder, settings), listing, source, model)


def _existing(folder: OutputFolder, request: Request) -> Ledger | None:
    try:
        old = Ledger.open(folder)
    except GenresparkError as error:
        if request.overwrite and "newer genrespark" not in str(error):
            return None
        raise
    if not old and folder.has_result and not request.overwrite:
        raise GenresparkError(
            f"{folder.path} holds the result of another command. "
            "Write to a new folder, or add --overwrite to replace it."
        )
    return old


def _source(request: Request) -> Source | None:
    if request.source is None:
        return None
    path = files.normalise(request.source)
    if (ledger := Ledger.open(OutputFolder(path))) is None:
        raise GenresparkError(f"--from {path} is not an output of `genrespark filter`.")
    if ledger.settings.choices.sample:
        raise GenresparkError(f"--from {path} holds only a sample. Leave out --from.")
    if request.sample:
        raise GenresparkError("--sample saves nothing with --from, which tags nothing. Drop one.")
    return Source(ledger)


def _listing(folder: OutputFolder, request: Request, source: Source | None) -> Listing:
    if request.inputs or not source:
        return list_inputs(request.inputs, exclude=folder.path)
    listing = Listing()
    for path, file in sorted(source.files.items()):
        if files.is_within(file.key, folder.path):
            raise GenresparkError(f"The input {path} is in the output folder. Write elsewhere.")
        if now := files.entry(path):
            listing.files.append(
                msgspec.structs.replace(file, size=now.size, modified=now.modified)
            )
        else:
            listing.skipped[path] = "gone since the earlier run"
    return listing


def _choices(
    request: Request, source: Source | None, continued: Ledger | None
) -> tuple[Choices, bytes | None]:
    """The request with its defaults filled in, and the model's bytes if it had to be loaded."""
    if request.sample is not None and not 0 < request.sample <= 1:
        raise GenresparkError("--sample is a share of the corpus, such as 0.01 or 1%.")
    inherited = source.ledger.settings.choices if source else None
    held, data = inherited or (continued.settings.choices if continued else None), None
    if held and request.model is None:
        fingerprint, genres = held.fingerprint, held.genres
    else:
        fingerprint, genres, data = _load_model(request.model)
    choices = Choices(
        fingerprint=fingerprint,
        genres=genres,
        keep=parse_keep(request.keep, genres),
        engine=request.engine or (inherited.engine if inherited else "compiled"),
        text_column=request.text_column or (inherited.text_column if inherited else "text"),
        id_column=request.id_column or (inherited.id_column if inherited else "id"),
        sample=request.sample,
    )
    if choices.text_column == choices.id_column:
        raise GenresparkError("--text-column and --id-column name the same column. Change one.")
    if inherited:
        free = msgspec.structs.replace(choices, keep=inherited.keep, id_column=inherited.id_column)
        if differences := inherited.differences(free):
            raise GenresparkError(
                f"The posteriors of --from {request.source} were made with other settings: "
                f"{'; '.join(differences)}. Leave out that option, or --from."
            )
    return choices, data


def _load_model(path: files.Path | None) -> tuple[str, tuple[str, ...], bytes]:
    # Imported late, since it brings Numba, which a run that tags nothing can do without.
    from genrespark.model.genre_model import GenreModel, default_model

    model = GenreModel.from_bytes(files.read_bytes(path), str(path)) if path else default_model()
    return model.fingerprint, model.genres, model.to_bytes()


def _different(
    folder: OutputFolder, before: Choices, now: Choices, differences: list[str]
) -> GenresparkError:
    only_keep = not before.sample and msgspec.structs.replace(now, keep=before.keep) == before
    cheaply = f" with --from {folder.path}, which tags nothing again" if only_keep else ""
    return GenresparkError(
        f"{folder.path} was written with other settings: {'; '.join(differences)}. To add to it, "
        f"give its settings. To use the new ones, write to a new folder{cheaply}, or add "
        "--overwrite to replace it."
    )


def _check_missing(listing: Listing, ledger: Ledger) -> None:
    """An input may vanish once it has been read. One that never was there is a mistake."""
    known = [read.part.file.path for read in ledger.reads()]
    known += [part.file.path for task in ledger.pending for part in task.piece.parts]
    for path in listing.missing:
        fixed = path.partition("*")[0].partition("?")[0].partition("[")[0]
        folder = path if fixed == path else fixed.rpartition("/")[0]
        if not any(files.is_within(file, folder) for file in known):
            raise no_such_input(path)


def _can_resume(stopped: Ledger, choices: Choices, listing: Listing) -> bool:
    """Whether finishing a stopped run gives what starting afresh would."""
    listed = {file.path: file for file in listing.files}
    planned = [part.file for task in stopped.pending for part in task.piece.parts]
    planned += [read.part.file for read in stopped.reads()]
    same_files = all(file.is_unchanged(listed.get(file.path)) for file in planned)
    return stopped.settings.choices == choices and same_files and not choices.sample
