"""Entities in and out of the platforms' files. The small exports here are model-written."""

import json
import re

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from core import Example, TenshotError
from core.examples.entities import (
    BUILT_IN,
    Annotations,
    EntityPattern,
    ListedValue,
    Marked,
    from_markup,
    join_pieces,
    to_markup,
)
from core.formats.bundle import unzip, zip_files
from core.formats.cell_markup import from_cell, to_cell
from core.formats.files import read_bytes, read_file
from core.formats.platforms.rasa_markup import from_rasa_markup
from core.formats.writing import FORMATS, lost_descriptions

WITH_SPANS = ["csv", "xlsx", "jsonl", "rasa", "dialogflow", "clu"]
USUAL = [Example(f"please {v} my order {n}", v) for v in ("track", "cancel") for n in range(4)]
ORDER = from_markup("🙂 a [big](size:large) one, [AB-1](code), [tomorrow](date)")
SHOP = Annotations(
    (ORDER,),
    (ListedValue("size", "large", ("big", "huge")), ListedValue("size", "small")),
    (EntityPattern("code", r"[A-Z]{2}-\d+"),),
    ("date",),
)


def read_json(document):
    return read_bytes(json.dumps(document).encode(), "export.json")


def read_zip(files):
    contents = {n: (c if isinstance(c, str) else json.dumps(c)).encode() for n, c in files.items()}
    return read_bytes(zip_files(contents), "export.zip")


def typed(reading):
    return [to_markup(text, reading.spans.get(text, ())) for text, _ in reading.rows]


def write(key, annotations, replies=None):
    examples = USUAL + [Example(text, "order") for text, _ in annotations.marked]
    written = FORMATS[key].write(examples, "Shop", "en", replies or {}, annotations)
    return written, read_bytes(written.data, f"a{FORMATS[key].suffix}")


def places(spans):
    return [span[:3] for span in spans]


@pytest.mark.filterwarnings("ignore:Skipped")
@pytest.mark.parametrize(
    ("name", "marks", "values", "patterns", "built_in"),
    [
        ("rasa/financial-demo_nlu.yml", 258, 3, 0, ""),
        ("dialogflow_es/BikeShopAgent.zip", 7, 2, 0, "date time"),
        ("watson_json/skill-Customer-Care-Sample.json", 0, 21, 2, "number date time"),
        ("luis/botium_LuisConnectorTest.json", 7, 4, 0, "number amount"),
        ("clu/accelerator_clu_import.json", 16, 0, 0, "number"),
        ("lex_v2/SampleLexV2BotExportJson.zip", 22, 18, 0, "date time"),
        ("alexa/alexa-journal_en-US.json", 20, 3, 0, "number date"),
    ],
)
def test_shared_exports_give_their_entities(shared, name, marks, values, patterns, built_in):
    reading = read_file(shared / "formats" / name)
    found = reading.annotations
    assert sum(len(reading.spans.get(text, ())) for text, _ in reading.rows) == marks
    assert (len(found.values), len(found.patterns)) == (values, patterns)
    assert found.built_in == tuple(built_in.split())


RASA = r"""
nlu:
- lookup: city
  examples: |
    - Paris
    - NYC
- synonym: New York
  examples: |
    - NYC
- synonym: nowhere
  examples: |
    - void
- regex: zip
  examples: |
    - \d{5}
- regex: fly
  examples: |
    - fl[iy]
- intent: fly
  examples: |
    - to [LA](city:Los Angeles) from [Rome]{"entity": "city", "role": "from"}
    - [two][{"entity": "seats", "value": 2}, {"entity": "other"}] [odd]{broken}
"""
FLOWS = """
flows:
  book:
    description: >
      Book
      a flight
    nlu_trigger: [{intent: {name: fly}}]
    steps: []
  refund: {description: Get money back, steps: []}
  verify: {description: Check the user, if: false, steps: []}
  pattern_chitchat: {description: Chat, steps: []}
"""


def test_rasa_blocks_and_every_markup():
    config = "pipeline:\n- name: DucklingEntityExtractor\n  dimensions: [amount-of-money, time]"
    reading = read_zip({"data/nlu.yml": RASA, "config.yml": config})
    assert typed(reading) == [
        "to [LA](city:Los Angeles) from [Rome](city/from)",
        "[two](seats:2) odd",
    ]
    assert reading.values == [("city", "Paris", ()), ("city", "New York", ("NYC",))]
    assert reading.patterns == [("zip", r"\d{5}")]
    assert reading.built_in == {"amount", "date", "time"}
    assert [entry.content for entry in reading.skipped] == ["fly", "nowhere"]


