"""Write an output folder's report.html, from nothing but what the folder stores."""

import zipfile
import zlib

import msgspec
import numpy as np

from genrespark.corpus import files
from genrespark.corpus.filtering.result import Result, read_result
from genrespark.corpus.folder import RUN_FILE, OutputFolder, load
from genrespark.errors import GenresparkError
from genrespark.report.filter_page import filter_page
from genrespark.report.genre_map import Plane
from genrespark.report.select_page import select_page
from genrespark.report.select_run import SelectRun

REPORT_FILE = "report.html"


class _Heading(msgspec.Struct):
    command: str = ""
    complete: bool = False


def write_filter_report(result: Result, staging: str | None = None) -> str:
    """Returns the page's path. `staging` is a folder for its draft."""
    return _write(result.path, filter_page(result, read_plane(result)), staging)


def write_select_report(out: str, staging: str | None = None) -> str:
    return _write(out, select_page(load(f"{out}/{RUN_FILE}", SelectRun)), staging)


def rebuild_report(out: files.Path) -> str:
    """Write the report of a finished `filter` or `select` again, and return its path."""
    folder = OutputFolder(files.normalise(out))
    if (found := files.entry(folder.path)) is None:
        raise GenresparkError(f"{folder.path} does not exist. Name the OUT of filter or select.")
    if not found.is_folder:
        raise GenresparkError(f"{folder.path} is a file. Name the OUT folder of filter or select.")
    heading = load(f"{folder.path}/{RUN_FILE}", _Heading, None)
    if not (heading.command in ("filter", "select") if heading else _has_begun(folder)):
        raise GenresparkError(
            f"{folder.path} is not an output of `genrespark filter` or `genrespark select`. "
            f"Name the folder that holds their {RUN_FILE}."
        )
    unfinished = GenresparkError(
        f"The run in {folder.path} has not finished. Wait for it or, if it was stopped, run its "
        "command again. It writes the report when it ends."
    )
    if not heading or not heading.complete or files.entry(f"{folder.state}/journal.json"):
        raise unfinished
    if heading.command == "select":
        return write_select_report(folder.path)
    if not files.entry(folder.state):
        raise GenresparkError(
            f"{folder.state} is missing, and the report is made from it. Copy it with the rest."
        )
    if not (result := read_result(folder.path)).complete:
        raise unfinished
    return write_filter_report(result)


def _has_begun(folder: OutputFolder) -> bool:
    """Whether `filter` or `select` has started in a folder that has no run.json."""
    return any(files.entry(path) for path in (folder.draft, f"{folder.state}/settings.json"))


def read_plane(result: Result) -> Plane:
    """Two small arrays of the stored model. Opening all of it would cost more than the page."""
    try:
        with files.open_input(result.model_path) as stream, np.lib.npyio.NpzFile(stream) as model:
            arrays = model["gaussians/means"], model["gaussians/covariances"]
    except (OSError, KeyError, ValueError, zipfile.BadZipFile, zlib.error) as error:
        raise GenresparkError(
            f"Cannot read the model {result.model_path}: {files.explain(error)}. Restore it."
        ) from None
    return Plane.of(result.settings.choices.genres, *arrays)


def _write(out: str, page: str, staging: str | None) -> str:
    """An equal page is left alone, so that a run with nothing to do changes nothing."""
    path, data = f"{out}/{REPORT_FILE}", page.encode()
    if not files.entry(path) or files.read_bytes(path) != data:
        files.write_bytes(path, data, staging=staging)
    return path
