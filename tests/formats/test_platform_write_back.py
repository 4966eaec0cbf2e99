"""What is written into a bot's own file keeps to its vendor's rules. The bots are model-written."""

import cProfile
import difflib
import json
import pstats
from functools import partial

import pytest
import yaml
from google.cloud import dialogflowcx_v3 as cx

from core.examples.entities import Annotations, ListedValue, Marked, Span, from_markup
from core.examples.example import Example
from core.formats.bundle import is_zip, unzip, zip_files
from core.formats.files import read_bytes
from core.formats.into.content import Content, taken_from
from core.formats.into.files import write_into
from core.formats.writing import FORMATS

FLOW = "flows/Default Start Flow/Default Start Flow.json"


def as_bytes(content):
    text = json.dumps(content, indent=2) if isinstance(content, dict | list) else content
    return text.encode() if isinstance(text, str) else text


def files_in(data, name):
    return unzip(data) if is_zip(data) else {name: data}


class Written:
    """A bot's file after these edits: its parsed files, and what it reads back as."""

    def __init__(self, source, name, *, add=(), values=(), replies=(), renames=(), marked=()):
        if name.endswith(".zip") and isinstance(source, dict):
            source = zip_files({path: as_bytes(content) for path, content in source.items()})
        read, renames = read_bytes(as_bytes(source), name), dict(renames)
        baseline = taken_from(read, Content(read.examples, read.annotations, read.replies), str)
        added = [(from_markup(typed), intent) for typed, intent in add]
        content = Content(
            [
                *(Example(text, renames.get(intent, intent)) for text, intent in read.examples),
                *(Example(example.text, intent) for example, intent in added),
            ],
            read.annotations._replace(
                marked=(*read.annotations.marked, *marked, *(m for m, _ in added if m.spans)),
                values=(*read.values, *(ListedValue(*value) for value in values)),
            ),
            {renames.get(intent, intent): text for intent, text in read.replies.items()}
            | dict(replies),
            renames=renames,
        )
        self.updated = write_into(read.original, baseline, content)
        self.warnings = " ".join(self.updated.warnings)
        self.after = read_bytes(self.updated.data, name)
        self.data = files_in(self.updated.data, name)

    def __getitem__(self, path):
        return (json.loads if path.endswith(".json") else yaml.safe_load)(self.data[path])


def watson():
    contextual = {"text": "ask Ana", "mentions": [{"entity": "person", "location": [4, 7]}]}
    return {
        "intents": [{"intent": "order", "examples": [{"text": "a pizza"}, contextual]}],
        "entities": [
            {"entity": "size", "values": [{"value": "Large", "synonyms": ["big"]}]},
            {"entity": "code", "values": [{"type": "patterns", "value": "id", "patterns": ["A."]}]},
            {"entity": "person", "values": [{"value": "Ana"}]},
            {"entity": "sys-number", "values": []},
        ],
        "dialog_nodes": [{"conditions": "#order", "output": {"text": "Sure"}}],
    }


def cx_agent(name="order", kind="KIND_MAP"):
    route = {"intent": name, "triggerFulfillment": {"messages": [{"text": {"text": ["Sure"]}}]}}
    files = {
        FLOW: {"displayName": "Default Start Flow", "transitionRoutes": [route, {"intent": "pay"}]},
        "entityTypes/size/size.json": {"displayName": "size", "kind": kind},
        "entityTypes/size/entities/en.json": {"entities": [{"value": "S", "synonyms": ["S"]}]},
    }
    for intent in (name, "pay"):
        files[f"intents/{intent}/{intent}.json"] = {"displayName": intent}
        phrases = [{"parts": [{"text": f"{intent.strip()} it"}]}]
        files[f"intents/{intent}/trainingPhrases/en.json"] = {"trainingPhrases": phrases}
    return files


def es_agent(**entity):
    responses = [{"messages": [{"lang": "en", "speech": "Sure"}]}]
    return {
        "agent.json": {"language": "en"},
        "intents/order.json": {"id": "1", "name": "order", "responses": responses},
        "intents/order_usersays_en.json": [{"data": [{"text": "order it"}], "isTemplate": False}],
        "entities/size.json": {"name": "size", **entity},
        "entities/size_entries_en.json": [{"value": "S", "synonyms": ["S"]}],
    }


def clu(name="order"):
    rows = [{"text": "order it", "intent": name, "language": "en-us", "dataset": "Train"}]
    entities = [{"category": "size ", "list": {"sublists": [{"listKey": "S "}]}}]
    return {"assets": {"intents": [{"category": name}], "entities": entities, "utterances": rows}}


