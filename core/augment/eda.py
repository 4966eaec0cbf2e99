"""Easy Data Augmentation (Wei and Zou 2019), with guards that keep each variant's meaning."""

from collections.abc import Iterator, Sequence
from itertools import islice
from math import ceil
from random import Random

from ..examples.example import Example
from ..progress import Progress, Report
from ..recipe import Recipe
from ..text.language import english_texts, likeliest_language, main_language
from ..text.sameness import wording
from ..text.segments import shipped_segmenter
from ..text.words import NEGATION_LANGUAGES, join_words, split_words
from . import context, operations, rephrase, typos
from .drift import DriftCheck
from .guards import Guard
from .operations import Sentence
from .synonyms import Encode, fitting_synonyms
from .variant import Variant

TRIES_PER_TURN = 3
EXAMPLES_PER_ROUND = 200
MIN_REQUEST = 0.7
# The operations take turns in this order; then the others do, in any order.
FIRST_TURNS = ("rephrase", "typo", "synonym", "context", "rephrase", "rephrase", "rephrase")
OPERATION_BY_NAME = {
    "rephrase": rephrase.rephrase,
    "synonym": operations.replace_synonyms,
    "insertion": operations.insert_words,
    "swap": operations.swap_words,
    "deletion": operations.delete_words,
    "typo": typos.mistype,
    "chat": typos.chat_style,
    "context": context.add_context,
}


def guarded_variants(
    examples: Sequence[Example], recipe: Recipe, encode: Encode, report: Report
) -> list[Variant]:
    """Up to `recipe.variants` new wordings of each example, in the examples' order."""
    if not (recipe.operations and examples):
        return []
    guard, english = Guard(examples), english_texts([example.text for example in examples])
    language = main_language([example.text for example in examples])
    taken = {wording(example.text) for example in examples} | {""}
    wants_synonyms = "synonym" in recipe.operations
    drift = DriftCheck(examples, encode([example.text for example in examples]))
    variants: list[Variant] = []
    for start in range(0, len(examples), EXAMPLES_PER_ROUND):
        report(Progress("Writing variants", start, len(examples)))
        group = examples[start : start + EXAMPLES_PER_ROUND]
        texts = [split_words(example.text) for example in group]
        open_to_synonyms = [
            words if wants_synonyms and example.text in english else []
            for words, example in zip(texts, group, strict=True)
        ]
        taboos = [guard.of_rivals(example.intent) for example in group]
        synonyms = fitting_synonyms(open_to_synonyms, taboos, encode)
        segments = shipped_segmenter().split([example.text for example in group])
        written: list[Variant] = []
        for i, example in enumerate(group):
            keyword = guard.keyword(texts[i], example.intent)
            is_english = example.text in english
            sentence = Sentence(
                texts[i],
                guard.fixed(texts[i], example.intent),
                guard.meaningful(texts[i], example.intent),
                keyword,
                synonyms[i],
                is_english,
                is_english or language == "en",
                guard.is_new_word,
                any(one.request > MIN_REQUEST for one in segments[i]),
                is_english or _knows_negations(example.text, language),
            )
            written += islice(_vary(example, sentence, recipe, taken), recipe.variants)
        variants += drift.faithful(written, encode)
    return variants


def _knows_negations(text: str, project_language: str) -> bool:
    """A short text's language is often mistaken, so it must also be the project's."""
    return project_language in NEGATION_LANGUAGES and likeliest_language(text) == project_language


def _vary(
    example: Example, sentence: Sentence, recipe: Recipe, taken: set[str]
) -> Iterator[Variant]:
    """New variants, from each operation in turn. One that finds nothing new is passed over."""
    # Seeded by the text, so that editing one example does not reshuffle the others.
    random = Random(f"{recipe.seed} {example.text}".encode(errors="replace"))
    count = max(1, round(recipe.rate * len(sentence.words)))
    others = [name for name in OPERATION_BY_NAME if name not in FIRST_TURNS]
    random.shuffle(others)
    turns = [name for name in (*FIRST_TURNS, *others) if name in recipe.operations]
    for operation in turns * ceil(recipe.variants / len(turns)):
        for _ in range(TRIES_PER_TURN):
            text = join_words(OPERATION_BY_NAME[operation](sentence, count, random))
            if (key := wording(text)) not in taken:
                taken.add(key)
                yield Variant(example.text, text, example.intent, operation)
                break
