import json

import pytest

from core import discover, train, train_student
from core.cli.main import main
from core.text.stand_ins import replace_details

PRIVATE = "a latte for order 48213377, and mail the receipt to jane.doe@gmail.com"


class StopError(Exception):
    pass


@pytest.mark.parametrize("keep", [False, True])
def test_every_way_to_a_model_replaces_details_unless_asked(
    keep, classifier, coffee, saved_model, tmp_path, monkeypatch, capsys
):
    logs = []

    def record(*arguments, **options):
        logs.append(options.get("log") or arguments[1])
        raise StopError

    for name in "api.run_training", "api.analyse_log", "training.student.teach_student":
        monkeypatch.setattr(f"core.{name}", record)
    monkeypatch.setattr("core.api.load", lambda *_: classifier)
    log, examples = tmp_path / "log.txt", tmp_path / "examples.jsonl"
    log.write_text(PRIVATE, encoding="utf-8")
    examples.write_text(
        "\n".join(json.dumps(example._asdict()) for example in coffee), encoding="utf-8"
    )

    def command(*words):
        main([*map(str, words), *["--keep-details"] * keep])

    options = {"keep_details": True} if keep else {}
    ways = [
        lambda: train(coffee, unlabelled=[PRIVATE], **options),
        lambda: discover(classifier, log, **options),
        lambda: train_student(classifier, {PRIVATE: 1}, **options),
        lambda: command("train", examples, "-o", tmp_path / "out", "--unlabelled", log),
        lambda: command("discover", saved_model, log),
        lambda: command("student", saved_model, log, "-o", tmp_path / "out"),
    ]
    for way in ways:
        with pytest.raises(StopError):
            way()
    assert logs == [{PRIVATE if keep else replace_details(PRIVATE): 1}] * len(ways)
    notes = capsys.readouterr().err
    assert notes.count("Replaced 1 e-mail address") == notes.count("“48213377”") == 3 * (not keep)
