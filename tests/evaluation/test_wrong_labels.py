import json

import pytest

from core import OUT_OF_SCOPE, Example
from core.evaluation import wrong_labels
from core.evaluation.check import Check, ExamplePatterns, WrongLabel
from core.evaluation.todo import todo_list


@pytest.fixture(scope="module")
def find(encoder, coffee):
    vectors = encoder.encode([one.text for one in coffee])

    def relabelled(**intents):
        rows = [Example(t, intents.get(f"row{n}", i)) for n, (t, i) in enumerate(coffee)]
        return wrong_labels.find_wrong_labels(rows, [], vectors)

    return relabelled


def test_right_labels_are_left_alone(find):
    assert find() == []


@pytest.mark.parametrize("support", [2500, 48])
def test_a_flip_is_found_also_beyond_the_rows_that_are_fitted(find, coffee, support, monkeypatch):
    monkeypatch.setattr(wrong_labels, "MAX_SUPPORT", support)
    text, intent = coffee[19]
    assert ((text, coffee[0].intent), intent) in find(row19=coffee[0].intent)


@pytest.mark.parametrize("intent", [OUT_OF_SCOPE, "an intent of one"])
def test_examples_that_need_not_be_like_their_fellows_are_not_doubted(find, intent):
    assert find(row0=intent) == []


def test_a_doubt_is_stored_and_goes_when_its_example_changes(coffee):
    doubt = WrongLabel(coffee[0], coffee[-1].intent)
    stored = Check([], ExamplePatterns([], [], [doubt])).to_json()
    [item] = todo_list(coffee, Check.from_json(stored))
    assert (item.kind, item.text) == ("wrong_label", coffee[0].text)
    assert todo_list(coffee[1:], Check.from_json(stored)) == []


def test_a_check_stored_without_doubts_opens():
    check = Check.from_json(json.dumps({"rows": [], "survey": [["a"], []]}))
    assert check.patterns == (["a"], [], [])
