import json
import os
import subprocess
import sys

import pytest

from core import TenshotError, load
from core.model.folder import FILES, MANIFEST

KILLED_WHILE_REPLACING = """
import os, pathlib, sys
from core import load
model = load(sys.argv[1]).with_replies({"opening_hours": "At nine."})
model.vectors[:] *= 0.999  # so that a second file differs from the old model's
move = pathlib.Path.replace
def move_or_die(source, target):
    move(source, target)
    if target.name in ("tenshot.json", "head.safetensors"):
        os._exit(9)
pathlib.Path.replace = move_or_die
model.save(sys.argv[1])
"""
FORKING = """
import os, signal, sys
from core import load
model = load(sys.argv[1])
if child := os.fork():
    assert os.waitpid(child, 0)[1] == 0
else:
    signal.alarm(60)
print(model.predict("when do you open")[0].intent)
"""
TEXTS = ["a flat white please", "wen do u close", "", "¿dónde está?"]


def test_a_saved_model_predicts_what_it_did_before(classifier, saved_model):
    loaded = load(saved_model, "cpu")
    assert loaded.predict(TEXTS) == classifier.predict(TEXTS)
    assert loaded.nearest(TEXTS[0]) == classifier.nearest(TEXTS[0])
    assert loaded.recipe == classifier.recipe


@pytest.mark.parametrize("name", [MANIFEST, *FILES])
def test_a_truncated_or_missing_file_is_named(model_copy, name):
    (model_copy / name).write_bytes((model_copy / name).read_bytes()[:-9])
    with pytest.raises(TenshotError, match=f"damaged.*{name}"):
        load(model_copy)
    (model_copy / name).unlink()
    with pytest.raises(TenshotError, match=f"damaged.*{name}"):
        load(model_copy)


def test_a_newer_model_is_refused_and_not_overwritten(classifier, model_copy):
    newer = json.dumps(json.loads((model_copy / MANIFEST).read_text()) | {"version": 99})
    (model_copy / MANIFEST).write_text(newer)
    for attempt in (load, classifier.save):
        with pytest.raises(TenshotError, match="version 99"):
            attempt(model_copy)
    assert (model_copy / MANIFEST).read_text() == newer


def test_saving_over_a_model_keeps_other_files(classifier, model_copy):
    (model_copy / "notes.txt").write_text("mine")
    classifier.save(model_copy)
    assert {path.name for path in model_copy.iterdir()} == {MANIFEST, *FILES, "notes.txt"}


def test_saving_refuses_a_folder_that_is_not_a_model(classifier, tmp_path):
    (tmp_path / "config.json").write_text("mine")
    for target in (tmp_path, tmp_path / "config.json"):
        with pytest.raises(TenshotError, match="choose a"):
            classifier.save(target)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_a_kill_while_replacing_a_model_leaves_the_new_one(model_copy, pytestconfig):
    command = [sys.executable, "-c", KILLED_WHILE_REPLACING, model_copy]
    assert subprocess.call(command, cwd=pytestconfig.rootpath) == 9
    assert load(model_copy).replies == {"opening_hours": "At nine."}
    assert {path.name for path in model_copy.iterdir()} == {MANIFEST, *FILES}


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this system cannot fork")
def test_a_forked_process_answers_and_exits(saved_model, pytestconfig):
    command = [sys.executable, "-c", FORKING, saved_model]
    threads = os.environ | {"OMP_NUM_THREADS": "2"}
    output = subprocess.check_output(command, cwd=pytestconfig.rootpath, env=threads, text=True)
    assert output.split() == ["opening_hours"] * 2
