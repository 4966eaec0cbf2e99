import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.errors import TenshotError
from core.examples.example import OUT_OF_SCOPE, Example
from core.formats.bundle import zip_files
from core.formats.files import read_bytes
from core.formats.reading import ReadOptions
from core.formats.writing import FORMATS

EXAMPLES = [
    Example("when do you open", "hours"),
    Example("are you open today", "hours"),
    Example("where can I park", "parking"),
    Example("is there a car park", "parking"),
]
REPLIES = {"hours": "We open at nine.", "parking": "Use the north gate."}
RECORDS = [
    {
        "patterns": [text for text, label in EXAMPLES if label == intent],
        "responses": [reply, "Or so."],
    }
    for intent, reply in REPLIES.items()
]
TAGGED = [{"tag": intent} | record for intent, record in zip(REPLIES, RECORDS, strict=True)]


def table(header, line):
    return "\n".join([header, *(line(record) for record in TAGGED)])


FILES = {
    "rows.csv": "Bot Reply,text,intent\n" + "".join(f"{REPLIES[i]},{t},{i}\n" for t, i in EXAMPLES),
    "unnamed.csv": "text,group,answer\n" + "".join(f"{t},{i},{REPLIES[i]}\n" for t, i in EXAMPLES),
    "wide.csv": table(
        "intent,response,a,b", lambda r: ",".join([r["tag"], r["responses"][0], *r["patterns"]])
    ),
    "bars.csv": table(
        "tag,patterns,responses",
        lambda r: f"{r['tag']},{'|'.join(r['patterns'])},{'|'.join(r['responses'])}",
    ),
    "intents.json": json.dumps({"intents": TAGGED}),
    "records.json": json.dumps(TAGGED),
    "keyed.json": json.dumps(dict(zip(REPLIES, RECORDS, strict=True))),
}


@pytest.mark.parametrize("name", FILES)
def test_replies_are_read_and_never_taken_for_examples(name):
    reading = read_bytes(FILES[name].encode(), name)
    assert (reading.examples, reading.replies, reading.skipped) == (EXAMPLES, REPLIES, [])


def test_a_chats_replies_are_neither_intents_nor_messages():
    data = b"User Input,Chatbot Response\nhi there,Hello.\ngood day,Hello.\nsee you,Bye.\n"
    with pytest.raises(TenshotError, match="no intent column"):
        read_bytes(data, "chat.csv")
    assert list(read_bytes(data, "a.csv", labelled=False).log) == [
        "hi there",
        "good day",
        "see you",
    ]
    chosen = read_bytes(data, "chat.csv", ReadOptions(intent_column="Chatbot Response"))
    assert chosen.examples[0] == ("hi there", "Hello.")


def test_answers_to_single_messages_are_no_replies():
    reading = read_bytes(b"text,intent,answer\nhi,greet,Hi Ada\nyo,greet,Hi Bo\n", "a.csv")
    assert (len(reading.examples), reading.replies) == (2, {})
    assert "differs within an intent" in reading.notes[0]


def test_a_rasa_projects_replies_come_from_its_rules_and_domain():
    domain = b"""responses:
  utter_hours: [{text: Never.}]
  utter_times: [{text: On Slack., channel: slack}, {text: We open at nine.}]
  utter_parking: [{text: "Use gate {gate}."}]
  utter_default: [{text: "Sorry?"}]
"""
    files = {
        "data/nlu.yml": FORMATS["rasa"].write(EXAMPLES, "", "en").data,
        "data/rules.yml": b"rules:\n- steps: [{intent: hours}, {action: utter_times}]",
        "domain.yml": domain,
        "other.yml": b"rules: [unclosed",
    }
    reading = read_bytes(zip_files(files), "bot.zip")
    assert reading.examples == EXAMPLES
    assert reading.replies == {"hours": "We open at nine.", OUT_OF_SCOPE: "Sorry?"}
    assert reading.notes == ["Replies with variables in them were left out."]


def test_only_watsons_plain_nodes_give_replies():
    def node(condition, text, **more):
        return {"conditions": condition, "output": {"text": {"values": [text]}}, **more}

    skill = {
        "intents": [{"intent": i, "examples": [{"text": t}]} for t, i in EXAMPLES],
        "dialog_nodes": [
            node("#hours", "In a branch.", parent="a"),
            node("#hours && @day", "On that day."),
            node("#hours", "We open at nine."),
            node("#parking", "Use $gate."),
            node("anything_else", "Sorry?"),
        ],
    }
    replies = read_bytes(json.dumps(skill).encode(), "skill.json").replies
    assert replies == {"hours": "We open at nine.", OUT_OF_SCOPE: "Sorry?"}


@pytest.mark.parametrize("key", ["csv", "xlsx", "rasa", "dialogflow"])
@settings(max_examples=12, deadline=None, derandomize=True)
@given(st.text("a=é,;|\"'\n:-#", min_size=1).map(str.strip).filter(bool))
def test_replies_that_are_written_read_back(key, reply):
    replies = {"parking": reply, OUT_OF_SCOPE: "Sorry?"}
    data, changes = FORMATS[key].write(EXAMPLES, "Shop", "en", replies | {"gone": "Unused."})
    back = read_bytes(data, f"a{FORMATS[key].suffix}")
    assert (back.examples, back.replies, back.skipped, changes) == (EXAMPLES, replies, [], [])


@pytest.mark.parametrize("key", ["watson", "clu"])
def test_a_format_without_replies_says_so(key):
    assert "replies" in " ".join(FORMATS[key].write(EXAMPLES, "Shop", "en", REPLIES).changes)
