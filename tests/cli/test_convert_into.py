import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from core import TenshotError, write_examples, write_into
from core.assets import ROOT
from core.cli.main import main
from core.formats.files import read_file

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
        (["--replace"], NLU.replace("bye now", "yo")),
        (["--add-only"], NLU + "    - yo\n"),
        (["--replace", "--per-intent", "1"], NLU.replace("    - bye now\n", "")),
    ],
)
def test_a_folder_is_copied_with_the_changes(tmp_path, flags, lines):
    assert main(["convert", "new.csv", "--into", "bot", "-o", "out", *flags]) == 0
    assert (tmp_path / "out/nlu.yml").read_text() == lines
    assert (tmp_path / "out/actions.py").read_text() == "pass"
    assert (tmp_path / "bot/nlu.yml").read_text() == NLU


def test_the_changes_are_listed(capsys):
    main(["convert", "new.csv", "--into", "bot/nlu.yml", "-o", "out.yml", "--replace"])
    assert "Removed: “bye now” in “greet”." in capsys.readouterr().err
    main(["convert", "new.csv", "--into", "bot/nlu.yml", "-o", "out.yml", "--replace", "--json"])
    assert [one["kind"] for one in json.loads(capsys.readouterr().out)["edits"]] == [
        "Removed",
        "Added",
    ]


def convert(table, into, *flags):
    """Return the copy's text, or None if the command refuses and writes nothing."""
    Path("in.csv").write_text(table, encoding="utf-8")
    output = Path("out").with_suffix(Path(into).suffix)
    status = main(["convert", "in.csv", "--into", into, "-o", str(output), *flags])
    assert output.exists() == (status == 0)
    return output.read_text(encoding="utf-8") if status == 0 else None


@pytest.mark.parametrize(
    ("rows", "lost"),
    [
        ("yo,greet\nhey,greet", "3 examples"),
        ("yo,greet\nhello,greet", "2 examples"),
        ("yo,wave\nhey,wave", "all of 1 intent (“greet”)"),
        ("hi Al,greet\nhello,greet\nbye now,bye", "1 example, such as “bye now”"),
        ("[hi](word) Al,greet\nhello,greet\nbye now,greet", "entity marks in 1 example"),
    ],
)
def test_nothing_is_removed_unasked(capsys, rows, lost):
    assert convert(f"text,intent\n{rows}\n", "bot/nlu.yml") is None
    error = capsys.readouterr().err
    assert lost in error
    assert "--add-only" in error
    assert "--replace" in error


def test_an_input_that_lacks_nothing_needs_no_flag():
    table = "text,intent\nhi Al,greet\nhello,greet\nbye now,greet\nyo,greet\n"
    assert convert(table, "bot/nlu.yml") == NLU + "    - yo\n"


def test_replace_removes_though_no_text_is_shared():
    written = convert("text,intent\nyo,greet\nhey,greet\n", "bot/nlu.yml", "--replace")
    assert written == "nlu:\n- intent: greet\n  examples: |\n    - yo\n    - hey\n"


def test_add_only_strips_no_mark_and_moves_nothing(capsys):
    original = NLU + "    - hi [Bo](name)\n    - hi [Cy](name)\n"
    Path("n.yml").write_text(original)
    rows = "hi [Al](name),greet\nhi Bo,greet\n[hi](word) Cy,greet\nbye now,bye\n"
    assert convert(f"text,intent\n{rows}", "n.yml", "--add-only").startswith(original)
    assert "stay under their old intent too: “bye now”" in capsys.readouterr().err


def test_python_asks_the_same():
    rows = [("hello", "greet"), ("yo", "greet")]
    with pytest.raises(TenshotError, match=r"2 examples.*add_only=True"):
        write_into(rows, "bot/nlu.yml", "out.yml")
    with pytest.raises(TenshotError, match="choose one"):
        write_into(rows, "bot/nlu.yml", "out.yml", add_only=True, replace=True)
    write_into(rows, "bot/nlu.yml", "out.yml", add_only=True, renames={"greet": "hail"})
    assert Path("out.yml").read_text() == NLU.replace("greet", "hail") + "    - yo\n"
    write_into(rows, "bot/nlu.yml", "out.yml", replace=True)
    assert read_file("out.yml").examples == rows


RULED = (
    "nlu:\n- intent: a\n  examples: |\n    - one\n- intent: b\n  examples: |\n    - two\n"
    "rules:\n- rule: r\n  steps:\n  - intent: a\n  - action: delete\n"
)


@pytest.mark.parametrize(
    ("rows", "flags", "ruled", "intents"),
    [
        ("one,c\ntwo,b", ["--replace"], "a", "cb"),
        ("one,c\ntwo,b", ["--rename", "a=c"], "c", "cb"),
        ("one,a\ntwo,b", ["--rename", "a=c"], "c", "cb"),
        ("two,b\ntwo,b", ["--rename", "a=c", "--add-only"], "c", "cb"),
        ("one,b\ntwo,b", ["--rename", "a=b"], "b", "bb"),
        ("one,c\ntwo,c", ["--rename", "b=c", "--rename", "a=c"], "c", "cc"),
    ],
)
def test_rules_follow_only_a_stated_rename(rows, flags, ruled, intents):
    Path("n.yml").write_text(RULED)
    written = convert(f"text,intent\n{rows}\n", "n.yml", "--intent-column", "intent", *flags)
    assert f"- intent: {ruled}\n  - action: delete" in written
    assert dict(read_file("out.yml").examples) == dict(zip(["one", "two"], intents, strict=True))


