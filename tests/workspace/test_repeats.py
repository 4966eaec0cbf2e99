"""A write that comes twice from one drawing of a page is made once."""

from functools import partial

import pytest

from core import Example
from core.examples.samples import SAMPLES
from core.lab.experiment import Data, race
from core.recipe import Recipe
from core.workspace import example_edits
from core.workspace.archive import duplicate_project
from core.workspace.database import RepeatError
from core.workspace.experiments import add_experiment
from core.workspace.project import ConflictError
from core.workspace.projects import create_project, newest_id, open_sample
from core.workspace.runs import begin_run


def dump(project):
    with project.database.reading() as connection:
        return list(connection.iterdump())


@pytest.mark.parametrize("is_empty", [True, False])
@pytest.mark.parametrize("write", ["add", "sample", "create", "duplicate", "train", "race"])
def test_a_repeated_write_is_refused_and_stores_nothing(project, coffee, write, is_empty):
    project.apply(example_edits.adding(project.entries(), "", [] if is_empty else coffee[-1:]))
    seen, newest = project.entries(), newest_id(project.database)
    plan = race(Data.of(coffee), Recipe(), ["none", "mixemb"], 2)
    click = {
        "add": partial(project.apply, example_edits.adding(seen, "", coffee)),
        "sample": partial(open_sample, project, SAMPLES["coffee_shop"], seen, newest),
        "create": partial(create_project, project.database, project.name, newest),
        "duplicate": partial(duplicate_project, project, newest),
        "train": partial(begin_run, project, coffee, Recipe()),
        "race": partial(add_experiment, project, "", plan),
    }[write]
    _made = click()  # a run is active for as long as its lock is held
    stored = dump(project)
    with pytest.raises(RepeatError):
        click()
    assert dump(project) == stored


def test_two_keys_cannot_give_one_message_two_intents(project):
    seen = project.entries()
    project.apply(example_edits.adding(seen, "", [Example("hi", "greet")]))
    with pytest.raises(ConflictError):
        project.apply(example_edits.adding(seen, "", [Example("Hi!", "leave")]))
    project.apply(example_edits.adding(seen, "", [Example("bye", "leave")]))
    assert project.entries().examples == [("hi", "greet"), ("bye", "leave")]
