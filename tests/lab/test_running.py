import json
from dataclasses import replace

import numpy as np
import pytest

from core import evaluate, train
from core.cli.main import main
from core.encoder.cache import CachedEncoder
from core.encoder.encoder import load_encoder
from core.examples.samples import SAMPLES, TEACHING_SAMPLE
from core.figures.experiments import curriculum_figure, figures_of
from core.figures.style import standalone_html
from core.lab.curricula import TAUGHT_ORDERS, Conditions, curriculum_race
from core.lab.experiment import Data, race, replay
from core.lab.lesson_runs import run_lesson
from core.lab.lessons import RECIPE, WITH_HABIT, lesson_data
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


def test_exchanging_habits_helps_on_the_slides_sample_and_eda_does_not(cache):
    sample = SAMPLES[TEACHING_SAMPLE]
    data = lesson_data(Data.of(sample.examples(), sample.test_set()))
    result = run_lesson("habits", WITH_HABIT, data, cache, silent)
    _, eda, exchanged = standings(result.experiment, result.outcomes)
    assert result.answer == "Exchanged habits"
    assert min(exchanged.gains_by_seed) > 0.1 > 0.03 > max(eda.gains_by_seed)
    cause, _, fooled, cure, *_ = result.sentences
    opener = fooled.text.removesuffix(fooled.source)
    assert cause.text.startswith(opener) and cure.text.startswith(opener)
    assert cause.intent in fooled.remark and cause.intent not in (fooled.intent, cure.intent)


def test_the_curriculum_lesson_shows_sentences_that_really_are_mislabelled(coffee, cache):
    data, choice = Data.of(coffee[:30]), "Wrong labels, short run"
    easy, hard, *wrong = run_lesson("curriculum", choice, data, cache, silent).sentences
    assert {easy[1:3], hard[1:3]} < set(coffee)
    assert wrong and all(dict(coffee)[row.text] in row.remark for row in wrong)
    assert not {row[1:3] for row in wrong} & set(coffee)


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
