"""Time whole processes, and watch their memory."""

import contextlib
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import psutil

ROOT = Path(__file__).parents[1]
GENRESPARK = (sys.executable, "-m", "genrespark")


class Run(NamedTuple):
    seconds: float
    peak_bytes: int
    """The resident memory of the process and all its descendants, summed."""
    output: str
    stopped: bool


def _family(process: psutil.Popen) -> list[psutil.Process]:
    with contextlib.suppress(psutil.Error):
        return [process, *process.children(recursive=True)]
    return []


def _resident(process: psutil.Process) -> int:
    with contextlib.suppress(psutil.Error):
        return process.memory_info().rss
    return 0


def run(command: Sequence[object], *, limit: float | None = None) -> Run:
    """Run a command to its end, or stop it after `limit` seconds. Exits if the command fails."""
    start, peak, status = time.perf_counter(), 0, None
    with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as errors:
        process = psutil.Popen(list(map(str, command)), stdout=out, stderr=errors)
        try:
            while status is None and not (limit and time.perf_counter() - start > limit):
                peak = max(peak, sum(map(_resident, _family(process))))
                with contextlib.suppress(psutil.TimeoutExpired):
                    status = process.wait(0.5)
            seconds = time.perf_counter() - start
        finally:
            for member in _family(process):
                with contextlib.suppress(psutil.Error):
                    member.kill()
        out.seek(0)
        errors.seek(0)
        if status not in (None, 0, 3):
            sys.exit(errors.read().decode())
        return Run(seconds, peak, out.read().decode(), status is None)


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def header(*cells: str) -> None:
    print()
    row(*cells)
    row(*["---"] * len(cells))
