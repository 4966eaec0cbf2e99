"""A file gives all of its rows as they were typed, or a message that names the cause."""

import json
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core import TenshotError, read_examples, write_examples
from core.formats.bundle import zip_files
from core.formats.files import read_bytes, read_pasted
from core.formats.reading import AmbiguousFileError, ReadingWarning, ReadOptions

ROWS = [
    ("where is my parcel", "track"),
    ("has it been sent", "track"),
    ("i want my money back", "refund"),
    ("please pay me back", "refund"),
]
BODY = "".join(f"{text};{intent}\n" for text, intent in ROWS)


def read(text, name, **options):
    return read_bytes(text.encode(), name, ReadOptions(**options))


def rasa_block(text, intent, dash="-"):
    return f"{dash} intent: {intent}\n  examples: |\n    - {text}\n"


@given(st.lists(st.sampled_from(ROWS), min_size=1))
def test_a_repeated_key_keeps_every_list(rows):
    files = {
        "a.json": "{" + ",".join(f'"{intent}": ["{text}"]' for text, intent in rows) + "}",
        "a.yml": "".join(f"{intent}:\n- {text}\n" for text, intent in rows),
        "nlu.yml": "".join(f'version: "3.1"\nnlu:\n{rasa_block(*row)}' for row in rows),
    }
    for name, text in files.items():
        assert sorted(read(text, name).examples) == sorted(rows)


def test_a_key_with_two_values_is_refused_by_name():
    with pytest.raises(TenshotError, match=r"“text” twice.*“hi” and “bye”"):
        read('[{"text": "hi", "intent": "a", "text": "bye"}]', "a.json")
    with pytest.raises(TenshotError, match=r"“intent” twice.*line 5.*dash"):
        read(f"nlu:\n{rasa_block(*ROWS[0])}{rasa_block(*ROWS[2], dash=' ')}", "a.yml")


def test_an_intent_outside_rasas_list_is_read():
    assert read(f"nlu:\n{rasa_block(*ROWS[0], dash=' ')}", "a.yml").examples == ROWS[:1]
    beside = "intent: refund\nexamples: |\n  - i want my money back\n"
    assert read(f"nlu:\n{rasa_block(*ROWS[0])}{beside}", "a.yml").examples == ROWS[::2]


@pytest.mark.parametrize(
    "shape",
    [
        "track:\n- {}\n- hi there\n",
        "track:\n  - {}\ngreet:\n  - hi there\n",
        "- intent: track\n  examples:\n  - {}\n  - hi there\n",
        "nlu:\n- intent: track\n  examples:\n  - {}\n  - hi there\n",
    ],
)
def test_an_unquoted_yaml_text_is_whole_or_reported(shape):
    for text in ("question: where is my order", "déjà vu:", "is C# at 10:30 ok"):
        reading = read(shape.format(text), "a.yml")
        assert (reading.examples[0], reading.warnings) == ((text, "track"), [])
    for text in ("où is order #1234", "!help me", "#1 fan"):
        [warning] = read(shape.format(text), "a.yml").warnings
        assert f"says “{text}”" in warning
        assert read(shape.format(f'"{text}" # remark'), "a.yml").warnings == []


def test_an_alias_inside_its_own_anchor_is_refused():
    with pytest.raises(TenshotError, match="nested"):
        read("a: &a [*a]", "a.yml")


def test_what_does_not_fit_a_json_shape_is_listed():
    for document in (
        {"greet": ["hi there"], "end": "bye now"},
        {"text": ["hi there", "bye now"], "intent": ["greet"]},
    ):
        assert [row.content for row in read(json.dumps(document), "a.json").skipped] == ["bye now"]


