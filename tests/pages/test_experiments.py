from dataclasses import replace

from core.lab.experiment import Data, race
from core.lab.methods import BASES
from core.workspace.experiments import add_experiment, list_experiments
from core.workspace.runs import Status
from tests.pages.conftest import words_on


def test_a_race_that_another_copy_of_the_app_began_runs_until_that_cancels_it(
    open_page, jobs, app_project, coffee, small_encoder
):
    recipe = replace(BASES["classroom"].recipe, encoder=small_encoder, steps=100)
    plan = race(Data.of(coffee), recipe, ["none", "mixemb"], 10)
    stored = add_experiment(app_project, "A race", plan)  # as it is found after a restart
    words = words_on(open_page("lab", app_project, section="Race"))
    assert "The work goes on" in words and "Stopped" not in words

    stored.mark(Status.CANCELLED)
    jobs.find(("experiment", stored.id)).result()
    assert list_experiments(app_project)[0].status == Status.CANCELLED
    assert "Stopped after" in words_on(open_page("lab", app_project, section="Race"))