def test_rasa_flows_are_described_intents():
    alone = read_bytes(FLOWS.encode(), "flows.yml")
    assert alone.descriptions == [("Book a flight", "book"), ("Get money back", "refund")]
    assert [entry.content for entry in alone.skipped] == ["verify", "pattern_chitchat"]
    project = read_zip({"data/nlu.yml": RASA, "data/flows.yml": FLOWS})
    assert [intent for _, intent in project.descriptions] == ["fly", "refund"]


def test_dialogflow_types():
    labels = {"2": "@sys.number", " Oslo": "@sys.geo-city", " x": "@sys.ignore", " AB": "@code"}
    data = [{"text": words, "meta": meta, "alias": "a"} for words, meta in labels.items()]
    reading = read_zip(
        {
            "intents/a.json": {"name": "a"},
            "intents/a_usersays_en.json": [{"data": data}],
            "entities/code.json": {"name": "code", "isRegexp": True},
            "entities/code_entries_en.json": [{"value": "[A-Z]+"}],
            "entities/to_entries_en.json": [{"value": "@sys.date:d"}, {"value": "a@b.org"}],
        }
    )
    assert typed(reading) == ["[2](number) [Oslo](sys.geo-city) x [AB](code)"]
    assert reading.annotations[1:] == ((("to", "a@b.org", ()),), (("code", "[A-Z]+"),), ("number",))
    files = unzip(write("dialogflow", reading.annotations)[0].data)
    parameters = json.loads(files["intents/order.json"])["responses"][0]["parameters"]
    assert [one["dataType"] for one in parameters] == ["@sys.number", "@sys.geo-city", "@code"]


def test_watson_mentions_follow_filled_references():
    example = {
        "text": "@sys-number @size cats",
        "mentions": [{"entity": "pet", "location": [18, 22]}],
    }
    size = {"entity": "size", "values": [{"value": "enormous", "synonyms": ["big"]}]}
    skill = {"intents": [{"intent": "a", "examples": [example]}]}
    reading = read_json(skill | {"entities": [size, {"entity": "sys-number"}]})
    assert typed(reading) == ["[2](number) [enormous](size) [cats](pet)"]


def test_luis_keeps_the_inner_label():
    inner = {"entity": "money", "startPos": 7, "endPos": 8}
    label = {"entity": "Order", "startPos": 3, "endPos": 8, "children": [inner]}
    app = {
        "luis_schema_version": "7.0.0",
        "utterances": [{"text": "🙂 pay $5", "intent": "a", "entities": [label]}],
        "prebuiltEntities": [{"name": "money"}],
        "regex_entities": [{"name": "code", "regexPattern": "x+"}],
    }
    reading = read_json(app)
    assert typed(reading) == ["🙂 pay [$5](amount)"]
    assert (reading.patterns, reading.built_in, len(reading.notes)) == (
        [("code", "x+")],
        {"amount"},
        1,
    )
    inner["endPos"] = "far"
    with pytest.raises(TenshotError, match="wrong kind"):
        read_json(app)


def test_a_filled_slot_is_a_span():
    kinds = {"d": "Drink", "when": "AMAZON.DATE", "town": "AMAZON.US_CITY"}
    intent = {
        "name": "Order",
        "samples": ["{d} {when} in {town}", "{milk|d}"],
        "slots": [{"name": name, "type": kind} for name, kind in kinds.items()],
    }
    drink = {"name": "Drink", "values": [{"name": {"value": "tea", "synonyms": ["chai"]}}]}
    reading = read_json({"languageModel": {"intents": [intent], "types": [drink]}})
    assert typed(reading) == ["[tea](Drink) [tomorrow](date) in [Chicago](town)", "[milk](Drink)"]
    assert (reading.values, reading.built_in) == ([("Drink", "tea", ("chai",))], {"date"})


@pytest.mark.parametrize("key", ["rasa", "dialogflow", "clu"])
def test_lists_patterns_and_kinds_read_back(key):
    written, back = write(key, SHOP)
    assert places(back.spans[ORDER.text]) == places(ORDER.spans)
    assert back.annotations[1:3] == SHOP[1:3]
    assert back.built_in == (set() if key == "rasa" else {"date"})
    assert ["Duckling" in change for change in written.changes] == [True] * (key == "rasa")


