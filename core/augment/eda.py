"""Easy Data Augmentation (Wei and Zou 2019), with guards that keep each variant's meaning."""

from collections.abc import Iterator, Sequence
from itertools import islice
from math import ceil
from random import Random

from ..examples.entities import Marked
from ..examples.example import Example, page_by_page
from ..progress import Progress, Report
from ..recipe import Recipe
from ..text.language import english_texts, likeliest_language, main_language
from ..text.sameness import wording
from ..text.segments import shipped_segmenter
from ..text.words import NEGATION_LANGUAGES, join_words, split_words
from ..vectors import Encode
from . import context, operations, rephrase, typos
from .drift import DriftCheck
from .guards import Guard
from .habits import HabitExchange, find_habits
from .operations import Sentence
from .synonyms import fitting_synonyms
from .values import Pool, swap_values, value_pool, with_spans_of
from .variant import Variant

TRIES_PER_TURN = 3
EXAMPLES_PER_ROUND = 200
MIN_REQUEST = 0.7
# The operations take turns in this order; then the others do, in any order.
FIRST_TURNS = ("rephrase", "value", "typo", "synonym", "context", "value", *["rephrase"] * 3)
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
    examples: Sequence[Example],
    recipe: Recipe,
    encode: Encode,
    report: Report,
    first: int | None = None,
) -> list[Variant]:
    """Up to `recipe.variants` new wordings of each example, in the examples' order.

    They are written page by page. With `first`, it stops after so many examples.
    """
    if not (recipe.operations and examples):
        return []
    guard, english = Guard(examples), english_texts([example.text for example in examples])
    language = main_language([example.text for example in examples])
    taken = {wording(example.text) for example in examples} | {""}
    wants_synonyms = "synonym" in recipe.operations
    drift = DriftCheck(examples, encode)
    spans_of, pool = dict(recipe.annotations.marked), value_pool(recipe.annotations)
    habits = find_habits(examples, guard, encode) if "exchange" in recipe.operations else []
    exchange = HabitExchange(examples, habits)
    variants: list[Variant] = []
    sources = page_by_page(examples)[:first]
    for start in range(0, len(sources), EXAMPLES_PER_ROUND):
        report(Progress("Writing variants", start, len(sources)))
        group = sources[start : start + EXAMPLES_PER_ROUND]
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
            source = Marked(example.text, spans_of.get(example.text, ()))
            written += (
                Variant(example.text, text, example.intent, operation, spans)
                for operation, (text, spans) in islice(
                    _vary(source, sentence, pool, exchange, recipe, taken), recipe.variants
                )
            )
        variants += drift.faithful(written)
    row_of = {example: row for row, example in enumerate(examples)}
    return sorted(variants, key=lambda one: row_of[Example(one.source, one.intent)])


def _knows_negations(text: str, project_language: str) -> bool:
    """A short text's language is often mistaken, so it must also be the project's."""
    return project_language in NEGATION_LANGUAGES and likeliest_language(text) == project_language


def _vary(
    source: Marked,
    sentence: Sentence,
    pool: Pool,
    exchange: HabitExchange,
    recipe: Recipe,
    taken: set[str],
) -> Iterator[tuple[str, Marked]]:
    """New variants, from each operation in turn. One that finds nothing new is passed over."""
    # Seeded by the text, so that editing one example does not reshuffle the others.
    seed = f"{recipe.seed} {source.text}".encode(errors="replace")
    copy = exchange.copy_of(source.text, Random(seed))
    if copy and wording(copy) not in taken and (exchanged := with_spans_of(source, copy)):
        taken.add(wording(copy))
        yield "exchange", exchanged
    random = Random(seed)
    count = max(1, round(recipe.rate * len(sentence.words)))
    others = [name for name in OPERATION_BY_NAME if name not in FIRST_TURNS]
    random.shuffle(others)
    turns = [name for name in (*FIRST_TURNS, *others) if name in recipe.operations]
    for operation in turns * ceil(recipe.variants / max(1, len(turns))):
        for _ in range(TRIES_PER_TURN):
            if operation == "value":
                variant = _with_other_values(source, sentence, pool, random)
            else:
                words = OPERATION_BY_NAME[operation](sentence, count, random)
                variant = with_spans_of(source, join_words(words))
            if variant and (key := wording(variant.text)) not in taken:
                taken.add(key)
                yield operation, variant
                break


def _with_other_values(
    source: Marked, sentence: Sentence, pool: Pool, random: Random
) -> Marked | None:
    """None if a value is what tells the intent from another, as in “turn it [on](state)”."""
    if not source.spans:
        return None
    variant = swap_values(source, pool, random)
    is_kept = sentence.meaningful <= {word.key for word in split_words(variant.text)}
    return variant if is_kept else None
