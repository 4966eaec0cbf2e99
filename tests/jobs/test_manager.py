import os
from dataclasses import replace

import pytest

from core import TenshotError, load
from core.jobs.results import ExportRequest
from core.jobs.task_names import tasks
from core.lab.experiment import Data, race
from core.lab.methods import BASES
from core.progress import TrainingStep
from core.workspace import example_edits
from core.workspace.archive import duplicate_project
from core.workspace.entries import Entries
from core.workspace.experiments import add_experiment, list_experiments
from core.workspace.messages import MessageLog
from core.workspace.runs import Status, list_runs
from tests.conftest import until


@pytest.fixture
def ready(app_project, coffee, small_encoder):
    project = app_project
    project.apply(example_edits.adding(project.entries(), "test", coffee))
    project.change_settings(encoder=small_encoder)
    return project


def train(jobs, project, seed):
    project.change_settings(seed=seed)
    return jobs.train(project)


def statuses(project):
    until(lambda: all(run.status != Status.ACTIVE for run in list_runs(project)))
    return [run.status for run in reversed(list_runs(project))]


def test_a_run_keeps_its_examples_story_and_model(jobs, ready, coffee):
    listed = jobs.preview("cpu", tasks.variants, coffee, ready.recipe()).result().variants
    ready.set_rejected([listed[0][:2]], True)
    run = jobs.train(ready)
    ready.change_settings(strictness=0.2)  # while it trains
    assert statuses(ready) == [Status.DONE]
    assert run.strictness() == 0.2
    history = run.history()
    assert run.examples() == coffee
    assert [added.size for added in history.additions[:2]] == [len(coffee), len(listed) - 1]
    _, variants, mixes = history.additions
    assert 0 < len(variants.points) <= variants.drawn < variants.size
    assert {point.text for point in variants.points} <= {variant.text for variant in listed[1:]}
    assert len(mixes.points) == mixes.drawn > 0
    assert history.map.shapes[-1].separation > history.map.shapes[0].separation
    [expected] = load(run.folder).predict("a latte please")
    assert jobs.preview("cpu", tasks.answer, run.model, "a latte please").result()[0] == expected


def test_runs_queue_and_can_be_cancelled(jobs, ready):
    first, second, third = (train(jobs, ready, seed) for seed in range(3))
    assert jobs.runs_ahead(third) == 2
    jobs.find(("train", second.key)).cancel()
    until(lambda: jobs.find(("train", first.key)).latest.get(TrainingStep))
    jobs.find(("train", first.key)).cancel()
    assert statuses(ready) == [Status.CANCELLED, Status.CANCELLED, Status.DONE]
    assert not first.folder.exists()


def test_a_dead_worker_fails_its_run_and_the_next_one_trains(jobs, ready):
    run = jobs.train(ready)
    train(jobs, ready, 1)
    until(lambda: jobs.find(("train", run.key)).latest.get(TrainingStep))
    os.kill(jobs._trainer._process.pid, 9)
    assert statuses(ready) == [Status.FAILED, Status.DONE]
    assert "memory" in list_runs(ready)[-1].error


def test_a_tasks_error_reaches_the_page_as_a_sentence(jobs):
    with pytest.raises(TenshotError, match="neither a folder"):
        jobs.download("./not/a/folder").result()


def test_an_unexpected_error_in_a_thread_fails_its_job(jobs):
    with pytest.raises(TenshotError, match=r"went wrong \(ZeroDivisionError\)"):
        jobs.start_thread(("dividing", None), lambda _: 1 / 0).result()


def test_an_experiment_gives_way_stops_and_resumes_without_redoing_runs(jobs, ready, coffee):
    recipe = replace(BASES["classroom"].recipe, encoder=ready.recipe().encoder, steps=100)
    plan = race(Data.of(coffee), recipe, ["none", "mixemb"], 5)
    stored = add_experiment(ready, "A race", plan)
    jobs.run_experiment(ready, stored)
    until(stored.outcomes)
    jobs.train(ready)
    assert statuses(ready) == [Status.DONE]
    jobs.cancel_experiment(stored)
    assert [experiment.status for experiment in list_experiments(ready)] == [Status.CANCELLED]
    stopped = stored.outcomes()
    [copy] = list_experiments(duplicate_project(ready))
    assert copy.status == Status.CANCELLED
    assert copy.outcomes().items() >= stopped.items()

    jobs.run_experiment(ready, stored)
    until(lambda: len(stored.outcomes()) > len(stopped))
    jobs.close()
    jobs.find(("experiment", stored.id)).ended.wait()
    kept = stored.outcomes()
    assert len(kept) < 10

    until(lambda: jobs._trainer._process is None)
    jobs.resume_experiments()
    until(lambda: list_experiments(ready)[0].status == Status.DONE)
    assert len(stored.outcomes()) == 10
    assert stored.outcomes().items() > kept.items()  # a rerun would have other timings


def test_every_task_runs_on_the_projects_device(jobs, trained_project):
    [run] = list_runs(trained_project)
    examples, recipe, log = run.examples(), run.recipe, MessageLog(trained_project)
    for task, *arguments in [
        (tasks.variants, examples, recipe),
        (tasks.augmentation_map, examples, [], recipe),
        (tasks.path_of_mixes, examples[:2], examples, recipe),
        (tasks.four_operations, examples[0], examples, recipe),
        (tasks.lesson, "luck", "Orders", Data.of(examples)),
        (tasks.course, "Title", Data.of(examples)),
        (tasks.answer, run.model, "hi"),
        (tasks.answer_batch, run.model, ["hi"]),
        (tasks.answer_unsaved, examples, recipe, "hi"),
        (tasks.discover, run.model, log.version(trained_project.entries())),
        (tasks.labelling_state, run.model, log.version(trained_project.entries()), []),
        (tasks.export, ExportRequest(run.model, False, Entries({}), None, {})),
        (tasks.student, run.model, log, {}),
    ]:
        with pytest.raises(TenshotError, match="no device “cuda:9”"):
            jobs.preview("cuda:9", task, *arguments).result()
