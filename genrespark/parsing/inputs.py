"""Find and read the treebanks that a user names."""

from collections.abc import Iterator, Sequence

from genrespark.corpus import files
from genrespark.corpus.formats.streams import open_bytes
from genrespark.corpus.inputs import no_such_input
from genrespark.corpus.listing import list_inputs
from genrespark.corpus.reading import FAULTS, diagnose
from genrespark.corpus.records import Part
from genrespark.errors import GenresparkError
from genrespark.text.conllu import Document, read_documents


def read_treebanks(paths: Sequence[str], *, exclude: str) -> Iterator[tuple[str, list[Document]]]:
    """Each CoNLL-U file among files, folders and globs, with its documents."""
    listing = list_inputs(paths, exclude=exclude)
    if listing.missing:
        raise no_such_input(listing.missing[0])
    treebanks = [file for file in listing.files if file.format == "conllu"]
    listed = {file.key for file in treebanks}
    for path in map(files.normalise, paths):
        if (named := files.entry(path)) and not named.is_folder and named.real not in listed:
            raise GenresparkError(f"{path} is not named as a treebank: .conllu or .conllu.gz.")
    if not treebanks:
        raise GenresparkError(f"There is no .conllu file in {', '.join(paths)}.")
    for file in treebanks:
        try:
            with open_bytes(Part(file)) as stream:
                yield file.path, list(read_documents(stream, file.path))
        except FAULTS as error:
            raise GenresparkError(f"{file.path} {diagnose(file, error).cause}") from None
