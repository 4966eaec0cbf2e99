from collections import Counter

import pytest

from core import OUT_OF_SCOPE, Example
from core.advice.failures import FailedMessage, failures_of
from core.advice.questions import Question, Questions, choose_questions
from core.advice.ranking import RunEvidence, what_next
from core.api import analyse_log
from core.discovery.findings import Message, MissingIntent
from core.evaluation.check import Check, ExamplePatterns, HeldOut
from core.examples.log import tally
from core.model.prediction import Prediction, Ranked
from core.progress import silent

EXAMPLES = [Example(f"text {n}", "ab"[n % 2]) for n in range(20)]
TESTED = [Example(f"test {n}", "ab"[n % 2]) for n in range(10)]
FAILURES = [
    FailedMessage(TESTED[0], None),
    FailedMessage(TESTED[2], "b"),
    FailedMessage(TESTED[1], "a"),
]
ASKED = [
    Question(Message(text, 1, [Ranked("b", 0.5)]), "b", like)
    for text, like in [("near", "test 0"), ("far", None)]
]
GROUP = MissingIntent("wifi", 30, ["wifi"], ["wifi"])
RUN = RunEvidence(EXAMPLES, TESTED, FAILURES, Questions(ASKED, Counter(b=15), 100), [GROUP])


def listed(added=(), skipped=(), run=RUN, check=None):
    closed = {*skipped, *(text for text, _ in added)}
    examples = [*EXAMPLES, *map(Example._make, added)]
    found = what_next(examples, [], check, run, lambda text: text not in closed)
    return [(one.item.kind, one.item.affects, [m.text for m in one.to_label]) for one in found]


def test_flaws_come_first_and_then_what_affects_the_largest_share():
    assert listed([("TEXT 1", "a")]) == [
        ("conflict", 2, []),
        ("missing", 30, []),
        ("failed", 2, ["near"]),
        ("unsure", 15, ["far"]),
        ("failed", 1, []),
    ]


def test_what_an_edit_settles_goes_at_once():
    assert listed([("near", "a"), ("far", "b"), ("wifi", "b")]) == []


@pytest.mark.parametrize("done", [{"skipped": ["near"]}, {"added": [("near", "b")]}])
def test_a_failure_stays_if_the_log_gave_its_intent_nothing(done):
    assert ("failed", 2, []) in listed(**done)


def test_advice_to_add_examples_goes_once_they_are_added():
    rows = [HeldOut(one, "a", 0.5, 0.4, 1) for one in EXAMPLES]
    check = Check(rows, ExamplePatterns(["a"], []))
    assert [kind for kind, *_ in listed(run=None, check=check)] == ["overlap", "too_similar"]
    assert listed([(text, "a") for text in "xyz"], run=None, check=check) == []


def test_each_kind_of_failure_is_told():
    rows = [Example("w", "a"), Example("x", "a"), Example("y", OUT_OF_SCOPE), Example("z", "c")]
    answers = [Prediction(row.text, ["b"], [1], row.text != "w") for row in rows]
    run = RunEvidence(EXAMPLES, rows, failures_of(rows, answers))
    assert [one.item.message for one in what_next(EXAMPLES, [], None, run, bool)] == [
        "“a” failed on 2 of 2 in the test set: 1 refused, 1 taken for “b”.",
        "Off-topic test messages got an answer: 1 of 1.",
        "“c” is in the test set, but the model never learned it.",
    ]


def test_test_messages_are_never_asked_about_and_do_not_steer_the_choice(classifier, coffee_log):
    analysis = analyse_log(classifier, tally(coffee_log[:80]), silent)

    def asked(failed, barred):
        return [one.message.text for one in choose_questions(analysis, failed, barred, silent)[0]]

    tested = [text.upper() for text in asked([], [])[:3]]
    chosen = asked(tested, tested)
    assert chosen
    assert not set(tested) & {text.upper() for text in chosen}
    assert chosen == asked([], tested)
