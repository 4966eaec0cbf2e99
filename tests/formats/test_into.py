import json
import random
import re

import pytest

from core.errors import TenshotError
from core.examples.entities import Annotations, ListedValue, Marked, from_markup
from core.examples.example import Example
from core.formats.bundle import is_zip, unzip, zip_files
from core.formats.files import read_bytes
from core.formats.into.content import Content, taken_from
from core.formats.into.files import write_into
from core.formats.summary import select

REAL_FILES = [
    *(
        f"formats/rasa/{name}.yml"
        for name in ("botfront_nlu-multilang", "botfront_nlu", "demo-rasa", "financial-demo_nlu")
    ),
    *(
        f"formats/dialogflow_es/{name}.zip"
        for name in ("BikeShopAgent", "code-bot_legacy", "number-genie_agent")
    ),
    *(
        f"formats/watson_json/{name}.json"
        for name in ("customer_care_action_skill", "skill-Customer-Care-Sample", "watson-pizzeria")
    ),
    *(f"formats/clu/{name}.json" for name in ("accelerator_clu_import", "clu_utterances")),
    *(
        f"formats/tutorial_json/{name}_intents.json"
        for name in ("neuralintents", "pytorch-chatbot")
    ),
    "cases/files/dialogflow_cx.zip",
]


class Trip:
    """A file, and edits to what was read of it."""

    def __init__(self, source, name="bot.json", language=None):
        if name.endswith(".zip") and isinstance(source, dict):
            source = zip_files({path: as_bytes(one) for path, one in source.items()})
        self.reading = read_bytes(as_bytes(source), name)
        self.examples, self.spans = (
            select(self.reading, [language] if language else []),
            dict(self.reading.spans),
        )
        self.replies, self.values = dict(self.reading.replies), list(self.reading.values)
        self.renames = {}
        self.baseline = taken_from(self.reading, self.content(), str)

    def add(self, typed, intent):
        text, self.spans[text] = from_markup(typed)
        self.examples.append(Example(text, intent))
        return self

    def remove(self, *words):
        self.examples = [one for one in self.examples if set(one).isdisjoint(words)]
        return self

    def move(self, old, new):
        """Move a text, or rename or merge an intent."""
        if any(intent == old for _, intent in self.examples):
            now = {name: self.renames.get(name, name) for name in self.baseline.names}
            self.renames |= {name: new for name in now if now[name] == old}
        self.examples = [Example(e.text, new) if old in e else e for e in self.examples]
        self.replies.pop(old, None)
        return self

    def content(self):
        marked = tuple(Marked(text, spans) for text, spans in self.spans.items() if spans)
        annotations = Annotations(marked, tuple(self.values), tuple(self.reading.patterns))
        return Content(list(self.examples), annotations, dict(self.replies), renames=self.renames)

    def write(self):
        original = self.reading.original
        self.updated = write_into(original, self.baseline, self.content())
        self.warnings, data = " ".join(self.updated.warnings), self.updated.data
        self.after = read_bytes(data, original.name)
        files = unzip(data) if is_zip(data) else {original.name: data}
        files = {n: json.loads(d) if n.endswith(".json") else d.decode() for n, d in files.items()}
        return files if is_zip(data) else files[original.name]


def as_bytes(content):
    text = json.dumps(content) if isinstance(content, dict | list) else content
    return text.encode() if isinstance(text, str) else text


@pytest.mark.parametrize("name", REAL_FILES)
def test_no_edit_changes_no_byte(shared, name):
    trip = Trip((shared / name).read_bytes(), name)
    trip.write()
    assert trip.updated == ((shared / name).read_bytes(), [], [])


@pytest.mark.parametrize("name", REAL_FILES)
def test_random_edits_read_back(shared, name):
    trip, rng = Trip((shared / name).read_bytes(), name), random.Random(0)
    intents = sorted({intent for _, intent in trip.examples} - {"out_of_scope"})
    for text, intent in rng.sample(trip.examples, 3 * (len(intents) > 1)):
        trip.remove(text)
        edit = rng.choice([(f"{text} é", intent), (text, rng.choice(intents)), None])
        trip.examples += [Example(*edit)] if edit else []
    for number, intent in enumerate(rng.sample(intents, min(3, len(intents)))):
        trip.move(intent, ["renamed", intents[0], intent][number])
    trip.add('send “it”: #1 to "[Zoë](person)" 😀', "fresh").add("what is a quark", "out_of_scope")
    trip.write()
    assert set(trip.after.examples) == set(trip.examples)
    if trip.reading.format != "intents.json":
        written = 'send “it”: #1 to "Zoë" 😀'
        assert trip.after.spans[written] == trip.spans[written]
        assert all(
            trip.after.spans[t] == trip.spans[t] for t, _ in trip.examples if trip.spans.get(t)
        )


