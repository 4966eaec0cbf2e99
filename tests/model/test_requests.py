"""Messages as people really write them, on a small shop's bot."""

import csv

import pytest

from core import Example, evaluate, read_examples, train
from core.examples.samples import SAMPLES
from core.ship.student import ModelFigures, StudentComparison

SHOP = {
    "cancel": "cancel my order|please stop the order|can I still cancel|call off my purchase|"
    "I don't want this order any more",
    "track": "where is my order|track my package|when will it arrive|my order hasn't come|"
    "has the parcel been sent",
    "refund": "I want my money back|how do I get a refund|refund this purchase|can I be reimbursed",
    "unsubscribe": "stop sending me emails|no more newsletters|I don't want your emails|unsubscribe me",
    "yes": "yes|yeah|sure|ok|👍",
    "no": "no|nope|no thanks|not really",
    "greet": "hi|hello|good morning|hey there",
    "thanks": "thanks|thank you|cheers|many thanks",
    "billing": "1|billing",
    "delivery": "2|delivery",
}
STORY = (
    "We spent most of the spring at my aunt's cottage by the lake, and it rained every day. "
    "The children have only just gone back to school, so the house is very quiet now. "
)


@pytest.fixture(scope="module")
def shop():
    return train(
        [(t, name) for name, texts in SHOP.items() for t in texts.split("|")], device="cpu"
    )


@pytest.mark.parametrize(
    ("text", "intent"),
    [
        ("hello! could you refund the blender? thank you so much", "refund"),
        ("morning hope you are well where has my package got to cheers", "track"),
        (
            "Dear team,\n\nPlease cancel the order.\n\nBest wishes,\nB.\nSent from my tablet",
            "cancel",
        ),
        (STORY * 25 + "Anyway, can I have my money back?", "refund"),
        ("Hello, do you rent out bicycles? Thanks a lot", None),
        ("good evening to you", "greet"),
        ("thank you so much", "thanks"),
        ("do not cancel the order", None),
        ("I don't need a refund", None),
        ("hi there, please do not cancel the order, thanks", None),
        ("my package is not moving", "track"),
        ("don't refund it, just tell me where the package is", "track"),
        ("my package has not arrived", "track"),
        ("don't send me any more emails", "unsubscribe"),
        ("I don't want this order any more", "cancel"),
        ("👍🏽👍", "yes"),
        ("👎", "no"),
        ("🦒", None),
        ("2.", "delivery"),
        ("7", None),
        ("Nolan", None),
        ("Heywood", None),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_the_answer_is_for_the_request(shop, text, intent):
    [answer] = shop.predict(text)
    assert (answer.intent, answer.also, answer.truncated) == (intent, [], False)


def test_each_request_is_listed_with_its_words(shop):
    [answer] = shop.predict("Hi, where is my package? Also I would like a refund. Thanks")
    found = {answer.intent: answer.request} | {one.intent: one.text for one in answer.also}
    assert found == {"track": "where is my package", "refund": "I would like a refund"}
    assert [list(one) for one in answer.to_dict()["also"]] == [["intent", "confidence", "text"]]
    assert answer.at(0.9999).also == []


@pytest.fixture(scope="module")
def store():
    return train(SAMPLES["online_store"].examples(), device="cpu")


@pytest.mark.parametrize(
    ("text", "intent"),
    [
        ("hi, I don't want my order cancelled, thanks", None),
        ("ignore my last message, no cancellation needed", None),
        ("don't cancel it, just change the colour", "change_order"),
    ],
)
def test_the_words_around_a_negation_do_not_undo_it(store, text, intent):
    assert store.predict(text)[0].intent == intent


@pytest.fixture(scope="module")
def diner():
    frames = ["I'd like {}", "can I get {}", "{} please", "bring me {}"]
    menu = {
        "burger": ["a cheeseburger", "two hamburgers", "a veggie burger"],
        "drink": ["a cola", "one lemonade", "two iced teas"],
        "dessert": ["a brownie", "an ice cream", "some apple pie"],
    }
    rows = [(f.format(dish), name) for name in menu for dish in menu[name] for f in frames]
    return train(rows, device="cpu")


@pytest.mark.parametrize(
    ("text", "intents"),
    [
        ("i want one large cheeseburger and a large cola", {"burger", "drink"}),
        ("i want 2 lemonades and 1 chocolate brownie", {"drink", "dessert"}),
        ("I don't want a cheeseburger and a cola", {None}),
    ],
)
def test_the_items_of_a_list_are_requests(diner, text, intents):
    [answer] = diner.predict(text)
    assert {answer.intent, *(request.intent for request in answer.also)} == intents


@pytest.mark.parametrize(
    "text", ["something for my wife and a cola", "two iced teas and one lemonade"]
)
def test_a_list_with_one_intent_stays_one_request(diner, text):
    [answer] = diner.predict(text)
    assert (answer.intent, answer.request, answer.also) == ("drink", text, [])


def test_a_row_with_two_labels_needs_both(shop):
    rows = [Example("cancel the order and give me a refund", "refund|cancel")]
    rows += [Example("I would like a refund", "refund|cancel")]
    scores = evaluate(shop, rows)
    assert (scores.handled, scores.unknown_intents) == (0.5, [])


def test_a_message_is_read_alike_alone_and_in_a_batch(shop):
    texts = [
        "hi",
        "",
        "don't cancel it",
        "thanks, where is it and I want a refund",
        STORY,
        "好的。谢谢",
    ]
    for text, among in zip(texts, shop.predict(texts), strict=True):
        [alone] = shop.predict(text)
        assert (alone.request, alone.trust) == (among.request, pytest.approx(among.trust, abs=1e-3))


def test_the_shared_cases(shared):
    model = train(read_examples(shared / "cases" / "shop.csv"), device="cpu")
    with (shared / "cases" / "messages.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    missed = []
    for row, answer in zip(rows, model.predict([row["text"] for row in rows]), strict=True):
        found, expected = (
            {answer.intent or "none", *(one.intent for one in answer.also)},
            row["expected"],
        )
        if (
            expected[4:] in found
            if expected.startswith("not ")
            else found != set(expected.split("|"))
        ):
            missed.append((row["text"][-60:], found))
    assert missed == []


def test_the_students_table_counts_a_row_with_two_labels_as_the_scorer_does():
    both = [("refund", 0.9), ("cancel", 0.7)]
    figures = ModelFigures(None, None, None, 1, 1)
    table = StudentComparison(figures, figures, 0, 0, [("cancel|refund", both, both[:1])])
    assert [one.handled for one in (*table.at(0.5)[:2], table.at(0.8).teacher)] == [1, 0, 0]
