import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook, load_workbook

from core import Example, TenshotError
from core.formats.files import read_bytes
from core.formats.reading import AmbiguousFileError, Reading, ReadOptions
from core.formats.summary import examine, merge_names, select
from core.formats.writing import FORMATS

GROUPS = {
    "Track order": [
        "where is my parcel now",
        "has it been sent yet",
        "show me the delivery status",
    ],
    "refund": ["i want my money back", "please pay me back"],
    "greet": ["hello there my friend", "good morning to you"],
}
ROWS = [(text, intent) for intent, texts in GROUPS.items() for text in texts]
FIRST_ONLY = [
    [i if n == 0 else None, t] for i, texts in GROUPS.items() for n, t in enumerate(texts)
]
COLUMNS = [list(GROUPS), *([[*t, None][n] for t in GROUPS.values()] for n in range(3))]
INTENT_ROWS = [[intent, *texts] for intent, texts in GROUPS.items()]
SHAPES = {
    "row per example": [["Utterance", "Intent"], *ROWS],
    "no header": ROWS,
    "no header, intent first": [row[::-1] for row in ROWS],
    "title and offset": [
        ["Our bot"],
        [],
        [None, "PHRASE", "category"],
        *([None, *row] for row in ROWS),
    ],
    "title and no header": [["Our bot"], [], *ROWS],
    "extra columns": [
        ["#", "label", "by", "text"],
        *([n, i, "x", t] for n, (t, i) in enumerate(ROWS)),
    ],
    "label on first row": [["intent", "text"], *FIRST_ONLY],
    "label on first row, no header": FIRST_ONLY,
    "label on its own row": [
        ["intent", "example"],
        *(row for i, texts in GROUPS.items() for row in [[i], *([None, t] for t in texts)]),
    ],
    "lines in a cell": [
        ["intent", "text"],
        *([i, "\n".join(texts)] for i, texts in GROUPS.items()),
    ],
    "column per intent": COLUMNS,
    "column per intent, title": [["Our bot"], *COLUMNS],
    "row per intent": INTENT_ROWS,
    "row per intent, numbered": [["Intent", "Example 1", "Example 2", "Example 3"], *INTENT_ROWS],
    "row per intent, one heading": [["Intent", "Examples"], *INTENT_ROWS],
}
RECORDS = [{"text": text, "intent": intent} for text, intent in ROWS]
DOCUMENTS = {
    "records": RECORDS,
    "wrapped": {"version": 1, "data": [{"Utterance": t, "label": i, "id": 1} for t, i in ROWS]},
    "nested": {"rasa_nlu_data": {"common_examples": RECORDS}},
    "pairs": ROWS,
    "intent to texts": GROUPS,
    "record per intent": [
        {"intent": intent, "examples": texts} for intent, texts in GROUPS.items()
    ],
    "named record per intent": [
        {"name": intent, "utterances": texts} for intent, texts in GROUPS.items()
    ],
    "columns": {"text": [row[0] for row in ROWS], "intent": [row[1] for row in ROWS]},
}


def workbook(sheets, adjust=lambda sheet: None):
    book = Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
        adjust(sheet)
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


def read(data, name="a.xlsx", **options):
    return read_bytes(data, name, ReadOptions(**options))


@pytest.mark.parametrize("shape", SHAPES)
def test_each_shape_in_a_workbook_and_as_csv(shape):
    assert read(workbook({"Sheet": SHAPES[shape]})).examples == ROWS
    quoted = ([f'"{cell}"' if cell is not None else "" for cell in row] for row in SHAPES[shape])
    assert read("\n".join(map(",".join, quoted)).encode(), "a.csv").examples == ROWS


@pytest.mark.parametrize("heading", [[], [["Utterances"]]])
def test_a_sheet_per_intent(heading):
    sheets = {intent: [*heading, *([text] for text in texts)] for intent, texts in GROUPS.items()}
    assert read(workbook(sheets)).examples == ROWS


def test_merged_cells_beside_repeated_labels():
    data = workbook({"S": [["text", "intent"], *ROWS]}, lambda sheet: sheet.merge_cells("B2:B4"))
    assert read(data).examples == ROWS


def test_one_sheet_of_examples_is_found_and_two_are_a_question():
    table = [["text", "intent"], *ROWS]
    assert read(workbook({"Notes": [["Read me"]], "Data": table})).examples == ROWS
    two = workbook({"Train": table, "Test": table[:3]})
    with pytest.raises(AmbiguousFileError, match="--sheet"):
        read(two)
    assert read(two, sheet="Test").examples == ROWS[:2]
    assert read(two, sheet="*").examples == ROWS + ROWS[:2]


