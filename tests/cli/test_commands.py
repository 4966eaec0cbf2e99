import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from core import read_examples, train, write_into
from core.cli.main import main
from core.examples.samples import SAMPLES
from core.formats.tables.delimited import write_csv

COFFEE = SAMPLES["coffee_shop"]


@pytest.fixture
def run(capsys):
    def lines(*words):
        assert main([str(word) for word in words]) == 0
        output = capsys.readouterr().out.splitlines()
        return [json.loads(line) for line in output] if "--json" in words else output

    return lines


def test_train_then_predict(run, small_encoder, tmp_path):
    [summary] = run(
        "train", COFFEE.examples_file, "-o", tmp_path, "--encoder", small_encoder, "--json"
    )
    assert (summary["intents"], summary["examples"]) == (6, 60)
    [answer] = run("predict", tmp_path, "--json", "when do you open")
    assert answer["intent"] == answer["ranking"][0]["intent"] == "opening_hours"
    assert answer["confidence"] == answer["ranking"][0]["confidence"]
    assert len(answer["ranking"]) == 6


def test_predict_counts_dates_from_now(run, small_encoder, tmp_path, capsys):
    rows = [("book a table", "book"), ("reserve a seat", "book"), ("hi", "greet"), ("yo", "greet")]
    train(rows, encoder=small_encoder, steps=3, built_in=["date"]).save(tmp_path)
    [answer] = run(
        "predict", tmp_path, "--json", "book tomorrow", "--now", "2030-05-01T23:00-08:00"
    )
    assert [entity["value"] for entity in answer["entities"]] == ["2030-05-02"]
    assert main(["predict", str(tmp_path), "book tomorrow", "--now", "soon"]) != 0
    assert "give a moment" in capsys.readouterr().err


def test_a_txt_file_gets_one_answer_per_line(run, saved_model, tmp_path):
    (tmp_path / "a.txt").write_text("text,intent\n\na latte, please\n")
    answers = run("predict", saved_model, "--file", tmp_path / "a.txt", "--json")
    assert [answer["text"] for answer in answers] == ["text,intent", "", "a latte, please"]
    assert [answer["intent"] for answer in answers[1:]] == [None, "order_drink"]


def test_evaluate_reports_overall_and_per_intent(run, saved_model):
    [scores] = run("evaluate", saved_model, COFFEE.test_file, "--json")
    assert min(scores["accuracy"], scores["macro_f1"]) > 0.9
    assert scores["intents"]["find_store"]["examples"] == 30
    assert (
        f"Handled right: {scores['handled']:.1%}"
        in run("evaluate", saved_model, COFFEE.test_file)[-1]
    )


def test_a_refused_text_shows_no_confidence(run, saved_model):
    assert run("predict", saved_model, "explain gravity") == ["out_of_scope\t-\texplain gravity"]


def test_augment_lists_variants(run):
    variants = run(
        "augment", COFFEE.examples_file, "--operations", "swap", "--variants", 1, "--json"
    )
    assert list(variants[0]) == ["source", "text", "intent", "operation"]
    assert {variant["operation"] for variant in variants} == {"swap"}
    assert len({variant["source"] for variant in variants}) == len(variants)


def test_download_names_the_folder(run):
    [fetched] = run("download", "--preset", "fast", "--json")
    assert Path(fetched["folder"], "model.safetensors").is_file()


@pytest.mark.parametrize(
    ("content", "flags", "cause"),
    [
        (b"", [], "empty"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)), [], "not readable text"),
        (b"id,intent\n1,a\n2,b\n", [], "no text column"),
        (b"text,intent\nhi,a\nhello,a\n", [], "only one intent"),
        (b"text,intent\nhi,a\nbye,b\n", ["--device", "tpu"], "no device"),
        (b"text,intent\nhi,a\nbye,b\n", ["--encoder", "./not/a/folder"], "neither a folder"),
    ],
)
def test_bad_input_is_one_line_and_writes_nothing(content, flags, cause, tmp_path, capsys):
    (tmp_path / "in.csv").write_bytes(content)
    assert main(["train", str(tmp_path / "in.csv"), "-o", str(tmp_path / "out"), *flags]) == 1
    output, errors = capsys.readouterr()
    [line] = errors.splitlines()
    assert cause in line
    assert not output
    assert not (tmp_path / "out").exists()


def test_an_encoder_that_cannot_be_fetched_is_one_line(tmp_path):
    offline = os.environ | {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path)}
    command = [Path(sys.executable).with_name("tenshot"), "download"]
    result = subprocess.run(command, env=offline, capture_output=True, check=False)
    [line] = result.stderr.splitlines()
    assert result.returncode == 1
    assert b"could not be downloaded" in line


def test_convert_goes_there_and_back(run, coffee, tmp_path):
    run("convert", COFFEE.examples_file, "-o", tmp_path / "a.xlsx")
    [summary] = run("convert", tmp_path / "a.xlsx", "-o", tmp_path / "b.csv", "--json")
    assert (summary["intents"], summary["examples"], summary["changes"]) == (6, 60, [])
    assert (tmp_path / "b.csv").read_bytes().startswith(b"text,intent")
    assert read_examples(tmp_path / "b.csv") == coffee


