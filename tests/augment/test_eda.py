from collections import Counter
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core import Example
from core.augment.augmenters import make_variants
from core.augment.drift import DriftCheck
from core.augment.request_parsing import parse_request
from core.augment.synonyms import fitting_synonyms
from core.augment.variant import Variant
from core.examples.example import page_by_page
from core.recipe import OPERATIONS, Recipe
from core.text.sameness import wording
from core.text.words import join_words, split_words

WORDS = "i want to buy a big car please not don't 42 two café naïve Привет नमस्ते 你好 l'eau NASA 🙂 ok? (yes)"
SPELLED_RIGHT = tuple(name for name in OPERATIONS if name != "typo")
sentences = st.lists(st.sampled_from(WORDS.split()), min_size=1, max_size=9).map(" ".join)
projects = st.lists(
    st.builds(Example, sentences | st.text(min_size=1), st.sampled_from("abc")), max_size=6
)


def texts_over_seeds(examples, encoder, **changes):
    recipes = [Recipe(seed=seed, **changes) for seed in range(5)]
    return [v for recipe in recipes for v in make_variants(examples, recipe, encoder.encode)]


def synonyms_in(text, encoder):
    [found] = fitting_synonyms([split_words(text)], [set()], encoder.encode)
    return {synonym.text for synonym in found}


@given(st.text())
def test_splitting_loses_nothing_but_spacing(text):
    assert join_words(split_words(text)) == " ".join(text.split())


@given(projects, st.integers(0, 99), st.integers(0, 6), st.floats(0.05, 1))
def test_variants_are_new_and_keep_negations_and_numbers(encoder, examples, seed, count, rate):
    variants = make_variants(examples, Recipe(seed=seed, variants=count, rate=rate), encoder.encode)
    wordings = [wording(variant.text) for variant in variants]
    assert all(wordings)
    assert len(set(wordings)) == len(wordings)
    assert not set(wordings) & {wording(example.text) for example in examples}
    assert max(Counter((v.source, v.intent) for v in variants).values(), default=0) <= count
    for variant in variants:
        before, after = ([word.text for word in split_words(text)] for text in variant[:2])
        for guarded in ("not", "don't", "42", "two"):
            assert after.count(guarded) == before.count(guarded)
        if variant.operation in ("swap", "deletion"):  # in their own case and script
            assert not Counter("".join(after)) - Counter("".join(before))


def test_a_project_gets_variants_by_all_operations_and_a_quarter_are_new_phrasings(coffee, encoder):
    variants = make_variants(coffee, Recipe(), encoder.encode)
    assert 4 * len(coffee) < len(variants) <= 7 * len(coffee)
    assert sum(variant.operation == "rephrase" for variant in variants) > len(variants) / 4
    assert {variant.operation for variant in variants} == set(OPERATIONS) - {"value", "exchange"}


def test_most_plain_requests_get_all_seven_variants_and_every_example_gets_some(coffee, encoder):
    counts = Counter(variant.source for variant in make_variants(coffee, Recipe(), encoder.encode))
    requests = [text for text, _ in coffee if parse_request(text.rstrip(".!?"))]
    assert len(requests) > 0.4 * len(coffee)
    assert 6 * len(requests) < sum(counts[text] for text in requests) <= 7 * len(requests)
    assert min(counts[text] for text, _ in coffee) >= 2


def test_the_seed_decides_the_variants(coffee, encoder):
    first, again, other = (
        make_variants(coffee[:12], Recipe(seed=s), encoder.encode) for s in (0, 0, 1)
    )
    assert first == again != other


@pytest.mark.parametrize("pair", [("on", "off"), ("enable", "disable"), ("checking", "savings")])
def test_the_word_that_tells_intents_apart_survives(pair, encoder):
    examples = [
        Example(f"please do the {word} thing for me quickly", str(n)) for n, word in enumerate(pair)
    ]
    variants = texts_over_seeds(examples, encoder, rate=0.5, operations=SPELLED_RIGHT)
    assert variants
    assert all(pair[int(variant.intent)] in variant.text.split() for variant in variants)


def test_a_word_typical_of_one_intent_survives_without_a_matching_pair(encoder):
    examples = [
        Example("could you increase my limit for the holiday", "a"),
        Example("the bank should increase it right away", "a"),
        Example("please lower the spending cap on this card", "b"),
    ]
    variants = texts_over_seeds(examples, encoder, rate=0.5, operations=SPELLED_RIGHT)
    variants = [variant for variant in variants if variant.intent == "a"]
    assert variants
    for variant in variants:  # only a word of the same meaning may take its place
        allowed = {"increase", "raise"} if variant.operation == "synonym" else {"increase"}
        assert allowed & set(variant.text.split())


def test_a_synonym_fits_its_sentence(encoder):
    assert "volume" not in synonyms_in("book a table", encoder)
    assert "prove" not in synonyms_in("show me the menu", encoder)
    assert not synonyms_in("show me the gift card", encoder)
    assert "purchase" in synonyms_in("i want to buy a ticket", encoder)


def test_a_synonym_is_never_another_intents_word(encoder):
    examples = [
        Example("i need to buy a ticket", "buy"),
        Example("my last one", "purchase_history"),
    ]
    assert not texts_over_seeds(examples, encoder, operations=("synonym",))


def test_the_first_variants_are_those_that_the_whole_list_has(coffee, encoder):
    mixed, encode = Random(0).sample(coffee, 30), encoder.in_int8()
    shown = {example.text for example in page_by_page(mixed)[:7]}
    first, whole = (make_variants(mixed, Recipe(), encode, first=n) for n in (7, None))
    assert first == [variant for variant in whole if variant.source in shown] != []


