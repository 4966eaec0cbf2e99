"""Rasa's roles, through every way in and out."""

import json

import pytest

from core import write_examples, write_into
from core.formats.files import read_bytes, read_file

RASA = """nlu:
- intent: fly
  examples: |
    - from [LA]{"entity": "city", "role": "from", "value": "Los Angeles"}
    - to [Rome]{"entity": "city", "role": "to", "group": "1"}
- intent: greet
  examples: |
    - hi
"""


@pytest.fixture
def bot(tmp_path):
    (path := tmp_path / "nlu.yml").write_text(RASA, "utf-8")
    return path


def marks(reading):
    return [(s.entity, s.value) for _, spans in reading.annotations.marked for s in spans]


@pytest.mark.parametrize("name", ["a.yml", "a.csv", "a.jsonl", "a.xlsx"])
def test_roles_survive_the_formats_that_can_hold_them(bot, name):
    assert "groups are not learned" in read_file(bot).notes[0]
    assert not write_examples(bot, bot.with_name(name))
    assert marks(read_file(bot.with_name(name))) == [("city/from", "Los Angeles"), ("city/to", "")]


@pytest.mark.parametrize(("name", "to"), [("a.zip", "dialogflow"), ("a.json", "clu")])
def test_a_platform_without_roles_gets_the_entity_and_a_note(bot, name, to):
    notes = write_examples(bot, bot.with_name(name), to)
    assert any("has no roles" in note for note in notes)
    assert {entity for entity, _ in marks(read_file(bot.with_name(name)))} == {"city"}


def test_a_record_may_name_its_role():
    entity = {"entity": "city", "role": "to", "start": 3, "end": 7}
    row = json.dumps({"text": "to Rome", "intent": "a", "entities": [entity]}).encode()
    assert marks(read_bytes(row, "a.jsonl")) == [("city/to", "")]


def test_writing_back_keeps_a_role_that_is_not_given_and_writes_one_that_is(bot):
    rows = [("from [LA](city:Los Angeles)", "fly"), ("to [Rome](city)", "fly"), ("hi", "greet")]
    write_into(rows, bot, copy := bot.with_name("copy.yml"))
    assert copy.read_text("utf-8") == RASA
    write_into([*rows, ("via [Oslo](city/stop)", "fly")], bot, copy)
    assert '[Oslo]{"entity": "city", "role": "stop"}' in copy.read_text("utf-8")