def rasa(*others):
    nlu = "".join(f"- intent: {n}\n  examples: |\n    - {n} it\n" for n in ("order", *others))
    names = dict.fromkeys(name.partition("/")[0] for name in ("order", *others))
    responses = "".join(f"  utter_{n}:\n  - text: Sure, {n}\n" for n in ("order", *others))
    rules = [{"steps": [{"intent": name}, {"action": f"utter_{name}"}]} for name in names]
    return {
        "data/nlu.yml": f"nlu:\n{nlu}",
        "data/rules.yml": yaml.dump({"rules": rules}),
        "domain.yml": f"{yaml.dump({'intents': list(names)})}responses:\n{responses}",
    }


BOTS = {
    "watson": partial(Written, watson(), "bot.json"),
    "cx": partial(Written, cx_agent(), "bot.zip"),
    "es": partial(Written, es_agent(), "bot.zip"),
    "clu": partial(Written, clu(), "bot.json"),
    "rasa": partial(Written, rasa(), "bot.zip"),
    "tutorial": partial(Written, {"intents": [{"tag": "order", "patterns": ["a"]}]}, "bot.json"),
}


@pytest.mark.parametrize(
    ("entity", "mentions"),
    [("size", []), ("code", []), ("number", []), ("crust", []), ("person", 1), ("mood", 1)],
)
def test_a_mark_never_makes_a_watson_dictionary_contextual(entity, mentions):
    written = BOTS["watson"](add=[(f"get [it]({entity})", "order")], values=[("crust", "thin")])
    example = written["bot.json"]["intents"][0]["examples"][-1]
    assert example.get("mentions", []) == (mentions and [{"entity": entity, "location": [4, 6]}])
    assert ("would stop Watson" in written.warnings) == (not mentions)


def test_watson_mentions_are_written_where_they_are_read():
    written = BOTS["watson"](add=[("😀 [Bo](person) and [Cy](person)", "order")])
    assert written.after.spans["😀 Bo and Cy"] == (Span("person", 2, 4), Span("person", 9, 11))


def test_watson_values_and_names_keep_to_its_limits():
    values = [
        ("size", "large", ("BIG", "x" * 64, "y" * 65, "very\tbig")),
        ("size", "z" * 65, ("huge",)),
        ("code", "id", ("number",)),
        ("sys-shop", "Corner"),
    ]
    written = BOTS["watson"](values=values)
    size, code, _, _, shop = written["bot.json"]["entities"]
    assert size["values"] == [{"value": "Large", "synonyms": ["big", "x" * 64, "very big"]}]
    assert code == watson()["entities"][1]
    assert shop["entity"] == "sys_shop"
    assert all(words in written.warnings for words in ("64 characters", "“huge”", "“number”"))


def routes(written):
    return [route["intent"] for route in written[FLOW]["transitionRoutes"]]


@pytest.mark.parametrize(
    ("renames", "names"),
    [
        ({"order": "buy"}, ["buy", "pay"]),
        ({"order": "pay"}, ["pay", "pay"]),
        ({"pay": "order"}, ["order ", "order "]),
    ],
)
def test_cx_routes_follow_a_name_with_a_trailing_space(renames, names):
    assert routes(Written(cx_agent("order "), "bot.zip", renames=renames)) == names


def test_a_cx_reply_is_found_under_a_name_with_a_trailing_space():
    written = Written(cx_agent("order "), "bot.zip", replies={"order": "Gladly"})
    assert written.after.replies == {"order": "Gladly"}


def test_clu_rows_use_the_declared_spelling_of_names():
    edits = {"add": [("a [S](size) one", "order")], "values": [("size", "S", ("small",))]}
    assets = Written(clu("order "), "bot.json", **edits)["bot.json"]["assets"]
    row, [entity] = assets["utterances"][-1], assets["entities"]
    assert (row["intent"], row["entities"][0]["category"]) == ("order ", "size ")
    assert [value["listKey"] for value in entity["list"]["sublists"]] == ["S "]


def test_cx_takes_a_system_type_as_a_parameter():
    texts = ["[Rome](sys.geo-city) or [Oslo](sys.geo-city)", "to [Bern](sys.geo-city)"]
    written = BOTS["cx"](add=[(text, "order") for text in texts])
    assert written["intents/order/order.json"]["parameters"] == [
        {"id": "geo-city", "entityType": "@sys.geo-city", "isList": True}
    ]
    assert written.after.spans["to Bern"] == (Span("geo-city", 3, 7),)


