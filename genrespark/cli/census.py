"""What `train` and `evaluate` say about the rows they did not use."""

from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from genrespark.model.sampling import Census


def report_census(census: "Census") -> int:
    """Print what was left out, and return the exit status."""
    left_out = {
        "unlabelled": census.unlabelled,
        "too short": census.too_short,
        "too long": census.too_long,
        "sampled out": census.sampled_out,
    }
    if any(left_out.values()):
        counts = ", ".join(f"{count:,} {why}" for why, count in left_out.items() if count)
        click.echo(f"Rows not used: {counts}.", err=True)
    if census.trouble_count:
        heading = f"Could not read {census.trouble_count:,} records or files, among them:"
        click.echo("\n  ".join([heading, *census.troubles]), err=True)
    return 3 if census.trouble_count else 0
