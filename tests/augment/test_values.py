from hypothesis import given, settings
from hypothesis import strategies as st

from core import Example
from core.augment.augmenters import make_variants
from core.examples.entities import Annotations, ListedValue, from_markup, to_markup
from core.recipe import Recipe

PIECES = "please|book|the|a|to|I want to|paris|🙂|[paris](city)|[New York](city)|[2](size)|[the Ritz](place)"


def variants_of(typed, encoder, values=(), **settings):
    marked = {from_markup(text): intent for text, intent in typed}
    recipe = Recipe(annotations=Annotations(tuple(marked), values), **settings)
    examples = [Example(row.text, intent) for row, intent in marked.items()]
    return make_variants(examples, recipe, encoder.encode)


def values_in(text, spans):
    return sorted((span.entity, text[span.start : span.end].lower()) for span in spans)


@settings(max_examples=25)
@given(st.lists(st.sampled_from(PIECES.split("|")), min_size=1, max_size=7), st.integers(0, 99))
def test_a_variant_has_its_sources_entities(encoder, pieces, seed):
    typed = " ".join(pieces)
    source_values = values_in(*from_markup(typed))
    for variant in variants_of([(typed, "a")], encoder, seed=seed, variants=16):
        found = values_in(variant.text, variant.spans)
        assert [entity for entity, _ in found] == [entity for entity, _ in source_values]
        assert set(found) <= set(source_values) and (
            variant.operation == "value" or found == source_values
        )


def test_a_value_is_swapped_for_a_marked_or_listed_one(encoder):
    typed = [("fly to [Rome](city)", "fly"), ("weather in [Oslo](city)", "weather")]
    listed = (ListedValue("city", "New York", ("NYC",)),)
    variants = variants_of(typed, encoder, listed, operations=("value",), variants=16)
    assert {to_markup(row.text, row.spans) for row in variants if row.intent == "fly"} == {
        *("fly to [Oslo](city)", "fly to [New York](city)", "fly to [NYC](city:New York)")
    }


def test_a_value_that_tells_intents_apart_is_not_swapped(encoder):
    typed = [("turn the fan [on](state)", "a"), ("turn the fan [off](state) now", "b")]
    typed += [("turn the fan [off](state)", "b")]
    assert not variants_of(typed, encoder, operations=("value",))
