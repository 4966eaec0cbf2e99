"""Kill a process while it edits a project and saves runs, then check that nothing confirmed is lost."""

import argparse
import random
import shutil
import subprocess
import sys
import time
from collections import Counter
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from core import load
from core.assets import ROOT
from core.examples.samples import SAMPLES
from core.jobs.manager import JobManager
from core.model.folder import FILES, read_manifest, replacing
from core.workspace import example_edits
from core.workspace.database import Database
from core.workspace.entries import Edit, Entry
from core.workspace.projects import create_project, list_projects, open_sample
from core.workspace.runs import Status, begin_run, list_runs

ROWS_PER_EDIT = 50
EDITS_PER_RUN = 15


def work_until_killed(home: Path, round_: str) -> None:
    """Print each thing once the workspace has confirmed it.

    A run saves a copy of the first model through the real saving code, so that the kills land on
    writes and not on arithmetic.
    """
    [project] = list_projects(Database(home))
    first = list_runs(project)[-1]
    manifest, history, examples = read_manifest(first.folder), first.history(), first.examples()
    print("ready", flush=True)
    for number in count():
        name = f"edit-{round_}-{number}"
        project.apply(Edit(name, added=[Entry(f"{name} {n}", "a") for n in range(ROWS_PER_EDIT)]))
        print(name, flush=True)
        if number % EDITS_PER_RUN == EDITS_PER_RUN - 1:
            run, lock = begin_run(project, examples, first.recipe)
            with replacing(run.folder, "trained") as (scratch, copied):
                copied.update(manifest)
                for file in FILES:
                    shutil.copy(first.folder / file, scratch)
            run.finish(Status.DONE, history)
            lock.release()
            print(run.key, flush=True)


def stress(home: Path, kills: int, encoder: str | None = None) -> Counter[str]:
    jobs = JobManager(home)
    project = open_sample(create_project(jobs.database), SAMPLES["coffee_shop"])
    project.change_settings(encoder=encoder)
    first = jobs.train(project)
    job = jobs.find(("train", first.key))
    assert job
    job.result()
    jobs.close()
    expected = load(first.folder).predict("when do you open")

    tally: Counter[str] = Counter()
    delays = random.Random(0)
    for round_ in range(kills):
        command = [sys.executable, "-m", __spec__.name, "--victim", str(home), str(round_)]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, cwd=ROOT) as victim:
            assert victim.stdout and victim.stdout.readline() == "ready\n"
            time.sleep(delays.uniform(0, 0.6))
            assert victim.poll() is None
            victim.kill()
            confirmed = set(victim.stdout.read().split())

        [project] = list_projects(Database(home))
        entries = project.entries()
        edits = Counter(e.text.split()[0] for e in entries.examples if e.intent == "a")
        assert set(edits.values()) <= {ROWS_PER_EDIT}, "an edit was half saved"
        runs = list_runs(project)
        done = [run for run in runs if run.status == Status.DONE]
        assert confirmed <= edits.keys() | {run.key for run in done}, "something confirmed is gone"
        assert {run.status for run in runs} <= {Status.DONE, Status.INTERRUPTED}
        assert load(done[0].folder).predict("when do you open") == expected
        tally.update(
            kills=1, edits=len(edits), runs=len(done) - 1, interrupted=len(runs) - len(done)
        )
        project.apply(example_edits.deleting(entries, "tidying", entries.ids_of("a")))
        for run in runs[:-1]:
            run.delete()
    return tally


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--victim", nargs=2, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.victim:
        work_until_killed(Path(options.victim[0]), options.victim[1])
    with TemporaryDirectory() as home:
        print("Nothing was lost:", dict(stress(Path(home), options.kills)))


if __name__ == "__main__":
    main()
