"""Turn the scores of all trainings into the study's results, as plain JSON values."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from itertools import chain
from statistics import fmean, stdev
from typing import Any

import numpy as np

from genrespark.corpus.folder import FORMAT_VERSION
from genrespark.features.topics import TopicModel
from genrespark.parsing.diagnostics import diagnose
from genrespark.parsing.plan import files_to_parse
from genrespark.parsing.regression import regress, regress_each
from genrespark.parsing.samples import project_samples
from genrespark.parsing.scores import Attachment
from genrespark.parsing.settings import IN_GENRE, RANDOM, Settings, target_is_test_set
from genrespark.parsing.significance import holm, randomisation_test
from genrespark.parsing.splits import Topics, mean_distance
from genrespark.parsing.study import TESTS, Study, topic_shares
from genrespark.parsing.study_folder import StudyFolder, training_file
from genrespark.parsing.summary import summarise
from genrespark.parsing.training import Training
from genrespark.parsing.training_sets import TrainingSet
from genrespark.parsing.treebank import tag_column, with_predicted_tags
from genrespark.text.tagger import Tagger

Row = dict[str, Any]
Scores = Mapping[TrainingSet, Mapping[tuple[str, str], Attachment]]
"""For each training set, its parser's score by genre and kind of test set."""


def study_results(
    folder: StudyFolder,
    study: Study,
    settings: Settings,
    trainings: Mapping[TrainingSet, Training],
    model: TopicModel,
) -> Row:
    """The contents of `results.json`, once every training is done."""
    outcomes = {training: folder.outcome(training) for training in trainings.values()}
    scores = {
        chosen: {
            test: outcomes[training].scores[name]
            for test, name in files_to_parse(chosen, study).items()
        }
        for chosen, training in trainings.items()
    }
    rows = score_rows(study, scores)
    # A genre without trees cannot be tested, but it has tags and topics.
    shown = settings.design.genres or sorted({each.genre for each in study.documents if each.genre})
    return {
        "format_version": FORMAT_VERSION,
        "settings": asdict(settings),
        "genres": _genre_rows(study, topic_shares(model, study.documents)),
        "pool_words": study.words(study.pool),
        "tag_accuracy": _tag_accuracy(study, folder.tagger()),
        "scores": rows,
        "summary": summarise(rows),
        "difficulty": _difficulty(study, scores, rows),
        "samples": project_samples(study.documents, shown, model, words=settings.sample_words),
        "parses": {training_file(each): training.parses for each, training in trainings.items()},
        "parser_cpu_seconds": sum(outcome.cpu_seconds for outcome in outcomes.values()),
    }


def _genre_rows(study: Study, topics: Topics) -> list[Row]:
    """The size of each part of each genre, and how far apart its test documents are in topic."""
    return [
        {
            "genre": genre,
            "topic_distances": {
                kind: mean_distance(topics, split.test, getattr(split, kind)) for kind in TESTS
            },
            **{
                part: {
                    "documents": len(positions),
                    "sentences": len(study.sentences(positions)),
                    "words": study.words(positions),
                }
                for part, positions in {**vars(split), "pool": study.pool_of(genre)}.items()
            },
        }
        for genre, split in study.splits.items()
    ]


def _tag_accuracy(study: Study, tagger: Tagger) -> float:
    """The percentage of words in all test sets that get their gold tag."""
    column = tag_column(study.documents)
    gold = study.sentences(chain.from_iterable(study.test_sets.values()))
    return 100 * fmean(
        wanted == found
        for sentence, tagged in zip(gold, with_predicted_tags(gold, tagger), strict=True)
        for wanted, found in zip(getattr(sentence, column), tagged.xpos, strict=True)
    )


def score_rows(study: Study, scores: Scores) -> list[Row]:
    """One row per method, budget and test set, with its runs averaged."""
    runs: dict[tuple[str, int, str, str], list[TrainingSet]] = defaultdict(list)
    for training, tests in scores.items():
        for genre, kind in tests:
            runs[training.method, training.budget, genre, kind].append(training)

    rows = []
    for (method, budget, genre, kind), trainings in runs.items():
        own = [scores[training][genre, kind] for training in trainings]
        row: Row = {"method": method, "budget": budget, "genre": genre, "test": kind}
        row["target_is_test_set"] = target_is_test_set(method, kind)
        row["in_genre_share"] = fmean(_share(study, training, genre) for training in trainings)
        row |= _summary("las", [score.las for score in own])
        row |= _summary("uas", [score.uas for score in own])
        if method != RANDOM:
            baseline = [scores[run][genre, kind] for run in runs[RANDOM, budget, genre, kind]]
            row["gain"] = row["las"] - fmean(score.las for score in baseline)
            row["p"] = randomisation_test(_mean_correct(own), _mean_correct(baseline))
        rows.append(row)
    _add_holm(rows)
    return rows


def _difficulty(study: Study, scores: Scores, rows: Sequence[Row]) -> Row:
    """Each test set's diagnostics and LAS under the largest random sets, and their regression."""
    budget = max(training.budget for training in scores)
    vocabularies = [
        {
            form
            for document in training.documents(study)
            for sentence in document.sentences
            for form in sentence.forms
        }
        for training in scores
        if (training.method, training.budget) == (RANDOM, budget)
    ]
    baselines = [row for row in rows if (row["method"], row["budget"]) == (RANDOM, budget)]
    properties = [
        diagnose(study.sentences(study.test_sets[row["genre"], row["test"]]), vocabularies)
        for row in baselines
    ]
    las = [row["las"] for row in baselines]
    predictors = {name: [values[name] for values in properties] for name in properties[0]}
    return {
        "budget": budget,
        "test_sets": [
            {"genre": row["genre"], "test": row["test"], "las": row["las"], **values}
            for row, values in zip(baselines, properties, strict=True)
        ],
        "each_alone": regress_each(las, predictors),
        "together": regress(las, predictors),
    }


def _share(study: Study, training: TrainingSet, genre: str) -> float:
    documents = training.documents(study)
    own = sum(document.words for document in documents if document.genre == genre)
    return own / sum(document.words for document in documents)


def _summary(name: str, values: list[float]) -> Row:
    deviation = stdev(values) if len(values) > 1 else None
    return {name: fmean(values), f"{name}_deviation": deviation, f"{name}_runs": values}


def _mean_correct(runs: Sequence[Attachment]) -> Any:
    return np.mean([run.labelled for run in runs], axis=0)


def _add_holm(rows: list[Row]) -> None:
    """Correct for the tests that share a table: one budget, one kind of test set."""
    tables = defaultdict(list)
    for row in rows:
        if "p" in row:
            tables[row["method"] == IN_GENRE, row["budget"], row["test"]].append(row)
    for table in tables.values():
        for row, adjusted in zip(table, holm([row["p"] for row in table]).tolist(), strict=True):
            row["p_holm"] = adjusted
