from itertools import product
from random import Random

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from core import Example
from core.augment.augmenters import make_variants
from core.augment.guarded import OPERATION_BY_NAME
from core.augment.operations import Sentence
from core.augment.request_parsing import parse_request
from core.recipe import Recipe
from core.text.words import join_words, split_words

PHRASES = (
    "no|thanks|please|hi|ok so|can you|i want to|how do i|tell me|what's|is it|my|a|cancel|help me"
    "|did it|today|你好|42"
).split("|")
GAPS = " | | | , |, |,|  |\t|\n|\xa0| . |? | !|...| ' | ( |{}|\u200b|".split("|")
pairs = st.tuples(st.sampled_from(GAPS), st.sampled_from([*PHRASES, ""]))
odd_texts = st.lists(pairs.map("".join), min_size=1, max_size=5).map("".join).filter(str.strip)


def test_any_two_phrases_can_be_taken_apart_however_they_are_joined():
    for parts in product(PHRASES, set(GAPS), ["", "thanks", "please", ", thanks", "cancel"]):
        assert all(request.content.strip() for request in parse_request("".join(parts)))


def test_every_operation_leaves_a_text_whatever_its_spacing_and_punctuation():
    random = Random(0)
    for _ in range(1500):
        pieces = (random.choice(PHRASES) + random.choice(GAPS) for _ in range(random.randint(1, 4)))
        words = split_words(random.choice(GAPS) + "".join(pieces))
        sentence = Sentence(words, set(), set(), 0, [], True, True, bool, True, True)
        for operation in OPERATION_BY_NAME.values():
            assert join_words(operation(sentence, 2, random)).strip()


@pytest.mark.parametrize("augmenter", ["guarded", "eda", "switchout", "permutation"])
@settings(max_examples=15)
@given(texts=st.lists(odd_texts, min_size=1, max_size=4), seed=st.integers(0, 99))
@example(texts=["no , thanks", "yes , please", ",", " . . "], seed=0)
def test_every_augmenter_takes_odd_texts(encoder, augmenter, texts, seed):
    examples = [Example("please cancel the order for me", "a"), *(Example(t, "b") for t in texts)]
    recipe = Recipe(augmenter=augmenter, seed=seed, rounds=1 + seed % 2)
    for variant in make_variants(examples, recipe, encoder.encode):
        assert "".join(piece for piece, _ in variant.changes()).strip()
