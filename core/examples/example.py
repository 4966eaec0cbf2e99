"""Define an example, group and sample examples by intent, and check that they can be trained on."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import regex

from ..errors import TenshotError
from ..text.sameness import wording

OUT_OF_SCOPE = "out_of_scope"
PAGE_SIZE = 15  # examples whose variants are shown together
EARLY_EXAMPLES = 300  # their variants are enough to fill a map
GOAL_PER_INTENT = 10
_WORD = regex.compile(r"[\p{L}\p{M}]{3}|[\p{Han}\p{Hangul}]{2}")


class Example(NamedTuple):
    text: str
    intent: str


def count_by_intent(examples: Iterable[Example]) -> Counter[str]:
    return Counter(example.intent for example in examples)


def intents_of(*examples: Iterable[Example]) -> list[str]:
    """Return the intents that a model can answer with, in order of first appearance."""
    return [
        intent for intent in count_by_intent(itertools.chain(*examples)) if intent != OUT_OF_SCOPE
    ]


def labels_of(examples: Sequence[Example]) -> list[int]:
    """Return the number of each example's intent. `out_of_scope` has the last number."""
    label_of = {name: label for label, name in enumerate([*intents_of(examples), OUT_OF_SCOPE])}
    return [label_of[example.intent] for example in examples]


def page_by_page(examples: Sequence[Example]) -> list[Example]:
    """Return each intent's first page of examples, then each one's second, and so on.

    In a large project a few of every intent follow the very first page, so that a map waits for few.
    """
    rows = rows_by_intent(example.intent for example in examples)
    places = (
        (position // PAGE_SIZE, number, row)
        for number, intent_rows in enumerate(rows.values())
        for position, row in enumerate(intent_rows)
    )
    paged = [examples[row] for *_, row in sorted(places)]
    early = {*paged[:PAGE_SIZE], *balanced_examples(examples, EARLY_EXAMPLES)}
    return sorted(paged, key=lambda example: example not in early)


def balanced_examples(examples: Sequence[Example], count: int) -> list[Example]:
    """Return up to `count` distinct examples, which are the first few of every intent."""
    distinct = list(dict.fromkeys(examples))
    return [distinct[row] for row in balanced_rows((row.intent for row in distinct), count)]


def rows_by_intent(intents: Iterable[str]) -> dict[str, list[int]]:
    rows: dict[str, list[int]] = {}
    for row, intent in enumerate(intents):
        rows.setdefault(intent, []).append(row)
    return rows


def occurrence_numbers(labels: Iterable[object]) -> list[int]:
    """Return, for each label, how many times it has come before."""
    counters: dict[object, Iterator[int]] = defaultdict(itertools.count)
    return [next(counters[label]) for label in labels]


def first_of_each_intent(examples: Iterable[Example], count: int) -> list[Example]:
    distinct = list(dict.fromkeys(examples))
    numbers = occurrence_numbers(example.intent for example in distinct)
    return [example for example, number in zip(distinct, numbers, strict=True) if number < count]


def balanced_rows(labels: Iterable[object], count: int) -> list[int]:
    """Return up to `count` positions, taking each label's first, then each one's second, and so on."""
    order = occurrence_numbers(labels)
    return sorted(sorted(range(len(order)), key=order.__getitem__)[:count])


def name_as_words(intent: str) -> str:
    """Return “card lost” for `card_lost`, `CardLost` and `faq/card-lost`."""
    intent = regex.sub(r"(?i)^(faq|intent|chitchat|smalltalk)[/.](?=\p{L})", "", intent)
    gaps = r"[^\p{L}\p{M}\p{N}]+|(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu}{2})(?=\p{Lu}\p{Ll}{2})"
    return str(regex.sub(gaps, " ", intent)).strip().lower()


def names_as_examples(
    examples: Sequence[Example], descriptions: Sequence[Example] = ()
) -> list[Example]:
    """Return each intent's name, if it has a real word, and its description, but no text twice."""
    intents = intents_of(examples, descriptions)
    named = [Example(name_as_words(intent), intent) for intent in intents]
    # “intent 1” and “intent 2” differ only in a number that no message will have.
    letters = [regex.sub(r"[\d\s]", "", text) for text, _ in named]
    uses = Counter(letters)
    rows = [
        name
        for name, key in zip(named, letters, strict=True)
        if regex.search(_WORD, name.text) and uses[key] == 1
    ]
    rows += [row for row in descriptions if row.text.strip() and row.intent != OUT_OF_SCOPE]
    taken = {wording(example.text) for example in examples}
    return [row for row in dict.fromkeys(rows) if wording(row.text) not in taken]


def with_fallback_names(
    examples: Sequence[Example], descriptions: Sequence[Example]
) -> list[Example]:
    """Return the distinct examples, then the name and description of each intent that has none."""
    present = set(count_by_intent(examples))
    names = names_as_examples(examples, descriptions) if descriptions else []
    return [*dict.fromkeys(examples), *(name for name in names if name.intent not in present)]


def check_examples(examples: Sequence[Example]) -> None:
    for number, example in enumerate(examples, 1):
        if not all(isinstance(field, str) and field.strip() for field in example):
            raise TenshotError(
                f"Example {number} lacks a text or an intent; give both as non-empty strings."
            )


def check_trainable(examples: Sequence[Example], descriptions: Sequence[Example] = ()) -> None:
    check_examples(examples)
    intents = intents_of(with_fallback_names(examples, descriptions))
    if unlearnable := set(intents_of(descriptions)) - set(intents):
        raise TenshotError(
            f"“{min(unlearnable)}” has no example, and its name does not set it apart; "
            "give it an example or a description."
        )
    if not intents:
        raise TenshotError("There are no examples of any intent; add some for two intents or more.")
    if len(intents) == 1:
        raise TenshotError(
            f"There is only one intent, “{intents[0]}”; add examples of a second one, "
            "so that there is something to tell apart."
        )
