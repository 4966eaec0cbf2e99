import json
from dataclasses import replace

import numpy as np
import pytest

from core import evaluate, train
from core.cli.main import main
from core.encoder.cache import CachedEncoder
from core.encoder.encoder import load_encoder
from core.examples.samples import SAMPLES
from core.figures.experiments import curriculum_figure, figures_of
from core.figures.style import standalone_html
from core.lab.curricula import TAUGHT_ORDERS, Conditions, curriculum_race
from core.lab.experiment import Data, race, replay
from core.lab.lesson_runs import run_lesson
from core.lab.lessons import LESSONS, RECIPE, lesson_data
from core.lab.methods import BASES
from core.lab.outcome import Outcome
from core.lab.results import standings
from core.lab.trial import run_trial
from core.progress import silent


@pytest.fixture(scope="module")
def cache(small_encoder):
    return CachedEncoder(load_encoder(small_encoder))


@pytest.mark.parametrize("base", ["classroom", "fast"])
def test_a_trial_is_the_training_that_users_get(coffee, cache, small_encoder, base):
    recipe = replace(BASES[base].recipe, encoder=small_encoder, steps=9)
    trial = race(Data.of(coffee), recipe, ["stages", "none"], 2).queue[0]
    before = cache.encoder.encode(["hello"])
    outcome = run_trial(trial, cache)
    classifier = train(trial.training, **vars(trial.recipe))
    assert outcome.accuracy == pytest.approx(evaluate(classifier, trial.held_out).accuracy)
    assert np.array_equal(cache.encoder.encode(["hello"]), before)


def test_a_replay_shows_what_each_step_had_and_keeps_text_as_text(coffee, cache):
    examples = [one._replace(text=f"{one.text} </script><b>") for one in coffee[:30]]
    plan = replay(Data.of(examples), replace(BASES["classroom"].recipe, steps=12), "stages")
    [trial] = plan.queue
    outcome = Outcome.from_json(run_trial(trial, cache).to_json())
    frames, stages = outcome.replay.frames, outcome.replay.stages
    assert [frame.step for frame in frames] == list(range(13))
    assert [frame.counts for frame in frames[4::4]] == [[21, 0, 0], [21, 84, 0], [21, 84, 36]]
    for frame in frames[1:]:
        assert (
            np.bincount([stages[row] for row in frame.admitted], minlength=3).tolist()
            == frame.counts
        )
        assert set(frame.triplet.points) <= set(frame.admitted)
    page = standalone_html(figures_of(plan, standings(plan, {trial.key: outcome}))["replay"])
    assert b"</script><b>" not in page
    assert b"<script src" not in page


@pytest.mark.parametrize("name", LESSONS)
def test_a_lesson_reports_its_own_run(coffee, cache, name, monkeypatch):
    monkeypatch.setattr("core.lab.lessons.CURRICULUM_SEEDS", 2)
    data, choices = lesson_data(name, Data.of(coffee[:30])), list(LESSONS[name].choices)
    first, last = (
        run_lesson(name, choice, data, cache, silent) for choice in (choices[0], choices[-1])
    )
    assert first.finding != last.finding
    assert "nan" not in first.finding + last.finding


def test_easy_first_resists_wrong_labels_and_hard_first_does_not(coffee, cache):
    data = Data.of(coffee, SAMPLES["coffee_shop"].test_set()[::3])
    plan = curriculum_race(data, RECIPE, Conditions(0.4, steps=30), 2, TAUGHT_ORDERS[:3])
    table = standings(plan, {trial.key: run_trial(trial, cache) for trial in plan.queue})
    shuffled, easy, hard = (one.accuracy for one in table)
    assert hard < shuffled < easy
    assert [line.x0 for line in curriculum_figure(plan, table).layout.shapes] == [20, 25]


def test_the_command_resumes_from_its_folder(small_encoder, tmp_path, capsys):
    words = ["experiment", "race", str(SAMPLES["coffee_shop"].examples_file), "--json"]
    words += ["--methods=none,eda", "--steps=12", f"--encoder={small_encoder}", f"-o={tmp_path}"]
    assert main([*words, "--seeds=2"]) == 0
    first = json.loads(capsys.readouterr().out)
    assert main([*words, "--seeds=3"]) == 0
    output, notes = capsys.readouterr()
    assert "2 of 6 runs to do" in notes
    assert json.loads(output)["results"][1]["each_run"][:2] == first["results"][1]["each_run"]
    assert {"results.csv", "curves.html", "gains.html"} < {path.name for path in tmp_path.iterdir()}


def test_the_command_asks_before_taking_hours(capsys):
    file = str(SAMPLES["coffee_shop"].examples_file)
    assert main(["experiment", "race", file, "--base=paper", "--seeds=30"]) == 1
    assert "hours on two CPU cores; ask for less, or add --yes" in capsys.readouterr().err
