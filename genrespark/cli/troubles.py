"""Name on standard error what a command could not use, without flooding the terminal."""

from collections.abc import Iterable

import click

_MOST_NAMED = 10


def name_some(heading: str, items: Iterable[str], *, count: int = 0, rest_in: str = "") -> None:
    """Nothing if there are no items. `count` is their number, where `items` are only the first."""
    if lines := list(items):
        more = (count or len(lines)) - _MOST_NAMED
        where = f": see {rest_in}" if rest_in else ""
        rest = [f"and {more:,} more{where}"] if more > 0 else []
        click.echo("\n  ".join([f"{heading}:", *lines[:_MOST_NAMED], *rest]), err=True)
