"""Dialogflow CX, Botpress, Snips, Lex V1, Copilot Studio, and Rasa before YAML."""

import io
import json
import tarfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.errors import TenshotError
from core.examples.entities import Marked, Span, join_pieces
from core.examples.example import OUT_OF_SCOPE
from core.formats.bundle import unzip, zip_files
from core.formats.files import read_bytes, read_file
from core.formats.into.dialogflow_cx import new_phrase
from core.formats.platforms.dialogflow_cx import read_phrase_parts
from core.formats.summary import entities_of

CASES = Path(__file__).parents[3] / "shared" / "cases" / "files"
ORDER = Marked("a large tea", (Span("size", 2, 7),))
CODE = r"\d{4}"
LARGE = {"value": "large", "synonyms": ["big"]}


def said(text, **more):
    return {"triggerFulfillment": {"messages": [{"text": {"text": [text]}}]}, **more}


CX = {
    "agent.json": {"defaultLanguageCode": "en", "startFlow": "Start"},
    "intents/order/order.json": {
        "displayName": "order",
        "parameters": [
            {"id": "size", "entityType": "@cup"},
            {"id": "n", "entityType": "@sys.date"},
        ],
    },
    "intents/order/trainingPhrases/en.json": {"trainingPhrases": [new_phrase(ORDER, "en")]},
    "intents/no/no.json": {"displayName": "Default Negative Intent", "isFallback": True},
    "entityTypes/cup/cup.json": {"displayName": "cup", "kind": "KIND_MAP"},
    "entityTypes/cup/entities/en.json": {"entities": [LARGE]},
    "entityTypes/code/code.json": {"displayName": "code", "kind": "KIND_REGEXP"},
    "entityTypes/code/entities/en.json": {"entities": [{"value": CODE}]},
    "flows/Start/Start.json": {
        "displayName": "Start",
        "transitionRoutes": [
            said("Closed.", intent="order", condition="$late"),
            said("Coming up.", intent="order"),
        ],
    },
}
BOTPRESS = {
    "intents/order.json": {
        "name": "order",
        "slots": [{"name": "size", "entities": ["cup"]}],
        "utterances": {"en": ["a [large](size) tea"], "fr": []},
    },
    "entities/cup.json": {
        "name": "cup",
        "type": "list",
        "occurrences": [{"name": "large", "synonyms": ["big"]}],
    },
    "entities/code.json": {"name": "code", "type": "pattern", "pattern": CODE},
}
CHUNKS = [{"text": "a "}, {"text": "large", "entity": "cup", "slot_name": "size"}, {"text": " tea"}]
SNIPS = {
    "language": "en",
    "intents": {"order": {"utterances": [{"data": CHUNKS}]}},
    "entities": {"cup": {"data": [LARGE]}},
}
SNIPS_YAML = b"""type: intent
name: order
utterances:
  - a [cup:size](large) tea
---
type: entity
name: size
values: [[large, big]]
"""
LEX_INTENT = {
    "name": "order",
    "sampleUtterances": ["a {cup} tea"],
    "slots": [{"name": "cup", "slotType": "size"}],
    "conclusionStatement": {"messages": [{"contentType": "PlainText", "content": "Coming up."}]},
}
LEX_TYPES = [
    {"name": "size", "enumerationValues": [LARGE]},
    {"name": "code", "slotTypeConfigurations": [{"regexConfiguration": {"pattern": CODE}}]},
]
LEX = {"resource": {"intents": [LEX_INTENT], "slotTypes": LEX_TYPES}}
RASA_EXAMPLE = {"text": ORDER.text, "intent": "order", "entities": [ORDER.spans[0]._asdict()]}
RASA = {
    "rasa_nlu_data": {
        "common_examples": [RASA_EXAMPLE],
        "entity_synonyms": [LARGE],
        "regex_features": [{"name": "code", "pattern": CODE}],
    }
}
MARKDOWN = f"""<!-- ours,
- not an example -->
## intent:order
* a [large](size) tea <!-- the usual -->

## synonym:large
- big
## regex:code
- {CODE}
""".encode()
TOPIC = b"""kind: AdaptiveDialog
beginDialog:
  kind: OnRecognizedIntent
  intent:
    triggerQueries:
      - a large tea
      - yes
  actions:
    - kind: SendActivity
      activity: {text: [Coming up.], speak: [Right.]}
"""


def dumped(document):
    return json.dumps(document).encode()


def zipped(documents):
    return zip_files({f"bot/{name}": dumped(one) for name, one in documents.items()})


def tarred(files):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return buffer.getvalue()


