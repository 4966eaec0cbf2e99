"""The small exports here are model-written."""

import copy
import csv
import json
import time
from collections import Counter

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from core import OUT_OF_SCOPE, TenshotError
from core.formats.bundle import zip_files
from core.formats.files import read_bytes, read_file
from core.formats.platforms import parts, rasa_markup

RASA = """\
nlu:
- intent: yes
  metadata: {language: de}
  examples: |
    - ja [bitte](word) [zwei]{"entity": "n", "value": "2"} [mal][{"entity": "a"}, {"entity": "b"}]
    - cell[0][1] costs $5 # really

    no dash
- synonym: two
  examples: |
    - zwei
- intent: nlu_fallback
  examples:
  - text: |
      quoi
    metadata: {language: fr}
- intent: yes
  examples:
  - 007
"""


def said(*texts, template=False):
    return [
        {"data": [{"text": part} for part in text.split("|")], "isTemplate": template}
        for text in texts
    ]


def texts(*values):
    return [{"text": value} for value in values]


DIALOGFLOW = {
    "bot/agent.json": {"language": "en"},
    "bot/entities/size.json": {"name": "size"},
    "bot/entities/size_entries_en.json": [{"value": "small"}],
    "bot/intents/a_b.json": {"name": "a/b"},
    "bot/intents/a_b_usersays_en.json": said("a @size:s one on @sys.date:day", template=True),
    "bot/intents/a_b_usersays_pt-br.json": said("uma |grande| @size"),
    "bot/intents/else.json": {"name": "else", "fallbackIntent": True},
    "bot/intents/else_usersays_en.json": said("sing"),
    "bot/intents/old.json": {"name": "old", "userSays": said("hi", "hi")},
    "bot/intents/silent.json": {"name": "silent"},
    "bot/intents/stray_usersays_en.json": said("lost"),
}
LOCALE = "top/Bot/BotLocales/en_US"
LEX = {
    f"{LOCALE}/Intents/Order/Intent.json": {
        "name": "Order",
        "sampleUtterances": [
            {"utterance": u} for u in ("{size} or {size}", "{size} at {when} for {petName}")
        ],
    },
    f"{LOCALE}/Intents/Order/Slots/size/Slot.json": {"name": "size", "slotTypeName": "Size"},
    f"{LOCALE}/Intents/Order/Slots/when/Slot.json": {"name": "when", "slotTypeName": "AMAZON.Time"},
    f"{LOCALE}/Intents/Else/Intent.json": {
        "name": "Else",
        "parentIntentSignature": "AMAZON.FallbackIntent",
        "sampleUtterances": None,
    },
    f"{LOCALE}/SlotTypes/Size/SlotType.json": {
        "name": "Size",
        "slotTypeValues": [{"sampleValue": {"value": value}} for value in ("small", "large")],
    },
}
WATSON = {
    "language": "en",
    "workspace": {
        "actions": [{"title": "Pay", "condition": {"intent": name}} for name in ("a_1", "a_2")]
        + [{"title": "Buy a phone", "condition": {"intent": "a_3"}}, {"title": "Welcome"}],
        "intents": [
            {"intent": "a_1", "examples": texts("pay @sam")},
            {"intent": "a_2", "examples": texts("settle")},
            {"intent": "a_3", "examples": texts("a @phone or @phone:(old one)")},
        ],
        "entities": [{"entity": "phone", "values": [{"value": "flip phone"}]}],
        "counterexamples": texts("sing"),
    },
}
LUIS = {
    "luis_schema_version": "7.0.0",
    "culture": "en-us",
    "intents": [{"name": "None"}, {"name": "hi"}, {"name": "unused"}],
    "utterances": [{"text": "sing", "intent": "None"}, {"text": "hello", "intent": "hi"}],
    "patterns": [{"pattern": "hello {name}[!]", "intent": "hi"}],
}
CLU_ROWS = [
    {"text": "sing", "intent": "None", "dataset": "Train"},
    {"text": "hallo", "intent": "hi", "language": "de"},
    {"text": "held out", "intent": "hi", "dataset": "Test"},
]
CLU = {
    "projectFileVersion": "1",
    "metadata": {"language": "en-us"},
    "assets": {"utterances": CLU_ROWS},
}


def alexa(samples, value="tea"):
    order = {
        "name": "Order",
        "samples": samples,
        "slots": [{"name": "d", "type": "Drink", "samples": ["{d}"]}],
    }
    model = {
        "intents": [order, {"name": "AMAZON.FallbackIntent", "samples": ["sing"]}],
        "types": [{"name": "Drink", "values": [{"name": {"value": value}}]}],
    }
    return {"interactionModel": {"languageModel": model}}