@pytest.mark.parametrize("agent", [cx_agent(kind="KIND_LIST"), es_agent(isEnum=True)])
def test_an_entry_of_a_dialogflow_list_has_only_itself_as_a_synonym(agent):
    values = [("size", "S", ("small",)), ("size", "L", ("large",)), ("size", "@size x")]
    written = Written(agent, "bot.zip", values=values)
    assert written.after.values == [ListedValue("size", v) for v in ("S", "small", "L", "large")]
    assert "became values" in written.warnings
    assert not any(b"@size" in data for data in written.data.values())


@pytest.mark.parametrize("platform", ["cx", "es"])
def test_a_new_dialogflow_entity_lists_each_marked_value_once(platform):
    texts = ["[navy](hue:blue) one", "[Red](hue) one", "[pink](hue) one", "[@size](hue) one"]
    written = BOTS[platform](add=[(text, "order") for text in texts], values=[("hue", "red")])
    hues = [(value, synonyms) for name, value, synonyms in written.after.values if name == "hue"]
    assert hues == [("red", ()), ("blue", ("navy",)), ("pink", ())]
    assert "another entity: “@size”" in written.warnings


def test_a_new_dialogflow_parameter_is_a_list_if_any_phrase_repeats_it():
    written = BOTS["es"](add=[("a [S](size)", "order"), ("[S](size) or [S](size)", "order")])
    [parameter] = written["intents/order.json"]["responses"][0]["parameters"]
    assert parameter["isList"]


def test_a_dialogflow_name_never_takes_the_file_of_another_intents_phrases():
    written = BOTS["es"](add=[("odd", "order_usersays_en")])
    assert set(written.after.examples) == {("order it", "order"), ("odd", "order_usersays_en")}


def test_a_watson_reply_goes_to_the_node_that_is_switched_on():
    skill = watson()
    skill["dialog_nodes"].insert(0, skill["dialog_nodes"][0] | {"disabled": True})
    assert Written(skill, "bot.json", replies={"order": "Yes"}).after.replies == {"order": "Yes"}


def test_a_rasa_lookup_takes_a_new_values_synonyms_too():
    blocks = BOTS["rasa"](values=[("size", "L", ("large",))])["data/nlu.yml"]["nlu"]
    assert blocks[1:] == [
        {"lookup": "size", "examples": "- L\n- large\n"},
        {"synonym": "L", "examples": "- large\n"},
    ]


def test_cx_files_parse_as_googles_own_types():
    written = BOTS["cx"](
        add=[("[red](hue) on [Monday](date)", "paint"), ("what is a quark", "out_of_scope")],
        values=[("size", "L", ("large",))],
        replies={"buy": "Gladly"},
        renames={"order": "buy"},
    )

    def parsed(kind, path, key):
        """A package keeps the items apart, each with its language. Unknown fields raise."""
        languages = written.data.keys() & {f"{path.rpartition('/')[0]}/{key}/en.json"}
        items = [item for name in languages for item in written[name][key]]
        items = [{k: v for k, v in item.items() if k != "languageCode"} for item in items]
        return kind.from_json(json.dumps(written[path] | {key: items}))

    paths = [path for path in written.data if path.count("/") == 2]
    intents = [parsed(cx.Intent, p, "trainingPhrases") for p in paths if p.startswith("intents")]
    types = [parsed(cx.EntityType, p, "entities") for p in paths if p.startswith("entityTypes")]
    flow = cx.Flow.from_json(written.data[FLOW])
    assert {route.intent for route in flow.transition_routes} < {i.display_name for i in intents}
    assert {kind.display_name: len(kind.entities) for kind in types} == {"size": 2, "hue": 1}
    [paint] = [intent for intent in intents if intent.display_name == "paint"]
    assert {p.id: p.entity_type for p in paint.parameters} == {"hue": "@hue", "date": "@sys.date"}
    assert [part.parameter_id for part in paint.training_phrases[0].parts] == ["hue", "", "date"]


@pytest.mark.parametrize(
    ("others", "renames", "listed", "ruled"),
    [
        ((), {"order": "faq/help"}, ["faq"], ["faq"]),
        ((), {"order": "order/help"}, ["order"], ["order"]),
        (("faq/a",), {"order": "faq/help"}, ["order", "faq"], ["order", "faq"]),
        (("faq/a",), {"order": "faq/a"}, ["order", "faq"], ["order", "faq"]),
        (("faq/a",), {"faq/a": "faq/help"}, ["order", "faq"], ["order", "faq"]),
        (("faq/a",), {"faq/a": "help"}, ["order", "faq", "help"], ["order", "faq"]),
        (("b",), {"order": "faq/a", "b": "faq/b"}, ["order", "b", "faq"], ["order", "b"]),
        (("b",), {"order": "faq/a", "b": "order"}, ["faq", "order"], ["faq", "order"]),
    ],
)
def test_rasas_domain_and_rules_name_a_retrieval_intent_by_its_group(
    others, renames, listed, ruled
):
    written = Written(rasa(*others), "bot.zip", renames=renames)
    assert written["domain.yml"]["intents"] == listed
    assert [rule["steps"][0]["intent"] for rule in written["data/rules.yml"]["rules"]] == ruled
    for name in renames.values():
        assert written.after.replies[name].startswith("Sure")
        assert written.data["domain.yml"].count(f"utter_{name}:".encode()) == 1


