import pytest
from hypothesis import given
from hypothesis import strategies as st

from core import Example
from core.augment.augmenters import make_variants
from core.augment.guards import is_always_fixed
from core.augment.rephrase import TEMPLATES
from core.augment.request_parsing import parse_request
from core.recipe import Recipe
from core.text.words import PIVOTS, split_words

WORDS = "how do i can you what's is my the to cancel pay order not 42 , ? {} please does it".split()


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("Hi, could you cancel my order please", {"command": "cancel my order", "wish": "cancel my order"}),
        ("send me a new card", {"command": "send me a new card"}),
        ("I'd like to buy a hat", {"wish": "buy a hat"}),
        ("how can I pay", {}),
        ("how can I pay by card", {"method": "pay by card"}),
        ("can I get a latte", {"thing": "a latte"}),
        ("what’s my balance", {"fact": "my balance"}),
        ("where is my parcel", {"question": "where my parcel is"}),
        ("how much does it cost", {"question": "how much it costs"}),
        ("why did my payment fail", {"question": "why my payment failed"}),
        ("has my refund been paid", {"question": "if my refund has been paid"}),
        ("do you know when it will arrive", {"question": "when it will arrive"}),
        ("my card isn't working", {"trouble": "my card isn't working"}),
        ("refund status", {}),
        ("transfer is pending", {}),
        ("can you hear me", {}),
        ("I don't want it", {}),
        ("I need my card to work", {}),
        ("I can't find you, which street are you on", {}),
    ],
)  # fmt: skip
def test_a_sentence_is_taken_apart_only_where_its_form_is_plain(sentence, expected):
    assert dict(parse_request(sentence)) == expected


@given(st.text() | st.lists(st.sampled_from(WORDS), max_size=9).map(" ".join))
def test_what_is_asked_keeps_every_negation_and_number(sentence):
    for request in parse_request(sentence):
        assert request.content.strip()
        assert all(request.content.count(word) == sentence.count(word) for word in ("not", "42"))


def test_no_way_of_asking_adds_a_negation_or_a_number():
    ways = [way for manners in TEMPLATES.values() for some in manners.values() for way in some]
    keys = {word.key for way in ways for word in split_words(way.format("x"))}
    assert not set(filter(is_always_fixed, keys)) - PIVOTS


def rephrased(examples, encoder):
    variants = make_variants(
        examples, Recipe(operations=("rephrase",), variants=16), encoder.encode
    )
    return [variant.text for variant in variants if variant.source == examples[0].text]


def test_a_request_is_asked_in_many_ways_in_its_writers_style(encoder):
    texts = rephrased([Example("Hello. Please cancel order 42.", "a")], encoder)
    assert len(texts) > 8
    assert all(text.startswith("Hello. ") and "ancel order 42" in text for text in texts)
    assert {text[-1] for text in texts} == {".", "?"}
    assert all(text.islower() for text in rephrased([Example("where is it now", "a")], encoder))


def test_a_word_of_the_intents_name_is_kept(encoder):
    texts = rephrased([Example("how do i cancel my plan", "how_to_cancel")], encoder)
    assert texts
    assert all("how" in text for text in texts)