TUTORIAL = {
    "intents": [
        {"tag": "hi", "patterns": ["hello", 7]},
        {"tag": "unused", "patterns": []},
        {"tag": "fallback", "patterns": ["sing"]},
    ]
}


def read_json(document):
    return read_bytes(json.dumps(document).encode(), "export.json")


def read_zip(files):
    contents = {n: (c if isinstance(c, str) else json.dumps(c)).encode() for n, c in files.items()}
    return read_bytes(zip_files(contents), "export.zip")


def rows(reading):
    return [(*row, language) for row, language in zip(reading.rows, reading.languages, strict=True)]


def skipped(reading):
    return [entry.content for entry in reading.skipped]


@pytest.mark.filterwarnings("ignore:Skipped")
def test_shared_exports_give_their_counts(shared):
    with (shared / "formats/index.csv").open() as index:
        entries = list(csv.DictReader(index))
    assert len(entries) == 28
    expected, found = {}, {}
    for entry in entries:
        path = shared / "formats" / entry["file"]
        if entry["examples"] == "0":
            with pytest.raises(TenshotError, match=r"no examples.*lookup"):
                read_file(path)
            continue
        # The index takes no notice of case or spacing.
        examples = [(" ".join(t.lower().split()), intent) for t, intent in read_file(path).examples]
        distinct = set(examples)
        expected[path.name] = [
            int(entry[key]) for key in ("intents", "examples", "repeats", "conflicts")
        ]
        found[path.name] = [
            len({intent for _, intent in examples}),
            len(examples),
            len(examples) - len(distinct),
            sum(uses > 1 for uses in Counter(text for text, _ in distinct).values()),
        ]
    # Two pairs of its texts are equal now that each e-mail address is user@example.com.
    expected["botfront_nlu.yml"][2] = 2
    assert found == expected


def test_rasa_file():
    reading = read_bytes(RASA.encode(), "nlu.yml")
    assert rows(reading) == [
        ("ja bitte zwei mal", "yes", "de"),
        ("cell[0][1] costs $5 # really", "yes", "de"),
        ("quoi", OUT_OF_SCOPE, "fr"),
        ("007", "yes", ""),
    ]
    assert skipped(reading) == ["no dash", "two"]


@pytest.mark.filterwarnings("ignore:Skipped")
def test_rasa_project_as_folder_and_zip(tmp_path):
    files = {
        "test/config.yml": "language: 'es'\npipeline:",
        "test/data/nlu.yml": RASA,
        "test/data/more/nlu.yaml": "nlu:\n- intent: yes\n  examples: |\n    - si",
        "test/domain.yml": "intents:\n- yes",
        "test/endpoints.yml": "# examples\nnlu:\n  url: somewhere",
        "test/chart.yaml": "{{ not: yaml",
        "test/tests/nlu.yml": RASA,
    }
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(content)
    reading = read_zip(files)
    assert rows(reading) == rows(read_file(tmp_path / "test"))
    assert reading.languages == ["es", "de", "de", "fr", "es"]
    assert "test/tests/nlu.yml" in skipped(reading)


@pytest.mark.parametrize(
    "content",
    [
        "intents: [hi, bye]\nresponses: {utter_hi: [{text: hello}]}",
        "version: '3.1'\nintents: [hi, bye]",
        "stories:\n- story: s\n  steps: [{intent: hi}]",
    ],
)
def test_other_rasa_files_point_to_the_right_one(content):
    with pytest.raises(TenshotError, match=r"data/nlu\.yml"):
        read_bytes(content.encode(), "file.yml")


def test_dialogflow():
    reading = read_zip(DIALOGFLOW)
    assert rows(reading) == [
        ("a small one on tomorrow", "a/b", "en"),
        ("uma grande @size", "a/b", "pt-br"),
        ("sing", OUT_OF_SCOPE, "en"),
        ("hi", "old", "en"),
        ("hi", "old", "en"),
        ("lost", "stray", "en"),
    ]
    assert skipped(reading) == ["silent"]


def test_single_dialogflow_files():
    assert len(read_json(DIALOGFLOW["bot/intents/old.json"]).examples) == 2
    with pytest.raises(TenshotError, match="whole zip"):
        read_json(said("hi"))


def test_lex_takes_values_in_turn():
    reading = read_zip(LEX)
    assert rows(reading) == [
        ("small or large", "Order", "en-us"),
        ("small at 3 pm for pet name", "Order", "en-us"),
    ]
    assert len(reading.notes) == 3


def test_a_second_export_in_a_bundle_is_listed():
    assert "Lex V2" in skipped(read_zip(DIALOGFLOW | LEX))