def test_clu_counts_in_utf16():
    row = json.loads(write("clu", SHOP)[0].data)["assets"]["utterances"][-1]
    assert row["entities"][0] == {"category": "size", "offset": 5, "length": 3}


def test_rasa_gets_its_own_markup():
    block = yaml.safe_load(write("rasa", SHOP)[0].data)["nlu"][2]
    assert '[big]{"entity": "size", "value": "large"} one, [AB-1](code)' in block["examples"]


@pytest.mark.parametrize(
    ("key", "lost"),
    [
        ("csv", {"the values in entity lists": "2", "entity patterns": "1"}),
        ("jsonl", {"replies": "1", "the values in entity lists": "2", "entity patterns": "1"}),
        (
            "watson",
            {
                "replies": "1",
                "entity marks": "3",
                "the values in entity lists": "2",
                "entity patterns": "1",
            },
        ),
    ],
)
def test_what_is_lost_is_counted(key, lost):
    changes = " ".join(write(key, SHOP, {"track": "Soon."})[0].changes)
    assert dict(re.findall(r"no place for ([a-z ]+), so (\d+)", changes)) == lost
    assert "not looked for: date." in changes


def test_a_platforms_limits_on_entities_are_named():
    patterns = tuple(EntityPattern("size", f"x{n}") for n in range(22))
    many = SHOP._replace(patterns=patterns)
    assert "“x20”, “x21”" in write("clu", many)[0].changes[0]
    assert "patterns (22)" in write("dialogflow", many)[0].changes[0]
    written, back = write("csv", Annotations((join_pieces([("big", "pizza size", "")]),)))
    assert "“pizza size” to “pizza_size”" in written.changes[0]
    assert typed(back)[-1] == "[big](pizza_size)"


def test_lost_descriptions_are_counted():
    described = [Example("Where it is", "track"), Example("", "greet"), Example("Pay", "pay")]
    assert [re.findall(r"\d", line) for line in lost_descriptions(described, USUAL)] == [
        ["2"],
        ["2"],
    ]
    assert lost_descriptions([], USUAL) == []


BITS = ["a", "é", " ", "🙂", "[", "]", "(", ")", "{", "}", '"', "'", "\\", ":", "[a](b)", "]\\(b)"]
words = st.lists(st.sampled_from(BITS), max_size=4).map("".join)
pieces = st.tuples(words, st.sampled_from(["", "size", "to-city"]), st.sampled_from(["", 'v"]']))
marked_texts = st.lists(pieces, max_size=4).map(
    lambda p: join_pieces([("say ", "", ""), *p, (" now", "", "")])
)


@pytest.mark.parametrize("key", WITH_SPANS)
@settings(max_examples=25, deadline=None, derandomize=True)
@given(marked=marked_texts)
def test_written_spans_read_back_or_the_change_is_named(key, marked):
    written, back = write(key, Annotations((marked,)))
    [text] = [text for text, intent in back.rows if intent == "order"]
    spans = back.spans.get(text, ())
    if key != "rasa":
        assert text == marked.text
    if key in ("dialogflow", "clu"):  # their values are in the lists
        assert places(spans) == places(marked.spans)
    elif not written.changes:
        assert Marked(text, spans) == marked
    else:
        assert key != "jsonl"
        assert {"[", "]"} & set(marked.text) or any(span.value for span in marked.spans)
        own = {(one.entity, marked.text[one.start : one.end]) for one in marked.spans}
        assert {(one.entity, text[one.start : one.end]) for one in spans} <= own


@settings(max_examples=200, deadline=None, derandomize=True)
@given(st.lists(words, max_size=4).map("".join))
def test_literal_brackets_survive_a_cell(text):
    assert from_cell(to_cell(Marked(text, ()))) == (text, ())
    assert len(from_rasa_markup(text).text) <= len(text)


@pytest.mark.parametrize("form", FORMATS.values(), ids=FORMATS)
def test_every_format_is_written_with_every_built_in_kind(form):
    rows, kinds = [Example("hi", "greet"), Example("bye", "leave")], Annotations(built_in=BUILT_IN)
    assert form.write(rows, "bot", "en", annotations=kinds)[0]