def bot_with_rules(*intents):
    nlu = "".join(f"- intent: {i}\n  examples: |\n    - {i} 1\n    - {i} 2\n" for i in intents)
    rules = "".join(f"- rule: r\n  steps:\n  - intent: {i}\n  - action: do_{i}\n" for i in intents)
    return Trip(f"nlu:\n{nlu}rules:\n{rules}", "bot.yml")


def actions_of(trip):
    """Return the actions that each text leads to in the written file."""
    rules = re.findall(r"intent: (\w+)\n  - action: (\w+)", trip.write())
    return {
        text: [action for name, action in rules if name == intent]
        for text, intent in trip.after.examples
    }


@pytest.mark.parametrize("moved", [["cancel 1"], ["cancel 1", "cancel 2"]])
@pytest.mark.parametrize("target", ["pause", "greet"])
def test_moving_examples_is_no_rename_or_merge(moved, target):
    trip = bot_with_rules("cancel", "greet")
    for text in moved:
        trip.move(text, target)
    assert "do_cancel" not in actions_of(trip.remove("cancel"))["cancel 1"]
    assert "1 intent deleted" in trip.updated.summary


def test_a_recorded_rename_holds_though_every_example_changed():
    trip = bot_with_rules("a", "b").move("a", "c").remove("c").add("fresh", "c")
    assert actions_of(trip)["fresh"] == ["do_a"]


@pytest.mark.parametrize(
    "steps", [["b c", "a b"], ["a x", "b a", "x b"], ["a x", "x a"], ["a x", "x z"]]
)
def test_examples_keep_their_rules_through_chains_of_renames(steps):
    trip = bot_with_rules("a", "b")
    for step in steps:
        trip.move(*step.split())
    assert actions_of(trip) == {f"{i} {n}": [f"do_{i}"] for i in "ab" for n in (1, 2)}


def test_an_old_name_that_is_used_again_is_a_new_intent():
    trip = bot_with_rules("a", "b").move("a", "c").move("a 2", "a")
    assert actions_of(trip) == {"a 1": ["do_a"], "a 2": [], "b 1": ["do_b"], "b 2": ["do_b"]}


def test_an_intent_that_is_renamed_and_then_deleted_is_deleted():
    trip = bot_with_rules("a", "b").move("a", "c").remove("c")
    assert "intent: c" not in trip.write()
    assert trip.updated.summary == "1 intent deleted, 2 examples removed."


def test_a_merge_into_off_topic_gives_it_no_rule():
    trip = bot_with_rules("a", "b").move("a", "out_of_scope")
    assert actions_of(trip)["a 1"] == []


def test_a_text_that_is_only_alike_inherits_nothing():
    trip = Trip(NLU, "nlu.yml").remove("fly to Rome").add("fly from [Rome](city)", "travel")
    assert "- fly from [Rome](city)\n" in trip.write()
    assert "roles or parameters: “fly from Rome”" in trip.warnings


NLU = """\
version: "3.1"
nlu:
# Greetings
- intent: greet   # the first
  examples: |
    - hi
    - hello

# Trips
- intent: 'travel'
  examples: |
    - fly to [Rome]{"entity": "city", "role": "to"}
    - book a trip
- intent: wave
  examples:
    - text: |
        hey you
      metadata:
        mood: glad
    - text: yo
- lookup: city
  examples: |
    - Rome"""
DOMAIN = """\
intents:
  - greet:
      use_entities: []
  - travel  # keep
  - wave
entities: [city]
slots:
  ok:
    mappings:
    - {type: from_intent, intent: [greet, travel], not_intent: wave}
responses:
  utter_greet:
  - text: Hello!
    buttons:
    - payload: '/travel{"city": "Rome"}'
"""
RULES = "rules:\n- rule: greet\n  steps:\n  - intent: greet\n  - action: utter_greet\n"
PROJECT = {
    "data/nlu.yml": NLU,
    "domain.yml": DOMAIN,
    "data/rules.yml": RULES,
    "actions.py": "if intent == 'travel': pass",
}


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_rasa_changes_only_the_edited_lines(end):
    trip = (
        Trip(NLU.replace("\n", end), "nlu.yml").remove("hi", "fly to Rome").move("hey you", "greet")
    )
    trip.add("Fly to [Rome](city)", "travel").add("morning", "greet")
    trip.values.append(ListedValue("city", "Oslo"))
    moved = "    - Oslo\n- intent: greet\n  examples:\n"
    moved += '    - text: "hey you"\n      metadata:\n        mood: glad\n'
    assert trip.write() == (
        NLU.replace("- hi\n    - hello", "- hello\n    - morning")
        .replace("fly to", "Fly to")
        .replace("    - text: |\n        hey you\n      metadata:\n        mood: glad\n", "")
        + "\n"
        + moved
    ).replace("\n", end)
    assert trip.updated.summary == (
        "1 example removed, 1 example moved, 1 example reworded, 1 example added, 1 listed value added."
    )


