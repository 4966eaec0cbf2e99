"""Write a recipe's variants, with its augmenter and in as many rounds as it asks."""

from collections.abc import Sequence
from dataclasses import replace

from ..examples.entities import Marked
from ..examples.example import Example
from ..progress import Report, silent
from ..recipe import MAX_SEED, Recipe
from ..vectors import Encode
from .corpus import Corpus, build_corpus
from .eda import guarded_variants
from .published import published_variants
from .variant import Rejection, Variant, accepted


def make_variants(
    examples: Sequence[Example],
    recipe: Recipe,
    encode: Encode,
    report: Report = silent,
    first: int | None = None,
) -> list[Variant]:
    """The examples' variants. Each later round rewords every variant of the round before.

    With `first`, it may stop after so many examples, counted page by page.
    """
    if not recipe.variants:
        return []

    def one_round(sources: list[Example], settings: Recipe) -> list[Variant]:
        if recipe.augmenter == "guarded":
            return guarded_variants(sources, settings, encode, report, first)
        return published_variants(sources, settings)

    distinct = [example for example in dict.fromkeys(examples) if example.text.strip()]
    variants = latest = one_round(distinct, recipe)
    for number in range(1, recipe.rounds):
        original = {Example(one.text, one.intent): one.source for one in latest}
        marked = tuple(Marked(one.text, one.spans) for one in latest if one.spans)
        annotations, seed = recipe.annotations._replace(marked=marked), recipe.seed + number
        settings = replace(recipe, variants=1, seed=seed % MAX_SEED, annotations=annotations)
        latest = [
            one._replace(source=original[Example(one.source, one.intent)])
            for one in one_round(list(original), settings)
        ]
        variants = variants + latest
    return variants


def augment_examples(
    examples: Sequence[Example],
    recipe: Recipe,
    encode: Encode,
    report: Report = silent,
    rejected: frozenset[Rejection] = frozenset(),
    variant_seed: int | None = None,
) -> Corpus:
    """Write the variants, drop the rejected ones, and plan the mixes."""
    for_variants = recipe if variant_seed is None else replace(recipe, seed=variant_seed)
    variants = make_variants(examples, for_variants, encode, report)
    return build_corpus(examples, accepted(variants, rejected), recipe)
