"""What users of other classifiers miss."""

from itertools import product

import pytest

from core import OUT_OF_SCOPE, evaluate, load, read_examples, train
from core.evaluation.explain import explain
from core.examples.example import first_of_each_intent
from core.examples.samples import SAMPLES
from core.model.folder import store_strictness
from tests.off_topic import OFF_TOPIC_ROWS

NONSENSE = ["qzx vvbn", "...", "84213", "", "  ", "🙂", "asdfgh jkl"]


def intents(classifier, texts):
    return [answer.intent for answer in classifier.predict(texts)]


@pytest.fixture(scope="module")
def desk():
    frames = [
        "{} alerts",
        "please {} my alerts",
        "i want to {} the alerts",
        "can you {} alerts for me",
    ]
    examples = [(frame.format(word), word) for frame in frames for word in ("enable", "disable")]
    examples += [
        (text, "0") for text in ("i forgot my password", "need a new password", "can't log in")
    ]
    examples += [(text, "1") for text in ("55120", "90417", "order 31877")]
    examples += [(text, "10") for text in ("👍", "🎉🎉", "thank you")]
    return train(examples, device="cpu")


def test_intents_that_differ_in_one_word_are_told_apart(desk):
    for frame in (
        "how do i {} email alerts",
        "{} all alerts on my phone",
        "we should {} these alerts",
    ):
        assert intents(desk, [frame.format("enable"), frame.format("disable")]) == [
            "enable",
            "disable",
        ]


def test_case_spacing_and_closing_punctuation_change_nothing(desk):
    answers = desk.predict(["reset my password", "Reset my password!", " reset my password ? "])
    assert {answer.intent for answer in answers} == {"0"}
    assert [one.confidence for one in answers] == pytest.approx(
        [answers[0].confidence] * 3, abs=1e-4
    )


def test_nonsense_is_refused_with_one_answer_per_line(classifier):
    assert intents(classifier, NONSENSE) == [None] * len(NONSENSE)


def test_numbers_and_emoji_are_answered_where_an_intent_has_their_like(desk):
    assert intents(desk, ["84213", "7", "🙏", "😡", "...", ""]) == [
        "1",
        None,
        "10",
        None,
        None,
        None,
    ]


def test_a_very_long_message_is_read_in_full(classifier):
    [long] = classifier.predict(("What time do you open on Sunday? " * 160)[:5000])
    assert (long.intent, "note" in long.to_dict()) == ("opening_hours", False)


def test_numeric_names_keep_their_own_confidence(desk):
    for text, name in [("i lost my password", "0"), ("order 77120", "1"), ("thanks a lot", "10")]:
        [answer] = desk.predict(text)
        assert answer.ranking[0] == (name, max(dict(answer.ranking).values()))
        assert answer.confidence > 0.5


def test_an_example_typed_again_finds_its_intent_among_150(small_encoder):
    things = "card loan bill order parcel ticket table flight hotel taxi alarm song lamp door oven".split()
    verbs = "find change cancel pay share check book move stop start".split()
    examples = [
        (f"I'd like to {v} my {t}", f"n{n}") for n, (v, t) in enumerate(product(verbs, things))
    ]
    classifier = train(examples, encoder=small_encoder, variants=0)
    retyped = [text.upper().replace("'", "") for text, _ in examples]
    assert intents(classifier, retyped) == [intent for _, intent in examples]


def test_small_intents_are_not_swallowed_by_a_large_one():
    store = SAMPLES["online_store"]
    small = [row for row in read_examples(store.examples_file) if row.intent != "track_order"]
    asked = [row for row in read_examples(store.test_file) if row.intent == "track_order"]
    openings = ["", "hi, ", "quick question: ", "hello ", "sorry, ", "hey ", "excuse me, "]
    large = [(opening + text, intent) for opening in openings for text, intent in asked][:200]
    classifier = train([*large, *first_of_each_intent(small, 5)], device="cpu", steps=3, variants=0)
    others = [row.text for row in read_examples(store.test_file) if row.intent != "track_order"]
    swallowed = sum(one.ranking[0].intent == "track_order" for one in classifier.predict(others))
    assert swallowed < 0.08 * len(others)


def test_a_text_gets_the_same_answer_alone_and_among_longer_ones(classifier):
    [alone] = classifier.predict("one mocha")
    among = classifier.predict(["what time " * 40, "one mocha", "where " * 90])[1]
    assert among.intent == alone.intent
    assert (among.confidence, among.trust) == pytest.approx(
        (alone.confidence, alone.trust), abs=1e-4
    )


def test_off_topic_text_is_refused_by_default(classifier):
    scores = evaluate(
        classifier, [*read_examples(SAMPLES["coffee_shop"].test_file), *OFF_TOPIC_ROWS]
    )
    assert scores.out_of_scope_refused > 0.85
    assert scores.refused < 0.25


def test_out_of_scope_examples_sharpen_the_boundary(classifier, coffee):
    near = ["do you sell gift cards", "can i buy a gift voucher", "gift card for a friend please"]
    taught = train([*coffee, *((text, OUT_OF_SCOPE) for text in near)], device="cpu")
    before, after = (one.predict("can i get a coffee gift card")[0] for one in (classifier, taught))
    assert after.intent is None
    assert after.trust < before.trust


def test_the_model_stores_its_strictness(model_copy):
    store_strictness(model_copy, 0)
    assert None not in intents(load(model_copy), [row.text for row in OFF_TOPIC_ROWS])


def test_the_words_that_drove_an_answer_stand_out(classifier):
    influences = explain(classifier, "could I have a cappuccino then", "order_drink")
    assert max(influences, key=lambda one: one.weight) == ("cappuccino", 1)