def test_rasa_renames_reach_the_domain_and_rules():
    trip = (
        Trip(PROJECT, "bot.zip")
        .move("travel", "book")
        .move("greet", "yes")
        .add("it is [red](hue)", "paint")
    )
    trip.replies["yes"] = "Hi: there"
    files = trip.write()
    assert files["domain.yml"] == (
        DOMAIN.replace("travel", "book")
        .replace("- greet", '- "yes"')
        .replace("[greet", '["yes"')
        .replace("- wave\n", "- wave\n  - paint\n")
        .replace("[city]", "[city, hue]")
        .replace("Hello!", '"Hi: there"')
        .replace("""'/book{"city": "Rome"}'""", json.dumps('/book{"city": "Rome"}'))
    )
    assert files["data/rules.yml"] == RULES.replace("intent: greet", 'intent: "yes"')
    assert "“travel” also occurs in “actions.py”" in trip.warnings


def test_rasa_merges_and_deletions_name_what_is_left_to_do():
    trip = Trip(PROJECT, "bot.zip").move("wave", "travel").remove("greet")
    files = trip.write()
    assert "wave" not in files["domain.yml"] + files["data/nlu.yml"]
    assert "not_intent: travel" in files["domain.yml"]
    assert "mood: glad" in files["data/nlu.yml"]
    assert "“greet” is still named in “data/rules.yml”, “domain.yml”" in trip.warnings


def phrases(*texts):
    return [{"id": text, "data": [{"text": text}], "isTemplate": "@" in text} for text in texts]


def agent():
    contexts = [
        {
            "affectedContexts": [{"name": "book-followup"}],
            "messages": [{"lang": "en", "speech": ["Sure", "OK"]}],
        }
    ]
    return {
        "agent.json": {"language": "en"},
        "intents/book.json": {"id": "1", "name": "book", "responses": contexts},
        "intents/book_usersays_en.json": phrases("book a slot", "taxi"),
        "intents/book_usersays_fr.json": phrases("réserver", "taxi"),
        "intents/yes.json": {
            "id": "2",
            "name": "yes",
            "parentId": "1",
            "rootParentId": "1",
            "contexts": ["book-followup"],
        },
        "intents/yes_usersays_en.json": phrases("yes please", "for @sys.number:n"),
        "intents/order.json": {"id": "3", "name": "order"},
        "intents/order_usersays_en.json": phrases("order one"),
        "intents/event.json": {"id": "4", "name": "event"},
    }


def test_dialogflow_keeps_ids_and_the_languages_that_were_left_out():
    trip = (
        Trip(agent(), "bot.zip", "en")
        .remove("taxi", "book a slot")
        .add("Book a [slot](hue)", "book")
    )
    trip.replies["book"] = "Gladly"
    files = trip.write()
    assert [one["id"] for one in files["intents/book_usersays_en.json"]] == ["book a slot"]
    assert files["intents/book_usersays_fr.json"] == phrases("réserver", "taxi")
    [response] = files["intents/book.json"]["responses"]
    assert response["messages"][0]["speech"] == ["Gladly", "OK"]
    assert response["parameters"][0]["dataType"] == "@hue"
    assert files["entities/hue_entries_en.json"] == [{"value": "slot", "synonyms": ["slot"]}]
    assert "intents/event.json" in files


def test_dialogflow_renames_files_and_finds_follow_ups_a_parent():
    files = Trip(agent(), "bot.zip").move("book", "a/b").write()
    assert files["intents/a_b.json"] == agent()["intents/book.json"] | {"name": "a/b"}
    assert not [name for name in files if "book" in name]
    trip = Trip(agent(), "bot.zip").move("book", "order")
    files = trip.write()
    assert files["intents/yes.json"]["parentId"] == files["intents/yes.json"]["rootParentId"] == "3"
    assert files["intents/order.json"]["responses"][0]["affectedContexts"] == [
        {"name": "book-followup"}
    ]
    assert files["intents/order_usersays_fr.json"] == phrases("réserver", "taxi")
    assert "of “book” are lost" in trip.warnings


