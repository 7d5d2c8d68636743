"""How far a job over a corpus has got."""

from collections.abc import Callable
from typing import NamedTuple


class Progress(NamedTuple):
    share: float  # from 0 to 1
    documents: int
    size: int  # bytes of decompressed input
    seconds: float


OnProgress = Callable[[Progress], None]
