from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core import Example
from core.augment.augmenters import make_variants
from core.recipe import Recipe

words = st.sampled_from("please book a big table not for two 家 café now?".split())
projects = st.lists(
    st.builds(
        Example, st.lists(words, min_size=1, max_size=15).map(" ".join), st.sampled_from("ab")
    ),
    min_size=1,
    max_size=5,
    unique=True,
)


def variants_of(examples, augmenter, **settings):
    return make_variants(
        examples, Recipe(augmenter=augmenter, **{"variants": 4} | settings), encode=None
    )


@given(projects, st.sampled_from(["eda", "switchout", "permutation"]), st.integers(0, 9))
def test_each_example_gets_four_variants_that_the_seed_decides(examples, augmenter, seed):
    variants = variants_of(examples, augmenter, seed=seed)
    assert Counter((variant.source, variant.intent) for variant in variants) == dict.fromkeys(
        examples, 4
    )
    assert all(variant.text.strip() for variant in variants)
    assert variants == variants_of(examples, augmenter, seed=seed)


@given(projects, st.integers(0, 9))
def test_each_operation_does_what_its_name_says(examples, seed):
    vocabulary = {word for example in examples for word in example.text.split()}
    for augmenter in ("eda", "switchout", "permutation"):
        for source, text, _, operation, _ in variants_of(examples, augmenter, seed=seed):
            before, after = source.split(), text.split()
            if operation in ("swap", "permutation"):
                assert sorted(before) == sorted(after)
            elif operation == "deletion":
                assert Counter(after) <= Counter(before)
            elif operation == "insertion":
                assert Counter(after) >= Counter(before)
            else:
                changed = sum(old != new for old, new in zip(before, after, strict=True))
                assert changed <= max(1, len(before) // 5)
                assert operation == "synonym" or set(after) <= vocabulary


def test_plain_eda_guards_nothing():
    example = Example("do not cancel my two orders", "keep")
    texts = [variant.text for variant in variants_of([example], "eda", variants=16, rate=0.5)]
    assert any("not" not in text.split() for text in texts)


@pytest.mark.parametrize("augmenter", ["eda", "guarded"])
def test_a_second_round_rewords_the_first_and_names_the_original(coffee, encoder, augmenter):
    first, two = (
        make_variants(coffee[:6], Recipe(augmenter=augmenter, rounds=rounds), encoder.encode)
        for rounds in (1, 2)
    )
    assert two[: len(first)] == first
    assert 1.5 * len(first) < len(two) <= 2 * len(first)
    assert {variant.source for variant in two} == {example.text for example in coffee[:6]}