def test_a_variant_that_has_left_its_intent_is_dropped(encoder):
    examples = [Example("cancel my order", "cancel"), Example("where is my order", "track")]
    variants = [
        Variant("cancel my order", text, "cancel", "rephrase")
        for text in ("I'd like to cancel my order", "where's that order", "I like trains")
    ]
    check = DriftCheck(examples, encoder.encode)
    assert check.faithful(variants) == variants[:1]


@pytest.mark.parametrize(
    ("operation", "source", "expected"),
    [
        ("swap", "Turn off the lights", {"Turn the lights off"}),
        ("swap", "is it raining today?", {"today, is it raining?"}),
        ("swap", "my card was declined at the shop", set()),
        ("insertion", "where is my parcel", {"where exactly is my parcel"}),
        ("insertion", "parcel lost", set()),
        ("deletion", "confirm seat a 7", set()),
        ("deletion", "send the parcel back", {"send parcel back"}),
    ],
)
def test_an_english_variant_is_natural_or_is_not_made(encoder, operation, source, expected):
    variants = texts_over_seeds([Example(source, "a")], encoder, operations=(operation,))
    assert {variant.text for variant in variants} == expected


def test_a_synonym_takes_the_case_of_its_word(encoder):
    examples = [Example("Buy a ticket", "a"), Example("BUY A HAT", "b")]
    texts = {v.text for v in texts_over_seeds(examples, encoder, operations=("synonym",))}
    assert {"Purchase a ticket", "PURCHASE A HAT"} <= texts


def test_a_text_that_cannot_be_varied_gets_no_variants(encoder):
    examples = [Example(text, "a") for text in ("no", "42", "🙂", "你好", "?")]
    assert make_variants(examples, Recipe(), encoder.encode) == []


@pytest.mark.parametrize(
    ("text", "operation", "marked"),
    [
        ("buy a large car?", "synonym", [("large", "changed")]),
        ("buy a big auto car?", "insertion", [("auto", "changed")]),
        ("buy big a car?", "swap", [("big", "changed"), ("a", "changed")]),
        ("hi buy big car?", "chat", [("hi", "changed"), ("a", "removed")]),
        ("buy a big?", "deletion", [("car?", "removed")]),
    ],
)
def test_changed_words_are_marked(text, operation, marked):
    changes = Variant("buy a big car?", text, "a", operation).changes()
    assert [(piece.strip(), change) for piece, change in changes if change != "kept"] == marked


@settings(max_examples=15)
@given(st.integers(0, 999))
def test_a_typo_never_hits_or_makes_a_negation_a_number_or_a_rivals_word(encoder, seed):
    examples = [
        Example("never lock seven cards without notes", "a"),
        Example("look at nothing, I cannot pay thirty 2024", "b"),
    ]
    recipe = Recipe(seed=seed, operations=("typo",), rate=1)
    variants = make_variants(examples, recipe, encoder.encode)
    assert variants
    for variant in variants:
        pairs = zip(variant.source.split(), variant.text.split(), strict=True)
        changed = {old: new for old, new in pairs if old != new}
        assert changed.keys() <= {"lock", "cards", "notes", "look"}
        assert not {"lock", "look", "not", "none"} & set(changed.values())


def test_chat_style_shortens_and_keeps_the_meaning(encoder):
    examples = [Example("Could you please not send the 3 invoices to me", "a")]
    texts = [variant.text for variant in texts_over_seeds(examples, encoder, operations=("chat",))]
    assert all("not send" in text and "3 invoices to" in text for text in texts)
    assert any(" u " in f" {text} " for text in texts)


def test_english_words_never_enter_another_language(coffee, encoder):
    german = [Example("ich will das gift für die ratten bald kaufen, die sind fast im boot", "a")]
    for augmenter, examples in [
        ("eda", german),
        ("guarded", german),
        ("guarded", [*german, *coffee[:20]]),
    ]:
        variants = make_variants(examples, Recipe(augmenter=augmenter), encoder.encode)
        texts = [variant.text for variant in variants if variant.intent == "a"]
        assert bool(texts) == (examples == german)  # among English ones, it may be English too
        assert all(
            set(wording(text).split()) <= set(wording(german[0].text).split()) for text in texts
        )


def test_chinese_is_augmented_by_its_own_words(encoder):
    source = "不要把明天上午的闹钟设置为六点"
    variants = texts_over_seeds([Example(source, "a")], encoder)
    assert {variant.operation for variant in variants} == {"swap", "deletion"}
    for _, text, *_ in variants:
        assert not Counter(text) - Counter(source)
        assert "不" in text and "六" in text
        assert all((word[0] in text) == (word in text) for word in ("闹钟", "设置", "明天"))


def test_no_synonym_is_sought_in_a_text_too_long_to_judge_it(encoder):
    assert not synonyms_in("i want to buy a big car " * 400, encoder)


@pytest.mark.parametrize(
    "text",
    [
        "मुझे यह ऑर्डर अब नहीं चाहिए",
        "لا أريد إلغاء الطلب الآن",
        "bu sipariş benim siparişim değil efendim",
        "saya tidak mau membatalkan pesanan ini",
    ],
)
def test_nothing_is_deleted_where_the_negations_are_not_known(encoder, text):
    variants = texts_over_seeds([Example(text, "a")], encoder)
    assert {variant.operation for variant in variants} == {"swap"}


def test_context_surrounds_a_request_and_leaves_a_greeting_alone(encoder):
    examples = [Example("where is my parcel", "track"), Example("good morning", "greet")]
    variants = texts_over_seeds(examples, encoder, operations=("context",))
    assert {variant.intent for variant in variants} == {"track"}
    assert all("where is my parcel" in variant.text for variant in variants)