@pytest.mark.parametrize(
    ("renames", "error"),
    [
        (["x=y"], "no intent “x”"),
        (["a"], "OLD=NEW"),
        (["a=x", "a=y"], "two new names"),
        (["a=b", "b=a"], "both an old and a new name"),
        (["a=out_of_scope"], "relabel"),
    ],
)
def test_a_rename_in_doubt_is_refused(capsys, renames, error):
    Path("n.yml").write_text(RULED)
    flags = [f"--rename={pair}" for pair in renames]
    assert convert("text,intent\none,a\nuno,a\n", "n.yml", "--add-only", *flags) is None
    assert error in capsys.readouterr().err


ENGLISH, FRENCH = ["hello", "hi", "hey", "taxi"], ["salut", "bonjour", "pardon", "taxi"]


@pytest.mark.parametrize(
    ("rows", "flags", "english", "french"),
    [
        ("hello there,fr hi,fr-FR", ["--add-only"], ENGLISH, [*FRENCH, "hello there", "hi"]),
        ("OK,en OK,fr", ["--add-only"], [*ENGLISH, "OK"], [*FRENCH, "OK"]),
        ("salut!!, yo,", ["--add-only", "--language=fr"], ENGLISH, [*FRENCH, "salut!!", "yo"]),
        ("coucou,fr allo,fr", ["--replace"], ENGLISH, ["coucou", "allo"]),
        ("coucou,fr yo,en", ["--replace", "--language=fr"], ENGLISH, ["coucou"]),
        ("hello, hi, pardon,", ["--replace"], ["hello", "hi"], FRENCH),
        ("hello, hi, salut, pardon,", ["--replace"], ["hello", "hi"], ["salut", "pardon"]),
        ("yo, ho,", ["--replace"], None, None),
        ("hallo,de moin,de", ["--add-only"], None, None),
    ],
)
def test_languages(rows, flags, english, french):
    utterances = [
        {"text": text, "intent": "greet", "language": language, "entities": []}
        for language, texts in (("en-us", ENGLISH), ("fr-fr", FRENCH))
        for text in texts
    ]
    Path("clu.json").write_text(json.dumps(utterances))
    table = "".join(f"greet,{row}\n" for row in re.findall(r"\S[^,]*,\S*", rows))
    written = convert(f"intent,text,language\n{table}", "clu.json", *flags)
    for language, texts in (("en-us", english), ("fr-fr", french)):
        found = written and [r["text"] for r in json.loads(written) if r["language"] == language]
        assert found == texts


@pytest.mark.parametrize(
    ("command", "error"),
    [
        ("convert new.csv --into bot -o bot/copy", "inside"),
        ("convert new.csv --into bot -o bot/nlu.yml", "overwrite"),
        ("convert new.csv --into bot/nlu.yml -o bot/nlu.yml", "overwrite"),
        ("convert new.csv --into new.csv -o x.csv", "cannot be written into"),
        ("convert new.csv --into bot/nlu.yml -o out.csv --replace", "end its name in .yml"),
        ("convert new.csv --into bot -o out.yml --replace", "a new folder, or a .zip"),
        ("convert new.csv -o out.yml --replace", "--into"),
        ("convert bot -o bot/nlu.yml", "overwrite"),
        ("convert bot -o bot/../bot/nlu.yml", "overwrite"),
        ("student bot new.csv -o bot", "overwrite"),
        ("experiment race results.csv -o .", "overwrite"),
    ],
)
def test_refusals_change_no_file(tmp_path, capsys, command, error):
    def files():
        return {path: path.is_file() and path.read_bytes() for path in tmp_path.rglob("*")}

    Path("results.csv").write_text("text,intent\n")
    before = files()
    assert main(command.split()) == 1
    assert error in capsys.readouterr().err
    assert files() == before


def test_python_overwrites_no_input():
    with pytest.raises(TenshotError, match="overwrite"):
        write_examples("bot", "bot/nlu.yml")
    Path("mine.yml").write_text(NLU)
    with pytest.raises(TenshotError, match="overwrite"):
        write_into("mine.yml", "bot/nlu.yml", "mine.yml")


def test_a_table_can_be_written_again_beside_a_bots_files():
    assert [main(["convert", "bot", "-o", "bot/all.csv"]) for _ in range(2)] == [0, 0]


def test_a_killed_copy_leaves_nothing_in_sight_and_the_next_clears_it():
    before = set(Path().iterdir())
    program = (
        "import os, pathlib, core; pathlib.Path.rename = lambda *_: os._exit(9);"
        "core.write_into('new.csv', 'bot', 'out', add_only=True)"
    )
    killed = subprocess.run(
        [sys.executable, "-c", program], env=os.environ | {"PYTHONPATH": str(ROOT)}, check=False
    )
    assert killed.returncode == 9
    assert set(Path().glob("[!.]*")) == before
    write_into("new.csv", "bot", "out", add_only=True)
    assert set(Path().iterdir()) == before | {Path("out")}
