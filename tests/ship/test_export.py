import json
import re
import subprocess
import sys

import pytest
import transformers

from core import TenshotError, evaluate, export, load, train
from core.cli.main import main
from core.examples.log import tally
from core.progress import silent
from core.ship.student import train_and_compare
from tests.off_topic import OFF_TOPIC_ROWS

ONLY_ITS_REQUIREMENTS = """
import sys
for name in "torch transformers sklearn scipy nltk pandas streamlit onnx tenshot core yaml".split():
    sys.modules[name] = None
"""


@pytest.fixture(autouse=True)
def fewer_probes(monkeypatch):
    monkeypatch.setattr("core.ship.export.PROBES", 200)


def test_the_cards_snippet_runs_without_torch_or_tenshot(exported, classifier, coffee_test):
    card = (exported / "README.md").read_text(encoding="utf-8")
    [snippet] = re.findall(r"```python\n(.*?)```", card, re.DOTALL)
    script = ONLY_ITS_REQUIREMENTS + snippet.replace("your message", "when do you open")
    output = subprocess.check_output([sys.executable, "-c", script], cwd=exported, text=True)
    assert output.split()[0] == "opening_hours"
    assert f"Handled right: {evaluate(classifier, coffee_test).handled:.1%}" in card
    assert all(intent in card for intent in classifier.intents)


def test_python_the_command_and_the_export_agree(
    classifier, saved_model, exported, hard_texts, assert_alike, capsys
):
    expected = classifier.predict(hard_texts)
    for model in (classifier, load(exported)):
        assert_alike([model.predict(text)[0].to_dict() for text in hard_texts], expected)
    for folder in (saved_model, exported):
        assert main(["predict", str(folder), "--json", *hard_texts]) == 0
        assert_alike(map(json.loads, capsys.readouterr().out.splitlines()), expected)


def test_int8_is_measured_and_answers_alike_alone_and_in_a_batch(
    classifier, coffee_test, hard_texts, assert_alike, tmp_path
):
    summary = export(classifier, tmp_path, int8=True, test=coffee_test)
    model = load(tmp_path)
    assert summary.scores == evaluate(model, coffee_test)
    assert summary.scores.accuracy >= evaluate(classifier, coffee_test).accuracy - 0.02
    assert_alike(
        [model.predict(text)[0].to_dict() for text in hard_texts], model.predict(hard_texts)
    )


def test_int8_is_refused_where_it_costs_too_much(classifier, tmp_path, monkeypatch):
    monkeypatch.setattr("core.graph.int8.MAX_WEIGHT", 1)  # as if it had two bits
    with pytest.raises(TenshotError, match="int8 would cost"):
        export(classifier, tmp_path / "out", int8=True)
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("kind", ["mpnet", "albert"])
def test_other_encoders_and_the_papers_network_export(
    kind, tokenizer, coffee, hard_texts, assert_alike, tmp_path
):
    sizes = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2}
    config = transformers.AutoConfig.for_model(
        kind, vocab_size=len(tokenizer), intermediate_size=32, **sizes
    )
    transformers.AutoModel.from_config(config).save_pretrained(tmp_path / "in")
    tokenizer.save_pretrained(tmp_path / "in")
    model = train(coffee[::3], "paper", encoder=str(tmp_path / "in"), steps=3, pooling="all-layers")
    export(model, tmp_path / "out")
    assert b"encoder.py" not in (tmp_path / "out" / "encoder.onnx").read_bytes()
    answers = load(tmp_path / "out").predict(hard_texts)
    assert_alike([one.to_dict() for one in answers], model.predict(hard_texts))


def test_an_export_never_replaces_the_trained_model(model_copy, exported, capsys):
    assert main(["export", str(model_copy), "-o", str(model_copy)]) == 1
    assert "would overwrite" in capsys.readouterr().err
    with pytest.raises(TenshotError, match="would be lost"):
        export(load(model_copy), model_copy)
    assert load(model_copy).encoder.kind == "trained"
    with pytest.raises(TenshotError, match="Only a trained"):
        export(load(exported), model_copy / "again")


def test_off_topic_rows_alone_are_a_test_set(
    saved_model, classifier, coffee_log, tmp_path, monkeypatch
):
    monkeypatch.setattr("core.training.student.SCRAMBLED", 10)
    monkeypatch.setattr("core.training.student.MIN_STEPS", 10)
    rows = OFF_TOPIC_ROWS
    assert export(classifier, tmp_path / "out", test=rows).scores.out_of_scope_refused > 0.8
    folders, log = (saved_model, tmp_path / "student"), tally(coffee_log)
    result = train_and_compare(classifier, folders, log, rows, silent)
    assert (result.teacher.accuracy, result.teacher.off_topic_refused > 0.8) == (None, True)
    lax = result.at(0)
    assert (result.teacher.handled > 0.8, lax.teacher.handled, lax.student.handled) == (True, 0, 0)


def test_an_export_reads_built_in_values_from_the_given_moment(small_encoder, tmp_path):
    rows = [("book a table", "book"), ("reserve a seat", "book"), ("hi", "greet"), ("yo", "greet")]
    export(train(rows, encoder=small_encoder, steps=3, built_in=["date"]), tmp_path)
    script = f"""{ONLY_ITS_REQUIREMENTS}
from datetime import datetime
from tenshot_model import load
print(load().predict("book it in two days", now=datetime(2030, 5, 1))[0].entities[0].value)
"""
    output = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True)
    assert output.strip() == "2030-05-03"
    assert "text2num" in (tmp_path / "requirements.txt").read_text()
