"""What `genrespark filter` says: results on standard output, the rest on standard error."""

import shlex
from collections.abc import Sequence
from functools import partial

import click

from genrespark.cli import tables
from genrespark.cli.troubles import name_some
from genrespark.corpus.filtering.result import Result
from genrespark.corpus.filtering.run import FilterRun, Outcome
from genrespark.corpus.filtering.summary import Summary, Tally
from genrespark.report import markup


def announce(run: FilterRun) -> None:
    keep, said = run.ledger.settings.choices.keep, []
    if run.resumed:
        said.append(f"Finishing {markup.count(run.resumed, 'piece')} of a stopped run.")
    if run.new_files:
        size = sum(file.size for file in run.new_files) / 1e6
        kind = "new file" if run.ledger.receipts else "file"
        said.append(f"Reading {markup.count(len(run.new_files), kind)} ({size:,.1f} MB).")
    if run.source:
        said.append(f"Stored posteriors serve for {run.reused:,}.")
    if keep:
        said.append(f"Keeping {', '.join(f'{genre} >= {t:g}' for genre, t in keep.items())}.")
    click.echo(" ".join(said), err=True)


def conclude(outcome: Outcome, inputs: Sequence[str], out: str) -> None:
    result = outcome.result
    total = result.summary.total.documents
    if outcome.added is None:
        click.echo(f"Nothing new to read. {out} holds {markup.count(total, 'document')}.")
    else:
        _print_table(result, outcome.added)
        now = f"now holds {total:,} in all" if len(result.runs) > 1 else None
        added = markup.count(outcome.added.total.documents, "document")
        click.echo(f"Added {added}. {out} {now}." if now else f"Wrote {out}.")
        click.echo(f"Report: {out.rstrip('/')}/report.html")
        if result.estimate:
            click.echo("This is a sample. For the full run, leave out --sample and name a new OUT.")
        elif not result.settings.choices.keep:
            again = shlex.join(["genrespark", "filter", *(inputs if len(inputs) < 4 else ())])
            click.echo(
                "There are no subsets without --keep. To write them from these posteriors:\n"
                f"  {again} NEW_OUT --from {shlex.quote(out)} --keep GENRE,GENRE:0.8"
            )
        if outcome.with_extras:
            click.echo(
                f"{markup.count(outcome.with_extras, 'kept document')} had fields that fit no "
                f"column. They are in {result.settings.layout.extra_column}, as JSON.",
                err=True,
            )
        if outcome.replaced_ids:
            click.echo(
                f"{out} has integer ids, and {markup.count(outcome.replaced_ids, 'document')} had "
                "another kind. Each has a number made from its file and position instead.",
                err=True,
            )
    _print_troubles(outcome, out)


def _print_table(result: Result, summary: Summary) -> None:
    keep = result.settings.choices.keep
    tallies = _tallies(summary, bool(keep))
    estimates = _tallies(result.estimate, bool(keep)) if result.estimate else {}
    header = [*(["kept", "threshold"] if keep else ["genre"]), "documents", "words"]
    rows = [header + (["estimated documents", "estimated words"] if estimates else [])]
    for (name, is_genre), tally in tallies.items():
        shown = [tally, estimates[name, is_genre]] if estimates else [tally]
        numbers = [f"{number:,}" for item in shown for number in (item.documents, item.words)]
        threshold = [f"{keep[name]:g}" if is_genre else ""] if keep else []
        rows.append([name, *threshold, *numbers])
    click.echo(tables.table(rows))


def _tallies(summary: Summary, has_subsets: bool) -> dict[tuple[str, bool], Tally]:
    """The table's rows, by name and whether that is a genre's."""
    by_size = sorted(summary.genres.items(), key=lambda item: -item[1].words)
    rows = {(name, True): t for name, t in (summary.kept.items() if has_subsets else by_size)}
    if has_subsets:
        scored, kept = sum(summary.genres.values(), Tally()), sum(summary.kept.values(), Tally())
        rows["not kept", False] = Tally(
            scored.documents - kept.documents, scored.words - kept.words
        )
    return rows | {(f"unscored: {why}", False): t for why, t in sorted(summary.unscored.items())}


def _print_troubles(outcome: Outcome, out: str) -> None:
    result, notes = outcome.result, outcome.result.notes
    name = partial(name_some, rest_in=f"{out}/run.json")
    skipped = (f"{path}: {why}" for path, why in notes.skipped.items())
    name("Skipped", skipped, count=notes.skipped_count)
    name("Still damaged, as in an earlier run", map(str, outcome.old_damage))
    old = {
        path: n for path, n in result.errors_by_file.items() if path not in outcome.errors_by_file
    }
    for when, errors in (("Earlier bad", old), ("Bad", outcome.errors_by_file)):
        lines = (f"{path}: {markup.count(count, 'record')}" for path, count in errors.items())
        name(f"{when} records, kept in {out}/errors", lines)
    name("Changed since read, and skipped (--redo FILE replaces its rows)", notes.changed)
    name("Unreadable, and left out until repaired", map(str, outcome.damaged))
    if outcome.outputs_gone:
        gone = markup.count(outcome.outputs_gone, "output file")
        click.echo(
            f"Missing from {out}: {gone} of earlier runs. --overwrite rebuilds it.", err=True
        )
