import json

import pytest

from core.cli.main import main

NLU = "nlu:\n- intent: greet\n  examples: |\n    - hi [Al](name)\n    - hello\n    - bye now\n"


@pytest.fixture(autouse=True)
def bot(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "bot").mkdir()
    (tmp_path / "bot/nlu.yml").write_text(NLU)
    (tmp_path / "bot/actions.py").write_text("pass")
    (tmp_path / "new.csv").write_text("text,intent\nhi Al,greet\nyo,greet\nhello,greet\n")


@pytest.mark.parametrize(
    ("flags", "lines"),
    [
        ([], NLU.replace("bye now", "yo")),
        (["--add-only"], NLU + "    - yo\n"),
        (["--per-intent", "1"], NLU.replace("    - bye now\n", "")),
    ],
)
def test_a_folder_is_copied_with_the_changes(tmp_path, flags, lines):
    assert main(["convert", "new.csv", "--into", "bot", "-o", "out", *flags]) == 0
    assert (tmp_path / "out/nlu.yml").read_text() == lines
    assert (tmp_path / "out/actions.py").read_text() == "pass"
    assert (tmp_path / "bot/nlu.yml").read_text() == NLU


def test_the_changes_are_listed(capsys):
    main(["convert", "new.csv", "--into", "bot/nlu.yml", "-o", "out.yml"])
    assert "Removed: “bye now” in “greet”." in capsys.readouterr().err
    main(["convert", "new.csv", "--into", "bot/nlu.yml", "-o", "out.yml", "--json"])
    assert [one["kind"] for one in json.loads(capsys.readouterr().out)["edits"]] == [
        "Removed",
        "Added",
    ]


@pytest.mark.parametrize(
    ("into", "output", "error"),
    [
        ("bot", "bot/copy", "overwrite"),
        ("bot/nlu.yml", "bot/nlu.yml", "overwrite"),
        ("new.csv", "x.csv", "cannot be written into"),
    ],
)
def test_refusals(capsys, into, output, error):
    assert main(["convert", "new.csv", "--into", into, "-o", output]) == 1
    assert error in capsys.readouterr().err
