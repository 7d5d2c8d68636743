"""Write a study's sets as CoNLL-U, and list the trainings they call for."""

from collections import defaultdict

from genrespark.parsing.settings import Settings
from genrespark.parsing.study import Study
from genrespark.parsing.study_folder import (
    TAGGER,
    StudyFolder,
    digest,
    held_out_file,
    training_file,
)
from genrespark.parsing.training import Training
from genrespark.parsing.training_sets import Chooser, TrainingSet, conditions, with_documents
from genrespark.parsing.treebank import to_conllu


def plan(folder: StudyFolder, study: Study, settings: Settings) -> dict[TrainingSet, Training]:
    """Each training set's training. Sets with the same contents share one."""
    shared = digest(folder.read(TAGGER), *_write_parts(folder, study))
    alike: dict[str, list[TrainingSet]] = defaultdict(list)
    for name, chosen in _training_sets(folder, study, settings).items():
        folder.write(name, data := to_conllu(chosen.documents(study)))
        alike[digest(data)].append(chosen)

    trainings: dict[TrainingSet, Training] = {}
    for contents, sets in alike.items():
        train = training_file(sets[0])
        tests = sorted({name for each in sets for name in files_to_parse(each, study).values()})
        trainings |= dict.fromkeys(
            sets, folder.training(train, tests, settings.parser, shared + contents)
        )
    return trainings


def files_to_parse(training_set: TrainingSet, study: Study) -> dict[tuple[str, str], str]:
    """Its genre's test sets, or for a baseline all of them, by genre and kind."""
    return {
        (genre, kind): held_out_file(genre, kind)
        for genre, kind in study.test_sets
        if training_set.genre in (None, genre)
    }


def _write_parts(folder: StudyFolder, study: Study) -> list[bytes]:
    """Write the pool and the held-out sets, and return the latter's contents."""
    folder.write("pool.conllu", to_conllu(study.take(study.pool)))
    contents = []
    for genre, split in study.splits.items():
        for part, positions in vars(split).items():
            if positions:
                contents.append(to_conllu(study.take(positions)))
                folder.write(held_out_file(genre, part), contents[-1])
    return contents


def _training_sets(folder: StudyFolder, study: Study, settings: Settings) -> dict[str, TrainingSet]:
    """By file name. Those that an earlier run chose are not chosen again."""
    chooser = Chooser(study, folder.tagger())
    wanted = {training_file(condition): condition for condition in conditions(study, settings)}
    rankings = folder.state.rankings
    for name, condition in wanted.items():
        if name not in rankings:
            rankings[name] = chooser.rank(condition)
    folder.save(wanted)
    return {name: with_documents(condition, rankings[name]) for name, condition in wanted.items()}