def test_cells_read_as_they_are_shown():
    def padded(sheet):
        sheet["A2"].number_format = "000"

    rows = [["text", "intent"], [7, 1], ["NA", 10.0], [True, "None"]]
    assert read(workbook({"S": rows}, padded)).examples == [
        ("007", "1"),
        ("NA", "10"),
        ("TRUE", "None"),
    ]


def test_a_message_with_line_breaks_stays_one_example():
    rows = [["text", "intent"], *ROWS, ("dear shop,\nwhere is it", "refund")]
    assert read(workbook({"S": rows})).examples == rows[1:]
    assert len(read(workbook({"S": rows}), cell_lines="split").examples) == len(rows)


def test_a_header_in_other_words_is_a_question():
    data = workbook({"S": [["Frage", "Absicht"], *ROWS]})
    with pytest.raises(AmbiguousFileError, match="--header"):
        read(data)
    assert read(data, header="yes").examples == ROWS
    assert read(data, text_column="frage").examples == ROWS


def test_an_unclear_layout_is_a_question():
    data = workbook({"S": [["track my order", "ask for refund"], ["where is it", "pay me back"]]})
    with pytest.raises(AmbiguousFileError, match="--layout"):
        read(data)
    assert read(data, layout="column-per-intent").examples[0] == ("where is it", "track my order")


@pytest.mark.parametrize("shape", DOCUMENTS)
def test_each_shape_of_json(shape):
    assert read(json.dumps(DOCUMENTS[shape], indent=1).encode(), "a.json").examples == ROWS


def test_json_lines_and_the_line_of_an_error():
    lines = [json.dumps(record) for record in [*RECORDS, {"text": "null", "intent": 7}]]
    assert read("\r\n\n".join(lines).encode(), "a.jsonl").examples == [*ROWS, ("null", "7")]
    with pytest.raises(TenshotError, match="line 3"):
        read("\n".join([*lines[:2], '{"text": }']).encode(), "a.jsonl")


def test_findings_and_choosing_a_part():
    reading = Reading("test")
    for row in [
        ("hi", "Greet", "en"),
        ("hi", "Greet", "en"),
        ("hi", "greet ", "en"),
        ("salut", "Greet", "fr"),
    ]:
        reading.add("", *row)
    findings = examine(reading.examples)
    assert findings.repeats == [("hi", "Greet")]
    assert findings.conflicts == {"hi": ["Greet", "greet"]}
    assert {
        example.intent for example in merge_names(reading.examples, findings.lookalike_names)
    } == {"Greet"}
    assert select(reading) == reading.examples
    assert select(reading, ["fr"]) == [("salut", "Greet")]
    assert select(reading, per_intent=1) == [("hi", "Greet"), ("hi", "greet")]


def test_no_workbook_cell_is_a_formula():
    data = FORMATS["xlsx"].write([Example("=1+1", "=A1")], "", "en").data
    assert [(c.value, c.data_type) for c in load_workbook(io.BytesIO(data)).active[2]] == [
        ("=1+1", "s"),
        ("=A1", "s"),
    ]


AWKWARD = [
    "=1+1",
    "'=1",
    "<img src=x>",
    "007",
    "NA",
    'a,"b";c\td',
    "_x000D_",
    "text",
    "a\nb",
    "\x07",
]
cells = (
    (st.sampled_from(AWKWARD) | st.text(st.characters(codec="utf-8", exclude_characters="\0\r")))
    .map(str.strip)
    .filter(bool)
)


@pytest.mark.parametrize("key", ["csv", "xlsx"])
@given(st.lists(st.builds(Example, cells, cells), min_size=1, max_size=8))
def test_write_then_read_is_the_identity(key, examples):
    data, changes = FORMATS[key].write(examples, "", "en")
    back = read(data, f"a{FORMATS[key].suffix}").examples
    assert back == examples or (changes and len(back) == len(examples))


json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.sampled_from(["text", "intent", "a b", ""]),
    lambda inner: (
        st.lists(inner, max_size=4)
        | st.dictionaries(
            st.sampled_from(["text", "intent", "data", "examples", "intents", ""]), inner
        )
    ),
)


@given(
    json_values.map(lambda value: json.dumps(value).encode()) | st.binary().map(b"PK\3\4".__add__),
    st.sampled_from(["a.json", "a.yml", "a.xlsx", "a.txt"]),
)
def test_any_document_gives_examples_or_a_clear_error(data, name):
    try:
        assert read(data, name).examples
    except TenshotError as error:
        assert ";" in str(error)


def test_a_chats_replies_are_not_taken_for_its_messages():
    chat = b"said,replied\nwhere is it,It is on its way to you\nrefund me now,I am sorry to hear that\n"
    with pytest.raises(AmbiguousFileError, match="text-column"):
        read_bytes(chat, "log.csv", labelled=False)
    chosen = read_bytes(chat, "log.csv", ReadOptions(text_column="said"), labelled=False)
    assert [row.text for row in chosen.rows] == ["where is it", "refund me now"]
