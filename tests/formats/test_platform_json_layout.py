import json
import random

import pytest

from core.formats.into.json_text import JsonText

AGENT = """\
{
  "phrases": [{
    "id": "1",
    "parts": [{
      "text": "it\\u0027s 1.50"
    }],
    "weight": 1.50
  }, {
    "id": "2",
    "parts": [{
      "text": "tea"
    }],
    "weight": 1
  }],
  "labels": {
  }
}
"""


def edited(text, change):
    document = json.loads(text)
    change(document)
    return JsonText(text).edited(document)


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_a_new_item_is_written_like_its_neighbour(end):
    new = {"id": "3", "parts": [{"text": "I'd like "}, {"text": "café", "slot": "a"}], "weight": 1}
    added = """}, {
    "id": "3",
    "parts": [{
      "text": "I\\u0027d like "
    }, {
      "text": "café",
      "slot": "a"
    }],
    "weight": 1
  }],
  "labels\""""
    assert edited(AGENT.replace("\n", end), lambda d: d["phrases"].append(new)) == (
        AGENT.replace('}],\n  "labels"', added).replace("\n", end)
    )


def test_an_edited_item_keeps_its_layout_when_the_one_before_it_goes():
    first = '{\n    "tag": "a",\n    "patterns": [\n      "x"\n    ]\n  },\n  '
    text = f'[\n  {first}{{"tag": "b",  "patterns": ["y", "z"]}}\n]'
    assert JsonText(text).edited([{"tag": "b", "patterns": ["y", "z", "w"]}]) == (
        text.replace(first, "").replace('"z"', '"z", "w"')
    )


@pytest.mark.parametrize(
    "style",
    [{}, {"separators": (",", ":")}, {"indent": 4}, {"indent": "\t", "ensure_ascii": False}],
)
def test_the_usual_styles_are_continued(style):
    before = {"rows": [{"text": "où", "tags": []}], "empty": [], "gone": 1}
    after = {"rows": [*before["rows"], {"text": "né", "tags": [{"a": 1}]}], "empty": [2], "new": {}}
    assert JsonText(json.dumps(before, **style)).edited(after) == json.dumps(after, **style)


def random_value(rng, depth=0):
    size = rng.randrange(4)
    return rng.choice(
        [
            lambda: [random_value(rng, depth + 1) for _ in range(size)],
            lambda: {key: random_value(rng, depth + 1) for key in rng.sample('ab"]/', size)},
            lambda: rng.choice([1, True, 1.0, None, "", "\\", '": [', "a/b", "\\u0027'", "😀\n"]),
        ][2 * (depth > 2) :]
    )()


def test_any_edit_reads_back_as_it_was_made():
    rng = random.Random(0)
    for _ in range(1_000):
        text = json.dumps(random_value(rng), indent=rng.choice([None, 0, 2]))
        after = random_value(rng)
        assert repr(json.loads(JsonText(text.replace("/", "\\/")).edited(after))) == repr(after)