def test_rasa_lists_the_group_of_two_new_intents_once():
    written = BOTS["rasa"](add=[("x", "faq/a"), ("y", "faq/b")])
    assert written["domain.yml"]["intents"] == ["order", "faq"]


@pytest.mark.parametrize("line_end", ["\u2028", "\x85", "\n"])
def test_a_line_end_cuts_no_rasa_value(line_end):
    marked = Marked("to NY", (Span("city", 3, 5, f"New{line_end}York"),))
    values = [("city", f"Los{line_end}Angeles", (f"L{line_end}A",))]
    written = BOTS["rasa"](add=[("to NY", "order")], marked=[marked], values=values)
    assert written.after.values == [ListedValue("city", "Los Angeles", ("L A",))]
    assert written.after.spans["to NY"] == (Span("city", 3, 5, "New York"),)
    fresh = FORMATS["rasa"].write([Example("to NY", "a")], "", "", {}, Annotations((marked,)))
    assert read_bytes(fresh.data, "nlu.yml").spans == written.after.spans


@pytest.mark.parametrize("reply", ["{a}", "a { b", "{{a}} {}"])
def test_braces_in_a_rasa_reply_stay_text(reply):
    written = BOTS["rasa"](add=[("x", "new")], replies={"order": reply, "new": reply})
    fresh = FORMATS["rasa"].write([Example("x", "new")], "", "", {"new": reply}).data
    for document in (written["domain.yml"], yaml.safe_load(fresh)):
        assert {texts[0]["text"].format() for texts in document["responses"].values()} == {reply}
    assert written.after.replies == {"order": reply, "new": reply}
    assert read_bytes(fresh, "nlu.yml").replies == {"new": reply}


def test_rasa_is_kept_from_expanding_a_backslash():
    written = BOTS["rasa"](add=[("open C:\\users", "order")])
    assert not written.data["data/nlu.yml"].isascii()


@pytest.mark.parametrize("platform", ["watson", "cx", "es"])
def test_a_reply_never_becomes_a_variable(platform):
    written = BOTS[platform](replies={"order": "Type $HOME"})
    assert written.after.replies == {"order": "Sure"}
    assert "enter them on the platform" in written.warnings


def test_a_dialogflow_export_names_the_reply_that_would_be_a_variable():
    data, changes = FORMATS["dialogflow"].write([Example("x", "a")], "", "en", {"a": "Type $HOME"})
    assert not any(b"$HOME" in content for content in unzip(data).values())
    assert "“Type $HOME”" in changes[0]


@pytest.mark.parametrize(
    "name",
    [
        "dialogflow_es/BikeShopAgent.zip",
        "dialogflow_es/code-bot_legacy.zip",
        "watson_json/watson-pizzeria.json",
        "watson_json/customer_care_action_skill.json",
        "clu/accelerator_clu_import.json",
        "tutorial_json/neuralintents_intents.json",
    ],
)
def test_a_new_example_changes_one_line_of_a_real_json_file_at_most(shared, name):
    data = (shared / "formats" / name).read_bytes()
    intent = read_bytes(data, name).examples[0].intent
    written = Written(data, name, add=[("it's new", intent)])
    before, after = (
        b"\n".join(files.values()).decode().splitlines()
        for files in (files_in(data, name), written.data)
    )
    signs = [line[0] for line in difflib.unified_diff(before, after, n=0)][2:]
    assert signs.count("-") <= 1 <= signs.count("+") <= 15


@pytest.mark.parametrize("platform", BOTS)
def test_the_calls_grow_in_step_with_the_edits(platform):
    def calls(size):
        add = [(f"get [no {n}](size)", f"intent{n // 10}") for n in range(size)]
        values = [("size", f"value {n}", (f"synonym {n}",)) for n in range(5 * size)]
        with cProfile.Profile() as profile:
            BOTS[platform](add=add, values=values)
        return pstats.Stats(profile).total_calls

    calls(1)  # the first one imports
    assert calls(120) < 4.1 * calls(30)