@pytest.mark.parametrize(
    "header",
    [
        "Customer message;Request type",
        "customer_message;request_type",
        "What the customer wrote to us;What they want",
        "Mensaje del cliente;Tipo de solicitud",
    ],
)
@pytest.mark.parametrize("lone", [[], [("good day to you", "greet")]])
def test_a_header_in_the_users_words_is_never_an_example(header, lone):
    text = f"{header}\n{BODY}" + "".join(f"{text};{intent}\n" for text, intent in lone)
    with pytest.raises(AmbiguousFileError, match="--header"):
        read(text, "a.csv")
    assert read(text, "a.csv", header="yes").examples == ROWS + lone
    assert read(text, "a.csv", header="no").examples[0] == tuple(header.split(";"))
    assert "header" in read_bytes(text.encode(), "a.csv", labelled=False).warnings[0]
    with pytest.raises(TenshotError, match="header; paste"):
        read_pasted(text.replace(";", "\t"))
    records = [dict(zip(header.split(";"), row, strict=True)) for row in ROWS + lone]
    assert read(json.dumps(records), "a.json").examples == ROWS + lone


def test_a_table_without_a_header_needs_no_answer():
    assert read(BODY, "a.csv").warnings == []
    reading = read(f"my card is gone;lost_card\n{BODY}", "a.csv")
    assert reading.examples == [("my card is gone", "lost_card"), *ROWS]
    assert "may be a header" in reading.warnings[0]


def test_an_unquoted_separator_is_put_back_under_any_header():
    text = f"Frage;Absicht\n{BODY}hello; is it sent;track\n"
    assert read(text, "a.csv", header="yes").examples == [*ROWS, ("hello; is it sent", "track")]


@pytest.mark.parametrize(("encoding", "name"), [("ascii", "ASCII"), ("utf-16", "UTF-16")])
def test_a_certain_encoding_is_named_without_a_warning(encoding, name):
    reading = read_bytes(BODY.encode(encoding), "a.csv")
    assert (reading.encoding, reading.warnings) == (name, [])


def test_an_assumed_encoding_is_named_with_a_row_that_it_garbles():
    data = "text,intent\nun café,a\n".encode("cp1252") + "où est ma commande déjà,b\n".encode() * 5
    reading = read_bytes(data, "a.csv")
    [warning] = reading.warnings
    assert f"at line 2, so it was read as {reading.encoding}" in warning
    assert f"Line 3 then says “{reading.examples[1].text}" in warning
    assert read_bytes(data, "a.csv", ReadOptions(encoding="cp1252")).warnings == []


def test_a_file_in_an_archive_has_an_encoding_too():
    data = zip_files({"nlu.yml": f"nlu:\n{rasa_block('proszę o zwrot', 'a')}".encode("cp1250")})
    assert "“nlu.yml” is not UTF-8 at line 4" in read_bytes(data, "a.zip").warnings[0]
    chosen = read_bytes(data, "a.zip", ReadOptions(encoding="cp1250"))
    assert chosen.examples == [("proszę o zwrot", "a")]


def test_python_is_warned_too(tmp_path):
    (tmp_path / "a.csv").write_bytes("text,intent\nun café,a\nstray,\n".encode("cp1252"))
    with pytest.warns(ReadingWarning) as caught:
        assert read_examples(tmp_path / "a.csv") == [("un café", "a")]
    encoding, skipped = (str(warning.message) for warning in caught)
    assert "Windows Western" in encoding
    assert "Skipped “stray” (Line 3)" in skipped


def test_an_export_is_marked_with_the_language_of_its_texts(tmp_path):
    german = [("Wo ist meine Bestellung?", "track"), ("Ich möchte mein Geld zurück", "refund")]
    for rows, language, tag in [(german, None, "de"), (german, "nl", "nl"), (ROWS, None, "en-us")]:
        changes = write_examples(rows, tmp_path / "a.json", language=language)
        assert json.loads((tmp_path / "a.json").read_bytes())["metadata"]["language"] == tag
        assert any("“de”" in change for change in changes) == (tag == "de")


@pytest.mark.skipif(sys.platform == "win32", reason="it cannot limit the size of files")
def test_a_workbook_without_temporary_space_fails_in_one_line(tmp_path):
    (tmp_path / "a.csv").write_text("text;intent\n" + BODY * 200)
    program = (
        "import resource, sys; from core.cli.main import main;"
        "resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000)); sys.exit(main())"
    )
    words = ["convert", tmp_path / "a.csv", "-o", tmp_path / "a.xlsx"]
    ended = subprocess.run([sys.executable, "-Bc", program, *words], capture_output=True)
    [line] = ended.stderr.splitlines()
    assert b"temporary folder" in line