DOMAIN = b"templates:\n  utter_order:\n  - text: Coming up.\n"
FILES = {  # the format, the file, and whether it has a reply
    "cx.zip": ("Dialogflow CX", zipped(CX), True),
    "botpress.zip": ("Botpress", zipped(BOTPRESS), False),
    "botpress.tgz": ("Botpress", tarred(unzip(zipped(BOTPRESS))), False),
    "snips.json": ("Snips", dumped(SNIPS), False),
    "snips.yml": ("Snips", SNIPS_YAML, False),
    "lex.json": ("Lex V1", dumped(LEX), True),
    "lex.zip": ("Lex V1", zipped({"Shop_Export.json": LEX}), True),
    "rasa.json": ("Rasa JSON", dumped(RASA), False),
    "nlu.md": ("Rasa Markdown", MARKDOWN, False),
    "rasa.zip": (
        "Rasa Markdown",
        zip_files({"data/nlu.md": MARKDOWN, "tests/nlu.md": MARKDOWN, "domain.yml": DOMAIN}),
        True,
    ),
}


@pytest.mark.parametrize("name", FILES)
def test_a_bot_comes_with_its_spans_values_patterns_and_replies(name):
    title, data, has_reply = FILES[name]
    reading = read_bytes(data, name)
    assert (reading.format, reading.original.format) == (title, title)
    assert (reading.examples, reading.spans) == ([(ORDER.text, "order")], dict([ORDER]))
    assert reading.values == [("size", "large", ("big",))]
    assert reading.patterns == [("code", CODE)] * (title != "Snips")
    assert reading.replies == ({"order": "Coming up."} if has_reply else {})


def test_the_preview_lists_each_entity():
    assert entities_of(read_bytes(zipped(CX), "a.zip")) == [
        ("size", 1, 1, "large"),
        ("code", 0, 0, f"the pattern {CODE}"),
        ("date", 0, 0, "found with no marking"),
    ]


def test_botpresss_questions_are_intents_with_replies():
    def qna(name, **more):
        return {"id": name, "data": {"questions": {"en": ["hi"]}, "answers": {"en": ["Yo"]}} | more}

    qnas = [qna("abcde12345_greet"), qna("zzzzz12345_greet"), qna("old", enabled=False)]
    reading = read_bytes(dumped({"qnas": qnas}), "qna.json")
    assert reading.examples == [("hi", "greet"), ("hi", "zzzzz12345_greet")]
    assert (reading.replies["greet"], reading.skipped[0].content) == ("Yo", "old")


def test_copilot_studios_topics_are_named_after_their_files():
    rows = [("a large tea", "Order"), ("yes", "Order")]
    assert read_bytes(TOPIC, "Order.mcs.yml").examples == rows
    files = {
        "botcomponents/cr1_shop.topic.Order/data": TOPIC,
        "topics/Fallback.mcs.yml": TOPIC.replace(b"OnRecognizedIntent", b"OnUnknownIntent"),
        "topics/Start.mcs.yml": b"beginDialog:\n  kind: OnConversationStart\n",
        "entities/size.mcs.yml": b"kind: ClosedListEntity\nitems: [{id: large, synonyms: [big]}]",
    }
    reading = read_bytes(zip_files(files), "agent.zip")
    assert (reading.examples, reading.values) == (rows, [("size", "large", ("big",))])
    assert reading.replies == dict.fromkeys(["Order", OUT_OF_SCOPE], "Coming up.")
    assert [row.content for row in reading.skipped] == ["Start"]


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.lists(st.tuples(st.text("a é😀["), st.sampled_from(["", "day"]), st.just(""))))
def test_a_cx_phrase_reads_back(pieces):
    assert read_phrase_parts(new_phrase(join_pieces(pieces), "en")) == join_pieces(pieces)


def spoiled(node, random):
    if random.random() < 0.06:
        return random.choice([None, "x", 3, True, [], ["x"], [[]], {}, {"x": {}}])
    if isinstance(node, dict):
        return {key: spoiled(one, random) for key, one in node.items() if random.random() > 0.03}
    return [spoiled(one, random) for one in node] if isinstance(node, list) else node


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.randoms(use_true_random=True))
def test_a_part_of_the_wrong_shape_gives_examples_or_a_clear_error(random):
    bundles = [{name: spoiled(one, random) for name, one in bot.items()} for bot in (CX, BOTPRESS)]
    for data in [*map(zipped, bundles), *(dumped(spoiled(d, random)) for d in (SNIPS, LEX, RASA))]:
        try:
            assert all(row.text for row in read_bytes(data, "a.json").rows)
        except TenshotError as error:
            assert ";" in str(error)


@pytest.mark.skipif(not CASES.is_dir(), reason="the shared files are missing")
@pytest.mark.filterwarnings("ignore::core.formats.reading.ReadingWarning")
def test_every_shared_case_has_the_same_intents():
    for path in CASES.iterdir():
        is_log = path.name == "chat_log.csv"
        rows = read_file(path, labelled=not is_log).rows
        intents = {""} if is_log else {"opening_hours", "parking", "fees"}
        assert (len(rows), {row.intent for row in rows}) == (9, intents), path.name
        assert "are you open on Sunday" in dict(rows), path.name
