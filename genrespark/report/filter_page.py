"""report.html for an output of `filter`."""

import math
from collections.abc import Mapping

from genrespark.corpus.filtering.examples import BANDS, Excerpt
from genrespark.corpus.filtering.keep import spell_keep
from genrespark.corpus.filtering.result import Result
from genrespark.corpus.filtering.summary import Tally
from genrespark.report.fates import fates_section, thresholds_section
from genrespark.report.genre_map import Plane, map_section
from genrespark.report.history import history_section, minute_of
from genrespark.report.markup import Content, Html, compact, count, percent, tag
from genrespark.report.page import Palette, Section, code, fold, note, notice, page, settings, tiles
from genrespark.report.sections import (
    REASONS,
    Troubles,
    by_words,
    excerpt,
    excerpt_columns,
    genre_table,
)

_BAND_TITLES = {
    "sure": f"Sure: {BANDS['sure']} or more",
    "likely": f"Likely: {BANDS['likely']} to {BANDS['sure']}",
    "borderline": f"Borderline: under {BANDS['likely']}",
}
_MOST_OPEN = 3


def filter_page(result: Result, plane: Plane) -> str:
    choices, summary, notes = result.settings.choices, result.summary, result.notes
    ranked = by_words(choices.genres, summary.genres)
    palette = Palette([*(genre for genre in ranked if genre in choices.keep), *ranked])
    troubles = Troubles(
        {damage.file: damage.cause for damage in result.damaged},
        result.errors_by_file,
        notes.changed,
        notes.skipped,
        notes.skipped_count,
    )
    points = [(point.genre, point.x, point.y) for point in result.examples.points]
    whole, estimated = result.estimate or summary, result.estimate is not None
    genres = (
        note(
            "Estimates for the whole corpus. " if estimated else None,
            "Each document counts once, under its likeliest genre, whether kept or not.",
        ),
        genre_table(whole.genres, sum(whole.unscored.values(), Tally()), palette, estimated),
    )
    about_documents = [
        Section("genres", "How much there is of each genre", genres),
        thresholds_section(whole, choices.keep, palette, estimated),
        map_section(plane, points, palette, "corpus"),
        history_section(result.runs, palette),
        _excerpts(result, palette),
    ]
    options = {
        "--keep": spell_keep(choices.keep),
        "--sample": choices.sample,
        "--engine": choices.engine,
        "--text-column": choices.text_column,
        "--id-column": choices.id_column,
        "Model fingerprint": choices.fingerprint,
    }
    sections = [
        fates_section(summary, choices.keep, palette) if summary.counts["records"] else None,
        *(about_documents if summary.total.documents else ()),
        troubles.section(result.files_read),
        settings(options),
    ]
    return page("Filter report", [_opening(result), troubles.notice()], sections)


def _opening(result: Result) -> Content:
    summary, choices, runs = result.summary, result.settings.choices, result.runs
    total = summary.total
    kept, unscored = (sum(t.values(), Tally()) for t in (summary.kept, summary.unscored))
    not_kept = total + (kept + unscored).times(-1)
    figures = [
        (name, f"{compact(t.words)} words", f"{count(t.documents, 'document')}{of_all}")
        for name, t, of_all in (
            ("Sampled" if choices.sample else "Read", total, ""),
            ("Kept", kept, f" ({percent(kept.documents, total.documents)})"),
            ("Not kept", not_kept, f" ({percent(not_kept.documents, total.documents)})"),
            ("Unscored", unscored, f" ({percent(unscored.documents, total.documents)})"),
        )
    ]
    when = f"The latest finished {minute_of(runs[-1])}." if runs else ""
    said = [note(f"{count(result.files_read, 'file')} in {count(len(runs), 'run')}. {when}")]
    said.append(tiles(figures))
    if not total.documents:
        said.append(notice("The output holds no documents."))
    elif not choices.keep:
        again = "" if choices.sample else " --from OUT"
        command = code(f"genrespark filter INPUT NEW_OUT{again} --keep GENRE,GENRE:0.8")
        said.append(notice("There are no subsets without --keep. To write some: ", command))
    if result.estimate and choices.sample:
        whole, gain = result.estimate.total, sum(result.estimate.kept.values(), Tally())
        said.append(
            notice(
                f"This is a {100 * choices.sample:g}% sample. The whole corpus has about "
                f"{compact(whole.documents)} documents and {compact(whole.words)} words",
                f", and a full run would keep {compact(gain.words)} words"
                if choices.keep
                else None,
                ". Counts below are the sample's, unless they are called estimates.",
            )
        )
    return said


def _excerpts(result: Result, palette: Palette) -> Section:
    keep = result.settings.choices.keep
    groups: dict[tuple[str, str], list[Html]] = {}
    for item in result.examples.excerpts:
        source = f"{item.file.rpartition('/')[2]}, position {item.position}"
        shown = excerpt(item.text, _verdict(item, keep), source)
        groups.setdefault((item.label, item.band), []).append(shown)
    folds: list[Html] = []
    for genre in palette.genres:
        bands = {title: groups.get((genre, band), []) for band, title in _BAND_TITLES.items()}
        if any(bands.values()):
            documents = result.summary.genres.get(genre, Tally()).documents
            name = palette.label(genre), tag("small", count(documents, "document"))
            is_open = not folds or (genre in keep and len(folds) < _MOST_OPEN)
            folds.append(fold(name, excerpt_columns(bands), is_open=is_open))
    reasons = {r: groups[r, "unscored"] for r in REASONS if (r, "unscored") in groups}
    if reasons:
        folds.append(fold(tag("em", "unscored"), excerpt_columns(reasons)))
    explained = note("Openings of random documents, by likeliest genre and its posterior.")
    return Section("excerpts", "What the documents look like", [explained, folds])


def _verdict(item: Excerpt, keep: Mapping[str, float]) -> Content:
    if item.posterior is None:
        return None
    # Rounded down, so that a document just under a threshold does not seem to reach it.
    posterior = f"{math.floor(item.posterior * 100) / 100:.2f}"
    if item.label not in keep:
        return tag("b", posterior)
    fate = "kept" if item.posterior >= keep[item.label] else "below the threshold"
    return tag("b", f"{posterior}, {fate}")
