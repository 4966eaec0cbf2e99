import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.model.spelling import Speller
from core.text.sameness import normalise

TEXTS = ["freeze my account", "cancel the subscription", "lock three cards", "never mind"]


@pytest.fixture(scope="module")
def speller(encoder):
    return Speller(TEXTS, encoder.tokens.knows)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("Cancle my acount!", "cancel my account"), ("the subscribtoin", "the subscription")],
)
def test_a_slip_is_read_as_the_examples_word(speller, typed, meant):
    assert speller.repair(typed) == meant


@pytest.mark.parametrize(
    "text", ["unfreeze", "look", "locks", "cancer", "thre", "nevr", "card5", "lóck"]
)
def test_real_words_opposites_numbers_and_negations_are_left_alone(speller, text):
    assert speller.repair(text) == text


@given(st.text())
def test_nothing_but_whole_words_changes(speller, text):
    assert len(speller.repair(text).split()) == len(normalise(text).split())


def test_a_mistyped_message_gets_the_answer_of_the_clean_one(classifier):
    typed, clean = classifier.predict(["what time do you clsoe", "what time do you close"])
    assert (typed.text, typed.intent) == ("what time do you clsoe", clean.intent)
    assert typed.confidence == pytest.approx(clean.confidence, abs=1e-4)
