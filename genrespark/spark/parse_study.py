"""The parser study from start to finish. Each training is one Spark task."""

import json
import threading
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from genrespark.corpus.folder import claim
from genrespark.features.topics import TopicModel
from genrespark.parsing import treebank
from genrespark.parsing.inputs import read_treebanks
from genrespark.parsing.parser import udpipe
from genrespark.parsing.plan import plan
from genrespark.parsing.results import study_results
from genrespark.parsing.settings import Settings
from genrespark.parsing.study import Study, divide, tested_genres, topic_shares
from genrespark.parsing.study_folder import TAGGER, State, StudyFolder, fingerprint
from genrespark.parsing.training import Training
from genrespark.parsing.treebank import Say
from genrespark.report.study_figure import samples_figure
from genrespark.report.study_report import FIGURE, study_report
from genrespark.spark.session import session
from genrespark.spark.spark_nlp import train_tagger
from genrespark.spark.tasks import map_items
from genrespark.spark.train_tagger_job import tagged_sentences

REPORT = "report.md"
_SECONDS_BETWEEN_NEWS = 120


def parse_study(
    treebanks: Sequence[str], out: str, settings: Settings, *, overwrite: bool, say: Say
) -> dict[str, Any]:
    """Run or resume a study, and return what it writes to `results.json`."""
    udpipe()
    design = settings.design
    with claim(out, treebanks) as claimed:
        folder = StudyFolder(claimed)
        documents = treebank.load(read_treebanks(treebanks, exclude=folder.path), design, say)
        genres = tested_genres(documents, design, say)
        column = treebank.tag_column(documents)
        state = None if overwrite else folder.resumable(fingerprint(documents), design)
        model = TopicModel([treebank.tokens_of(documents)], seed=design.seed)
        if state is None:
            splits = divide(documents, genres, topic_shares(model, documents), design).splits
            state = State(fingerprint(documents), design, splits)
        study = Study(documents, design, state.splits)
        settings = replace(settings, budgets=study.budgets(settings.budgets))

        folder.begin(state, settings)
        _ensure_tagger(folder, study, column, say)
        trainings = plan(folder, study, settings)
        _train(folder, list(dict.fromkeys(trainings.values())), say)

        found = study_results(folder, study, settings, trainings, model)
        folder.write("results.json", json.dumps(found, indent=1, ensure_ascii=False).encode())
        if found["samples"]:
            folder.write(FIGURE, samples_figure(found["samples"]))
        folder.write(REPORT, study_report(found).encode())
        folder.record(settings, complete=True, trainings=len(set(trainings.values())))
        return found


def _ensure_tagger(folder: StudyFolder, study: Study, column: str, say: Say) -> None:
    """Spark NLP trains without a seed, so a resumed study must keep its first tagger."""
    if folder.state.has_tagger and folder.has(TAGGER):
        return
    say(f"Training a tagger on the {study.words(study.untested):,} words outside the test sets.")
    sentences = tagged_sentences(study.take(study.untested), column)
    with session("spark-nlp") as spark:
        folder.write(TAGGER, train_tagger(spark, sentences).to_bytes())
    folder.state.has_tagger = True
    folder.save()


def _train(folder: StudyFolder, trainings: Sequence[Training], say: Say) -> None:
    waiting = [training for training in trainings if not folder.has(training.outcome)]
    say(f"Parsers to train: {len(waiting):,} of {len(trainings):,}.")
    if not waiting:
        return
    folder.save(f"{each.parses}/{test}.gz" for each in waiting for test in each.tests)
    ended = threading.Event()

    def report_progress() -> None:
        while not ended.wait(_SECONDS_BETWEEN_NEWS):
            done = sum(folder.has(training.outcome) for training in trainings)
            say(f"Trained {done:,} of {len(trainings):,}.")

    threading.Thread(target=report_progress, daemon=True).start()
    try:
        with session() as spark:
            map_items(spark, waiting, Training.run, as_udf=False)
    finally:
        ended.set()