def test_watson_action_skill():
    assert read_json(WATSON).examples == [
        ("pay @sam", "Pay (a_1)"),
        ("settle", "Pay (a_2)"),
        ("a flip phone or old one", "Buy a phone"),
        ("sing", OUT_OF_SCOPE),
    ]


def test_luis():
    reading = read_json(LUIS)
    assert rows(reading) == [("sing", OUT_OF_SCOPE, "en-us"), ("hello", "hi", "en-us")]
    assert skipped(reading) == ["unused", "hello {name}[!]"]


@pytest.mark.parametrize(("document", "language"), [(CLU, "en-us"), (CLU_ROWS, "")])
def test_clu(document, language):
    reading = read_json(document)
    assert rows(reading) == [("sing", OUT_OF_SCOPE, language), ("hallo", "hi", "de")]
    assert skipped(reading) == ["held out"]


@pytest.mark.parametrize("extra", [{}, {"language": "en"}, {"entities": []}, {"dataset": "mine"}])
def test_plain_records_are_not_clu(extra):
    reading = read_json([{"text": "nothing", "intent": "None", **extra}])
    assert (reading.format, reading.examples) == ("JSON", [("nothing", "None")])


def test_alexa():
    reading = read_json(alexa(["some {d}", "{hot milk|d} please"]))
    assert reading.examples == [
        ("some tea", "Order"),
        ("hot milk please", "Order"),
        ("sing", OUT_OF_SCOPE),
    ]
    package = {"models/de-DE.json": alexa(["{d}"], "Tee"), "models/en-GB.json": alexa(["{d}"])}
    assert rows(read_zip(package))[::2] == [("Tee", "Order", "de-de"), ("tea", "Order", "en-gb")]


def test_intents_json():
    reading = read_json(TUTORIAL)
    assert reading.examples == [("hello", "hi"), ("7", "hi"), ("sing", OUT_OF_SCOPE)]
    assert skipped(reading) == ["unused"]


def test_a_malformed_export_says_where():
    with pytest.raises(TenshotError, match=r"intents\.json, but .* after the example “hello”; "):
        read_json({"intents": [{"tag": "hi", "patterns": ["hello", ["nested"]]}]})


def test_filled_slots_cannot_outgrow_the_limit():
    with pytest.raises(TenshotError, match="limit is 10,000"):
        read_json(alexa(["{d}" * 3000], "x" * 1_000_000))


@pytest.mark.parametrize("piece", ["[", "[a](", "[a]{", "[a][{", "[a][ "])
def test_unclosed_markup_is_searched_in_linear_time(piece):
    started = time.process_time()
    assert not rasa_markup.ENTITY.search(piece * 100_000)
    assert time.process_time() - started < 1


def test_limits_hold_across_files(monkeypatch):
    monkeypatch.setattr(parts, "MAX_YAML_VALUES", 100)
    monkeypatch.setattr(parts, "MAX_VALUES", 20)
    assert read_zip({"nlu.yml": RASA}).examples
    for files in ({f"{number}.yml": RASA for number in range(9)}, DIALOGFLOW):
        with pytest.raises(TenshotError, match=r"limit of \d+ values"):
            read_zip(files)


def places_in(node):
    keys = node if isinstance(node, dict) else range(len(node)) if isinstance(node, list) else []
    return [place for key in keys for place in [(node, key), *places_in(node[key])]]


JUNK = st.sampled_from(
    [None, True, 0, 1.5, "", "x", "é{", [], [[]], [None], ["x"], [{}], {}, {"a": {}}]
)


@pytest.mark.parametrize(
    ("export", "read"),
    [
        (
            yaml.load(RASA, yaml.BaseLoader),
            lambda doc: read_bytes(yaml.dump(doc).encode(), "a.yml"),
        ),
        *((files, read_zip) for files in (DIALOGFLOW, LEX)),
        *((doc, read_json) for doc in (WATSON, LUIS, CLU, CLU_ROWS, alexa(["{d}"]), TUTORIAL)),
    ],
)
@given(data=st.data())
def test_mutated_exports_give_examples_or_a_clear_error(export, read, data):
    export = copy.deepcopy(export)
    for _ in range(data.draw(st.integers(1, 3))):
        if places := places_in(export):
            node, key = places[data.draw(st.integers(0, len(places) - 1))]
            if data.draw(st.booleans()):
                node[key] = copy.deepcopy(data.draw(JUNK))
            else:
                del node[key]
    try:
        reading = read(export)
    except TenshotError as error:
        assert "; " in str(error)
    else:
        assert reading.examples
        assert all(isinstance(field, str) for row in rows(reading) for field in row)
