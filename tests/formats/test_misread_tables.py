import io
import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.errors import TenshotError
from core.examples.entities import Span
from core.formats.files import read_bytes, read_pasted
from core.formats.reading import AmbiguousFileError, ReadOptions
from core.formats.tables.delimited import write_csv

GROUPS = {
    "hours": ["when do you open", "are you open", "closing time"],
    "parking": ["where can I park", "is there a car park", "parking fee"],
    "fees": ["how much is it", "what's the price", "are children free"],
}
ROWS = [(text, intent) for intent, texts in GROUPS.items() for text in texts]
HEADER = ("text", "intent")


def read(names, rows, **options):
    return read_bytes(write_csv(names, rows), "a.csv", ReadOptions(**options))


def parquet(columns, metadata=None):
    buffer = io.BytesIO()
    pq.write_table(pa.table(columns, metadata=metadata), buffer)
    return buffer.getvalue()


@pytest.mark.parametrize("join", ["|".join, " || ".join, "; ".join, repr, json.dumps])
def test_a_list_in_a_cell_gives_an_example_for_each_item(join):
    rows = [(intent, join(texts), join(["Yes.", "No."])) for intent, texts in GROUPS.items()]
    reading = read(("Tag", "Patterns", "Responses"), rows)
    assert (reading.examples, reading.replies) == (ROWS, dict.fromkeys(GROUPS, "Yes."))


@pytest.mark.parametrize(("name", "mark"), [("examples", ", "), ("text", "|"), ("phrase", ";")])
def test_what_may_be_a_list_or_punctuation_is_a_question(name, mark):
    table = ("intent", name), [(intent, mark.join(texts)) for intent, texts in GROUPS.items()]
    with pytest.raises(AmbiguousFileError, match="--cell-lines"):
        read(*table)
    assert read(*table, cell_lines="split").examples == ROWS
    assert len(read(*table, cell_lines="keep").examples) == 3


def test_semicolons_in_sentences_stay():
    rows = [(f"{text}; thanks; bye", intent) for text, intent in ROWS]
    assert read(("questions", "intent"), rows).examples == rows


def test_dialogflow_cxs_csv_names_each_intent_once():
    rows = [
        ("shirt", "en", "a (green)[@sys.color, colour] one"),
        ("", "", "a shirt"),
        ("shirt", "fr", "une chemise"),
        ("hours", "en", "when"),
    ]
    reading = read(("Intent Display Name", "Language", "Phrase"), rows)
    assert [intent for _, intent in reading.examples] == ["shirt"] * 3 + ["hours"]
    assert reading.languages == ["en", "en", "fr", "en"]
    assert reading.spans == {"a green one": (Span("colour", 2, 7),)}


def test_two_requests_are_kept_only_for_a_test_set_and_a_name_with_a_bar_survives():
    named, both = ("a refund", "fees|refund"), ("when and where", "hours | parking")
    reading = read(HEADER, [*ROWS, both, named])
    assert (reading.examples, len(reading.languages)) == ([*ROWS, named], 10)
    assert [row.content for row in reading.skipped] == [both[0]]
    assert "test set" in reading.notes[0]
    assert read(HEADER, [*ROWS, both], test_set=True).examples == [*ROWS, both]
    pasted = "\n".join(map(",".join, [*ROWS, both]))
    assert read_pasted(pasted).examples == ROWS
    assert read_pasted(pasted, test_set=True).examples == [*ROWS, both]


@pytest.mark.parametrize(
    ("header", "rows", "cause"),
    [
        (("User", "Bot"), [(t, f"Ask about {i} at the desk.") for t, i in ROWS], "whole sentences"),
        (HEADER, [(intent, f"could you tell me {t}") for t, intent in ROWS], "whole sentences"),
        (("text", "ticket"), [(t, f"T{n}") for n, (t, _) in enumerate(ROWS)], "one example each"),
    ],
)
def test_an_implausible_table_is_a_question_that_can_be_answered(header, rows, cause):
    with pytest.raises(AmbiguousFileError, match=f"{cause}.*--intent-column") as caught:
        read(header, rows, header="yes")
    chosen = next(iter(caught.value.choices))
    assert read(header, rows, header="yes", intent_column=chosen).examples == rows


def test_small_projects_names_and_test_sets_are_not_questioned():
    many = [(f"text number {n}", f"intent_{n}") for n in range(30)]
    assert read(HEADER, many[:6]).examples == many[:6]
    assert read(HEADER, many, test_set=True).examples == many
    assert read_pasted("\n".join(map("\t".join, [HEADER, *many]))).examples == many
    names = read(("intent", "description", "text"), [(i, t, "") for t, i in many])
    assert len(names.descriptions) == 30


def test_fasttext_lines_with_several_labels_are_two_requests():
    data = b"__label__a , hi there\nsee you __label__b\n__label__a __label__c both\n"
    assert read_bytes(data, "a.train").examples == [("hi there", "a"), ("see you", "b")]
    assert read_bytes(data, "a.txt", ReadOptions(test_set=True)).examples[2] == ("both", "a|c")


def test_markdown_is_a_table_or_is_refused():
    table = "# Ours\n\n| text | intent |\n|---|:-:|\n" + "".join(
        f"| {t} | {i} |\n" for t, i in ROWS
    )
    assert read_bytes(table.encode(), "a.md").examples == ROWS
    with pytest.raises(TenshotError, match="neither a table"):
        read_bytes(b"## happy path\n* greet\n  - utter_hi, now\n", "stories.md")


def test_parquet_labels_get_their_names_and_offsets_give_spans():
    features = json.dumps({"info": {"features": {"label": {"names": ["hours", "parking"]}}}})
    entities = [[{"entity": "day", "start": 5, "end": 10}], []]
    columns = {"text": ["open today", "where to park"], "label": [0, 1], "entities": entities}
    reading = read_bytes(parquet(columns, {"huggingface": features}), "train")
    assert reading.examples == [("open today", "hours"), ("where to park", "parking")]
    assert reading.spans == {"open today": (Span("day", 5, 10),)}


def test_parquet_that_is_cut_or_past_a_limit_is_refused():
    data = parquet({"text": pa.repeat("hi", 200_001)})
    with pytest.raises(TenshotError, match="200,000"):
        read_bytes(data, "a.parquet")
    with pytest.raises(TenshotError, match="damaged"):
        read_bytes(data[:-20], "a.parquet")


@settings(max_examples=20, deadline=None, derandomize=True)
@given(st.text("aé😀 ,;|\"'#-").map(lambda words: f"w{words}w"))
def test_any_text_reads_the_same_from_fasttext_and_parquet(text):
    rows = [*ROWS, (text, "fees")]
    lines = "".join(f"__label__{intent} {words}\n" for words, intent in rows)
    table = parquet(dict(zip(HEADER, zip(*rows, strict=True), strict=True)))
    assert read_bytes(lines.encode(), "a.txt").examples == read_bytes(table, "a").examples == rows
