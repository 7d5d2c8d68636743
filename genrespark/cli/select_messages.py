"""What `genrespark select` says: results on standard output, the rest on standard error."""

from typing import Any

import click

from genrespark.cli import tables
from genrespark.cli.troubles import name_some

_LEFT_OUT = {
    "duplicate": "duplicated",
    "in_target": "in the target",
    "empty": "empty",
    "too_long": "too long",
    "no_token_count": "without a token count",
}


def conclude(run: dict[str, Any], out: str) -> None:
    """`run` is what run.json holds."""
    unit, pool, parts = run["settings"]["unit"], run["pool"], run["parts"]
    rows = [["selected", "documents", unit, "budget"]]
    for part in parts:
        numbers = part["selected"]["documents"], part["selected"]["size"], part["budget"]
        rows.append([part["genre"] or run["settings"]["method"], *(f"{n:,}" for n in numbers)])
    click.echo(tables.table(rows))
    click.echo(f"Wrote {out.rstrip('/')}/selected, from a pool of {pool['words']:,} words.")
    click.echo(f"Report: {out.rstrip('/')}/report.html")
    left_out = run["left_out"]
    if said := [f"{left_out[why]:,} {text}" for why, text in _LEFT_OUT.items() if why in left_out]:
        click.echo(f"Left out: {', '.join(said)}.", err=True)
    if unlabelled := run["target"]["unlabelled"]:
        click.echo(f"Target documents not used, for lack of a genre: {unlabelled:,}.", err=True)
    for part in parts:
        _warn_if_short(part, unit, is_mix=bool(run["settings"]["mix"]))

    files = run["files"]
    if run["settings"]["source"]:
        reused = f"{files['reused']:,} of {files['read']:,} files"
        click.echo(f"Stored posteriors served for {reused}; any others were scored.", err=True)
    name_some("Skipped", [f"{path}: {why}" for path, why in files["skipped"].items()])
    counts = [f"{path}: {count:,}" for path, count in files["with_errors"].items()]
    name_some(f"Bad records, kept in {out.rstrip('/')}/errors", counts)
    name_some("Unreadable, and left out", [" ".join(pair) for pair in files["damaged"].items()])


def _warn_if_short(part: dict[str, Any], unit: str, *, is_mix: bool) -> None:
    budget, spent, available = part["budget"], part["selected"]["size"], part["available"]["size"]
    name = part["genre"] or "The selection"
    if part["shortfall"] and is_mix:
        why = f"the pool has only {available:,} of that genre. No other genre fills the gap."
    elif part["shortfall"]:
        why = f"the budget is larger than the pool, which has only {available:,} to select from."
    elif spent < 0.9 * budget:
        why = "the next document is too long to fit."
    else:
        return
    click.echo(f"Warning: {name} is {budget - spent:,} {unit} short of {budget:,}: {why}", err=True)
