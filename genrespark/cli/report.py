"""`genrespark report`."""

import click


@click.command(short_help="Rebuild the report.html of an output folder.")
@click.argument("out")
def command(out: str) -> None:
    """Write OUT/report.html again, from what a finished `filter` or `select` stored in OUT.

    OUT is local or on S3. Neither the input nor Spark is needed.
    """
    from genrespark.report.writing import rebuild_report

    click.echo(f"Wrote {rebuild_report(out)}.")
