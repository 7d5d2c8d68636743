"""SIGKILL for the command's whole process group, at seeded moments while it has work under way.

Three kills run by default. GENRESPARK_KILLS=all runs twenty.
"""

import json
import os
import random
import re
import time

import pytest

from tests.cluster.crawls import KEEP, add_pieces, assert_readable, small_crawl
from tests.cluster.processes import GENRESPARK, Program, environment
from tests.corpus.corpora import everything, filter_here

FEW = [("disk", "add", 2), ("s3", "add", 1)]
ALL = [("disk", "add", 8), ("s3", "add", 6), ("disk", "overwrite", 3), ("s3", "overwrite", 3)]

_PIECES = 3
# What a run leaves in place: its plan, and each task's three data files and receipt.
_STEP = re.compile(r"part-\d.*\.parquet$|/(plans|receipts)/")
_STEPS = 1 + 4 * _PIECES


class OnDisk:
    def __init__(self, folder):
        self.folder = folder
        self.crawl, self.out, self.variables = folder / "crawl", folder / "out", {}

    def publish(self, paths):
        pass

    def names(self):
        return {f"{parent}/{name}" for parent, _, names in os.walk(self.out) for name in names}

    def seen(self):
        return self.out


class OnS3:
    def __init__(self, folder, store):
        self.folder, self.store, self.variables = folder, store, store.variables
        self.crawl, self.out = store.new_folder(), store.new_folder()

    def publish(self, paths):
        for path in paths:
            self.store.upload(path, f"{self.crawl}/{path.name}")

    def names(self):
        return self.store.names(self.out)

    def seen(self):
        return self.store.download(self.out, self.folder / "seen")


def start(place, options):
    command = [*GENRESPARK, "filter", place.crawl, place.out, "--keep", KEEP, *options]
    return Program(command, place.folder / "log", env=environment(**place.variables))


def kill_a_run(place, options, draw):
    """Kill soon after a drawn step, so that the moment does not depend on the machine's speed.

    Returns whether the kill left the run unfinished.
    """
    before, step, delay = place.names(), draw.randint(1, _STEPS), draw.uniform(0, 0.05)

    def steps_done():
        return sum(bool(_STEP.search(name)) for name in place.names() - before)

    with start(place, options) as run:
        if run.runs_until(steps_done, 0.25) and run.runs_until(lambda: steps_done() >= step, 0.02):
            time.sleep(delay)
        assert run.poll() in (None, 0, 3), run.said
    left = [name for name in place.names() if re.search(r"/plans/|/draft/|journal\.json", name)]
    print(f"killed {delay:.3f} s after step {step}, {'unfinished' if left else 'too late'}")
    return bool(left)


@pytest.mark.parametrize(
    ("where", "case", "kills"), ALL if os.environ.get("GENRESPARK_KILLS") == "all" else FEW
)
def test_after_kills_a_rerun_gives_the_rows_of_a_clean_run(request, tmp_path, where, case, kills):
    place = OnS3(tmp_path, request.getfixturevalue("store")) if where == "s3" else OnDisk(tmp_path)
    crawl, draw = small_crawl(tmp_path / "crawl"), random.Random(f"{where} {case}")
    place.publish(crawl.iterdir())
    options, old = [], None
    if case == "overwrite":
        filter_here(place.crawl, place.out, keep="fiction")
        options, old = ["--overwrite"], everything(place.seen())

    landed = 0
    for _ in range(4 * kills):
        # Each run gets new files, so that there is work to interrupt however far the last one got.
        place.publish(add_pieces(crawl, _PIECES))
        landed += (is_unfinished := kill_a_run(place, options, draw))
        assert_readable(seen := place.seen())
        if old and not is_unfinished:
            old = everything(seen)
        elif old and any(name.endswith("journal.json") for name in place.names()):
            old = None  # killed during the swap, which the next run finishes
        elif old:
            assert everything(seen) == old
        if landed == kills:
            break
    assert landed == kills

    rerun = start(place, options).finish()
    assert rerun.returncode in (0, 3), rerun.said
    filter_here(place.crawl, tmp_path / "clean", keep=KEEP)
    seen = place.seen()
    assert everything(seen) == everything(tmp_path / "clean")
    records = [json.loads(path.read_text()) for path in seen.glob("runs/*")]
    recorded = [name for record in records for name in record["outputs"]["posteriors"]]
    assert sorted(recorded) == sorted(f"posteriors/{p.name}" for p in seen.glob("posteriors/*"))