def test_convert_can_take_a_part_and_add_variants(run, tmp_path):
    flags = ["--per-intent", 2, "--with-variants", "--variants", 1, "--json"]
    [summary] = run("convert", COFFEE.examples_file, "-o", tmp_path / "a.csv", *flags)
    assert 12 < summary["examples"] <= 24


def test_check_can_fail_a_pipeline(small_encoder, tmp_path, capsys):
    (tmp_path / "a.csv").write_text("text,intent\nhi,a\nHi!,b\nhello,a\nbye,b\nsee you,b\nhey,a\n")
    command = ["check", str(tmp_path / "a.csv"), "--encoder", small_encoder, "--json"]
    assert main([*command, "--no-estimate"]) == 0
    assert json.loads(capsys.readouterr().out)["conflicts"] == 1
    assert main([*command, "--no-estimate", "--fail-on-conflicts"]) == 1
    assert main([*command, "--min-accuracy", "0.99"]) == 1
    assert "below 99" in capsys.readouterr().err


def test_the_documented_python_runs(pytestconfig, tmp_path, monkeypatch, capsys):
    page = (pytestconfig.rootpath / "docs" / "commands.md").read_text(encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    exec(page.partition("```python")[2].partition("```")[0])
    assert capsys.readouterr().out.startswith("track")


def test_a_log_is_surveyed_learned_from_and_taught_to_a_student(
    run, small_encoder, coffee_log, tmp_path, capsys, monkeypatch
):
    monkeypatch.setattr("core.training.student.SCRAMBLED", 300)
    log, model = tmp_path / "log.csv", tmp_path / "model"
    rows = [(text, f"thank you for saying {text}") for text in coffee_log]
    log.write_bytes(write_csv(["customer", "bot"], rows))
    training = ["train", COFFEE.examples_file, "-o", model, "--encoder", small_encoder]
    assert main([*map(str, training), "--unlabelled", str(log)]) == 1
    assert "--unlabelled-column" in capsys.readouterr().err
    [summary] = run(*training, "--unlabelled", log, "--unlabelled-column", "customer", "--json")
    assert summary["self_labelled"] > 50
    [found] = run("discover", model, COFFEE.log_file, "--json")
    assert sum(found["coverage"].values()) + found["refused"] == pytest.approx(1)
    assert found["missing"][0]["name"] in "\n".join(run("discover", model, COFFEE.log_file))
    [both] = run("student", model, COFFEE.log_file, "-o", tmp_path / "small", "--json")
    assert both["student"]["megabytes"] < both["teacher"]["megabytes"] / 10
    assert run("predict", tmp_path / "small", "when do you open")[0].startswith("opening_hours")


def test_every_file_that_a_command_reads_has_its_doubts_shown(saved_model, tmp_path, capsys):
    file = tmp_path / "a.csv"
    file.write_bytes("text,intent\nun café,order\n".encode("cp1252"))
    for words in (
        ["convert", file, "-o", tmp_path / "b.csv"],
        ["predict", saved_model, "--file", file],
    ):
        assert main([str(word) for word in words]) == 0
        [line] = capsys.readouterr().err.splitlines()
        assert line.startswith("“a.csv” is not UTF-8 at line 2, so it was read as Windows Western")


def test_convert_marks_the_language_of_a_file_that_names_none(run, tmp_path):
    run("convert", COFFEE.examples_file, "-o", tmp_path / "a.json", "--language", "fr", "--json")
    assert json.loads((tmp_path / "a.json").read_bytes())["metadata"]["language"] == "fr"


def test_convert_leaves_a_platforms_text_that_looks_like_markup(run, tmp_path):
    rows = [("see [the form](here)", "help"), ("hello", "greet")]
    utterances = [
        {"text": text, "intent": intent, "language": "en-us", "entities": []}
        for text, intent in rows
    ]
    (bot := tmp_path / "clu.json").write_text(json.dumps(utterances))
    run("convert", bot, "-o", tmp_path / "out.json", "--to", "clu")
    assert read_examples(tmp_path / "out.json") == read_examples(bot) == rows


def test_python_and_the_command_spare_the_same_rows_of_another_language(run, tmp_path):
    utterances = [
        {"text": text, "intent": "greet", "language": "fr-fr", "entities": []}
        for text in ("OK", "allo")
    ]
    (bot := tmp_path / "clu.json").write_text(json.dumps(utterances))
    (table := tmp_path / "new.csv").write_text(
        "intent,text,language\ngreet,OK,en\ngreet,salut,fr\n"
    )
    run("convert", table, "--into", bot, "-o", tmp_path / "a.json", "--replace", "--language=fr")
    write_into(table, bot, tmp_path / "b.json", replace=True, language="fr")
    assert (tmp_path / "a.json").read_bytes() == (tmp_path / "b.json").read_bytes()
