"""Write a recipe's variants, and gather them into a corpus."""

from collections.abc import Sequence
from dataclasses import replace

from ..examples.entities import Marked
from ..examples.example import Example
from ..progress import Report, silent
from ..recipe import MAX_SEED, Recipe
from ..vectors import Encode
from .corpus import Corpus, build_corpus
from .guarded import guarded_variants
from .published import published_variants
from .variant import Rejection, Variant, accepted


def augment_examples(
    examples: Sequence[Example],
    recipe: Recipe,
    encode: Encode,
    report: Report = silent,
    rejected: frozenset[Rejection] = frozenset(),
    variant_seed: int | None = None,
) -> Corpus:
    """Write the variants, drop those that the user rejected, and plan the mixes."""
    variant_recipe = recipe if variant_seed is None else replace(recipe, seed=variant_seed)
    variants = make_variants(examples, variant_recipe, encode, report)
    return build_corpus(examples, accepted(variants, rejected), recipe)


def make_variants(
    examples: Sequence[Example],
    recipe: Recipe,
    encode: Encode,
    report: Report = silent,
    first: int | None = None,
) -> list[Variant]:
    """Return the examples' variants. Each later round rewords the variants of the round before.

    With `first`, a preview may stop after that many examples, in the order of `page_by_page`.
    """
    if not recipe.variants:
        return []

    def run_round(sources: list[Example], settings: Recipe) -> list[Variant]:
        if recipe.augmenter == "guarded":
            return guarded_variants(sources, settings, encode, report, first)
        return published_variants(sources, settings)

    distinct = [example for example in dict.fromkeys(examples) if example.text.strip()]
    variants = latest = run_round(distinct, recipe)
    for number in range(1, recipe.rounds):
        original_of = {Example(variant.text, variant.intent): variant.source for variant in latest}
        marked = tuple(Marked(variant.text, variant.spans) for variant in latest if variant.spans)
        annotations, seed = recipe.annotations._replace(marked=marked), recipe.seed + number
        settings = replace(recipe, variants=1, seed=seed % MAX_SEED, annotations=annotations)
        latest = [
            variant._replace(source=original_of[variant.source_example])
            for variant in run_round(list(original_of), settings)
        ]
        variants = variants + latest
    return variants