def test_dialogflow_keeps_a_deleted_parent_and_a_template():
    trip = Trip(agent(), "bot.zip")
    template = next(text for text, _ in trip.examples if text.startswith("for"))
    files = trip.remove("book", template).write()
    assert files["intents/book.json"] == agent()["intents/book.json"]
    assert files["intents/yes_usersays_en.json"] == agent()["intents/yes_usersays_en.json"]
    assert "templates" in trip.warnings


def test_cx_routes_follow_a_rename_and_hold_a_deleted_intent():
    flow = "flows/Default Start Flow/Default Start Flow.json"
    said = {"messages": [{"text": {"text": ["Five"]}}]}
    files = {
        flow: {
            "displayName": "Default Start Flow",
            "transitionRoutes": [
                {"intent": "fees", "triggerFulfillment": said},
                {"intent": "park"},
            ],
        }
    }
    for name in ("fees", "park", "spare"):
        files[f"intents/{name}/{name}.json"] = {"displayName": name}
        files[f"intents/{name}/trainingPhrases/en.json"] = {
            "trainingPhrases": [{"parts": [{"text": f"{name}?"}]}]
        }
    trip = Trip(files, "bot.zip").move("fees", "price").remove("park", "spare")
    trip.replies["price"] = "Six"
    files = trip.write()
    assert [route["intent"] for route in files[flow]["transitionRoutes"]] == ["price", "park"]
    assert {name.split("/")[1] for name in files if "intents" in name} == {"price", "park"}
    assert trip.after.replies == {"price": "Six"}
    assert "“park” stays" in trip.warnings


def test_a_cx_name_chooses_no_path():
    files = {
        "intents/a/a.json": {"displayName": "a"},
        "intents/a/trainingPhrases/en.json": {"trainingPhrases": [{"parts": [{"text": "x"}]}]},
    }
    assert (
        "intents/%2e.%2fb%3f/%2e.%2fb%3f.json" in Trip(files, "bot.zip").move("a", "../b?").write()
    )


def test_watson_conditions_follow_a_rename():
    def skill(name):
        return {
            "intents": [
                {"intent": one, "examples": [{"text": text}]}
                for one, text in ((name, "pay it"), ("pay_late", "later"))
            ],
            "dialog_nodes": [
                {"dialog_node": "a", "conditions": f"#{name} || #pay_late"},
                {"dialog_node": "b", "conditions": f"intents[0].intent == '{name}'"},
                {"dialog_node": "c", "output": {"text": "Tweet #pay"}},
            ],
        }

    trip = Trip(skill("pay")).move("pay", "pay now")
    assert trip.write() == skill("pay_now")
    assert "“pay” also occurs in “c”" in trip.warnings


@pytest.mark.parametrize("name", REAL_FILES)
def test_an_edited_reply_of_a_deleted_intent_is_no_obstacle(shared, name):
    trip = Trip((shared / name).read_bytes(), name).add("a new one", "fresh")
    intent = next(intent for _, intent in trip.examples if intent != "out_of_scope")
    trip.remove(intent).replies[intent] = "Edited"
    trip.write()
    assert set(trip.after.examples) == set(trip.examples)


def test_clu_keeps_its_test_rows():
    rows = [
        {"text": text, "intent": "a", "dataset": part}
        for text, part in (("x", "Train"), ("y", "Train"), ("y", "Test"))
    ]
    project = {"assets": {"intents": [{"category": "a"}], "utterances": rows}}
    assets = Trip(project).remove("y").move("a", "b").write()["assets"]
    assert assets == {
        "intents": [{"category": "b"}],
        "utterances": [row | {"intent": "b"} for row in rows[::2]],
    }


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_with_a_byte_order_mark_comes_out_in_utf8(encoding):
    document = {"intents": [{"tag": "a", "patterns": "où", "responses": ["Là"], "context": [""]}]}
    trip = Trip(json.dumps(document).encode(encoding)).add("qui", "b")
    trip.replies["b"] = "Moi"
    new = {"tag": "b", "patterns": ["qui"], "responses": ["Moi"], "context": []}
    assert trip.write() == {"intents": [*document["intents"], new]}


def test_a_file_in_a_guessed_encoding_is_not_rewritten():
    text = "nlu:\n- intent: a\n  examples: |\n    - où est la clé de la fenêtre\n"
    with pytest.raises(TenshotError, match="not in UTF-8"):
        Trip(text.encode("cp1252"), "nlu.yml").add("more", "a").write()
