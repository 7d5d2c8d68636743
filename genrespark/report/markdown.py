"""Tables and escaped names in Markdown."""

import re
from collections.abc import Iterable, Sequence


def table(header: Sequence[str], lines: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(line)} |" for line in (header, ["---"] * len(header), *lines))


def plain(name: str) -> str:
    """A user's name for something, with nothing in it that Markdown or HTML would act on."""
    return re.sub(r"[^\w ,-]|(?<![^\W_])_|_(?![^\W_])", lambda match: f"&#{ord(match[0])};", name)
