"""Reword examples by EDA and other edits, with guards that keep each variant's meaning."""

from collections.abc import Iterator, Sequence
from itertools import islice
from math import ceil
from random import Random

from ..examples.entities import Marked
from ..examples.example import Example, count_by_intent, page_by_page
from ..progress import Progress, Report
from ..recipe import Recipe
from ..text.language import english_texts, likeliest_language, main_language
from ..text.sameness import wording
from ..text.segments import Segment, shipped_segmenter
from ..text.words import NEGATION_LANGUAGES, join_words, split_words
from ..vectors import Encode
from . import context, operations, rephrase, typos
from .drift import DriftCheck
from .guards import Guard
from .habits import HabitExchange, find_habits
from .operations import Sentence
from .synonyms import Synonym, fitting_synonyms
from .values import swap_values, value_pool, with_spans_of
from .variant import Variant, seeded_random

BATCH_SIZE = 200  # examples
TRIES_PER_TURN = 3
MIN_REQUEST_PROBABILITY = 0.7
# The operations take turns in this order, and then the remaining ones in a random order.
FIRST_TURNS = ("rephrase", "value", "typo", "synonym", "context", "value", *["rephrase"] * 3)
# Each takes a sentence, the number of words to change and a `Random`, and returns the new words.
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
    examples: Sequence[Example], recipe: Recipe, encode: Encode, report: Report, first: int | None
) -> list[Variant]:
    """Return up to `recipe.variants` new wordings of each example, in the examples' order."""
    if not (recipe.operations and examples):
        return []
    drift = DriftCheck(examples, encode)
    augmenter = _Augmenter(examples, recipe, encode)
    sources = page_by_page(examples)[:first]
    variants: list[Variant] = []
    for start in range(0, len(sources), BATCH_SIZE):
        report(Progress("Writing variants", start, len(sources)))
        candidates = list(augmenter.augment(sources[start : start + BATCH_SIZE]))
        variants += drift.faithful(candidates)
    row_of = {example: row for row, example in enumerate(examples)}
    return sorted(variants, key=lambda variant: row_of[variant.source_example])


class _Augmenter:
    """Holds what the operations need to know about the whole project."""

    def __init__(self, examples: Sequence[Example], recipe: Recipe, encode: Encode) -> None:
        texts = [example.text for example in examples]
        self.recipe, self.encode = recipe, encode
        self.guard = Guard(examples)
        self.english_texts, self.language = english_texts(texts), main_language(texts)
        self.spans_by_text = dict(recipe.annotations.marked)
        self.value_pool = value_pool(recipe.annotations)
        wants_habits = "exchange" in recipe.operations
        habits = find_habits(examples, self.guard, encode) if wants_habits else []
        self.exchange = HabitExchange(examples, habits)
        self.seen_wordings = {"", *map(wording, texts)}

    def augment(self, batch: Sequence[Example]) -> Iterator[Variant]:
        """Yield the examples' variants. The encoder and the segmenter read the batch at once."""
        synonyms = self._synonyms(batch)
        segments = shipped_segmenter().split([example.text for example in batch])
        for row, example in enumerate(batch):
            sentence = self._analyse(example, synonyms[row], segments[row])
            source = Marked(example.text, self.spans_by_text.get(example.text, ()))
            for operation, new in islice(self._rewordings(source, sentence), self.recipe.variants):
                yield Variant(example.text, new.text, example.intent, operation, new.spans)

    def _synonyms(self, batch: Sequence[Example]) -> list[list[Synonym]]:
        eligible = self.english_texts if "synonym" in self.recipe.operations else set()
        sentences = [split_words(text) if text in eligible else [] for text, _ in batch]
        banned = {intent: self.guard.rival_stems(intent) for intent in count_by_intent(batch)}
        return fitting_synonyms(sentences, [banned[intent] for _, intent in batch], self.encode)

    def _analyse(
        self, example: Example, synonyms: list[Synonym], segments: list[Segment]
    ) -> Sentence:
        text, intent = example
        words, is_english = split_words(text), text in self.english_texts
        # A short text's language is often mistaken, so it must also be the project's.
        knows_negations = is_english or (
            self.language in NEGATION_LANGUAGES and likeliest_language(text) == self.language
        )
        return Sentence(
            words=words,
            fixed=self.guard.fixed_positions(words, intent),
            required_words=self.guard.required_words(words, intent),
            keyword=self.guard.keyword_position(words, intent),
            synonyms=synonyms,
            is_english=is_english,
            may_be_english=is_english or self.language == "en",
            is_unknown_word=self.guard.is_unknown_word,
            is_request=any(segment.request > MIN_REQUEST_PROBABILITY for segment in segments),
            knows_negations=knows_negations,
        )

    def _rewordings(self, source: Marked, sentence: Sentence) -> Iterator[tuple[str, Marked]]:
        """Yield each operation's name and new text in turn, skipping any that finds nothing new."""
        copy = self.exchange.copy_of(source.text, seeded_random(self.recipe.seed, source.text))
        if copy and (new := with_spans_of(source, copy)) and self._claim(new.text):
            yield "exchange", new
        random = seeded_random(self.recipe.seed, source.text)
        for operation in _turns(self.recipe, random):
            for _ in range(TRIES_PER_TURN):
                new = self._apply(operation, source, sentence, random)
                if new and self._claim(new.text):
                    yield operation, new
                    break

    def _apply(
        self, operation: str, source: Marked, sentence: Sentence, random: Random
    ) -> Marked | None:
        """Return the text after one operation, or None if that damaged its entities or meaning."""
        if operation == "value":
            if not source.spans:
                return None
            new = swap_values(source, self.value_pool, random)
            # A value may be what tells two intents apart, as in “turn it [on](state)”.
            return new if sentence.is_preserved_in(split_words(new.text)) else None
        count = max(1, round(self.recipe.rate * len(sentence.words)))
        words = OPERATION_BY_NAME[operation](sentence, count, random)
        return with_spans_of(source, join_words(words))

    def _claim(self, text: str) -> bool:
        """Record a wording, and return whether no example or earlier variant had it."""
        is_new = wording(text) not in self.seen_wordings
        self.seen_wordings.add(wording(text))
        return is_new


def _turns(recipe: Recipe, random: Random) -> list[str]:
    """Return the recipe's operations in order, repeated until there is a turn for each variant."""
    remaining = [name for name in OPERATION_BY_NAME if name not in FIRST_TURNS]
    random.shuffle(remaining)
    turns = [name for name in (*FIRST_TURNS, *remaining) if name in recipe.operations]
    return turns * ceil(recipe.variants / max(1, len(turns)))
