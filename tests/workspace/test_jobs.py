import os
import time
from dataclasses import replace

import pytest

from core import TenshotError, load
from core.lab.experiment import Data, race
from core.lab.methods import BASES
from core.workspace import tasks
from core.workspace.archive import duplicate_project
from core.workspace.experiments import list_experiments
from core.workspace.runs import Status, list_runs
from core.workspace.studio import Studio


@pytest.fixture(scope="module")
def studio(tmp_path_factory):
    studio = Studio(tmp_path_factory.mktemp("studio"))
    yield studio
    studio.close()


@pytest.fixture
def ready(project, coffee, small_encoder):
    project.apply(project.entries().adding("test", coffee))
    project.change_settings(encoder=small_encoder)
    return project


def until(condition):
    deadline = time.monotonic() + 120
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return value


def statuses(project):
    until(lambda: all(run.status != Status.ACTIVE for run in list_runs(project)))
    return [run.status for run in reversed(list_runs(project))]


def test_a_run_keeps_its_examples_story_and_model(studio, ready, coffee):
    listed = studio.preview(tasks.variants, coffee, ready.recipe()).result()
    ready.set_rejected([listed[0][:2]], True)
    run = studio.train(ready)
    assert statuses(ready) == [Status.DONE]
    story = run.story()
    assert run.examples() == coffee
    assert [added.size for added in story.additions[:2]] == [len(coffee), len(listed) - 1]
    assert story.map.shapes[-1].separation > story.map.shapes[0].separation
    [expected] = load(run.folder).predict("a latte please")
    assert studio.preview(tasks.answer, run.folder, "a latte please").result()[0] == expected


def test_runs_queue_and_can_be_cancelled(studio, ready):
    first, second, third = (studio.train(ready) for _ in range(3))
    assert studio.runs_ahead(studio.job_of(third)) == 2
    studio.cancel(second)
    until(lambda: studio.job_of(first).steps)
    studio.cancel(first)
    assert statuses(ready) == [Status.CANCELLED, Status.CANCELLED, Status.DONE]
    assert not first.folder.exists()


def test_a_dead_worker_fails_its_run_and_the_next_one_trains(studio, ready):
    run = studio.train(ready)
    studio.train(ready)
    until(lambda: studio.job_of(run).steps)
    os.kill(studio._trainer._process.pid, 9)
    assert statuses(ready) == [Status.FAILED, Status.DONE]
    assert "memory" in list_runs(ready)[-1].error


def test_a_tasks_error_reaches_the_page_as_a_sentence(studio):
    with pytest.raises(TenshotError, match="neither a folder"):
        studio.preview(tasks.download, "./not/a/folder").result()


def test_an_experiment_gives_way_stops_and_resumes_without_redoing_runs(ready, home, coffee):
    recipe = replace(BASES["classroom"].recipe, encoder=ready.recipe().encoder, steps=150)
    plan = race(Data.of(coffee), recipe, ["none", "mixemb"], 6)
    first = Studio(home)
    stored = first.lab.start(ready, "A race", plan)
    until(stored.outcomes)
    first.train(ready)
    assert statuses(ready) == [Status.DONE]
    first.lab.cancel(stored)
    assert [one.status for one in list_experiments(ready)] == [Status.CANCELLED]
    stopped = stored.outcomes()
    [copy] = list_experiments(duplicate_project(ready))
    assert copy.status == Status.CANCELLED
    assert copy.outcomes().items() >= stopped.items()

    first.lab.resume(ready, stored)
    until(lambda: len(stored.outcomes()) > len(stopped))
    first.close()
    until(lambda: first.lab.job_of(stored) is None)
    kept = stored.outcomes()
    assert len(kept) < 12

    second = Studio(home)
    second.lab.resume_interrupted()
    until(lambda: list_experiments(ready)[0].status == Status.DONE)
    second.close()
    assert len(stored.outcomes()) == 12
    assert stored.outcomes().items() > kept.items()  # a rerun would have other timings
