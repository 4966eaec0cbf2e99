"""An example, and what a set of them must satisfy."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import regex

from ..errors import TenshotError

OUT_OF_SCOPE = "out_of_scope"
GOAL_PER_INTENT = 10
_PUNCTUATION = regex.compile(r"\p{P}+")


class Example(NamedTuple):
    text: str
    intent: str


def count_by_intent(examples: Iterable[Example]) -> Counter[str]:
    return Counter(example.intent for example in examples)


def intents_of(examples: Iterable[Example]) -> list[str]:
    """The intents a model can answer with, in order of first appearance."""
    return [intent for intent in count_by_intent(examples) if intent != OUT_OF_SCOPE]


def labels_of(examples: Sequence[Example]) -> list[int]:
    """Each example's number: the intents in order, then out_of_scope."""
    label_of = {name: label for label, name in enumerate([*intents_of(examples), OUT_OF_SCOPE])}
    return [label_of[example.intent] for example in examples]


def rows_by_intent(intents: Iterable[str]) -> dict[str, list[int]]:
    rows: dict[str, list[int]] = {}
    for row, intent in enumerate(intents):
        rows.setdefault(intent, []).append(row)
    return rows


def turns(labels: Iterable[object]) -> list[int]:
    """For each label, how many times it has come before."""
    seen: Counter[object] = Counter()
    earlier = []
    for label in labels:
        earlier.append(seen[label])
        seen[label] += 1
    return earlier


def first_of_each_intent(examples: Iterable[Example], count: int) -> list[Example]:
    distinct = list(dict.fromkeys(examples))
    order = turns(example.intent for example in distinct)
    return [example for example, turn in zip(distinct, order, strict=True) if turn < count]


def evenly(labels: Iterable[object], count: int) -> list[int]:
    """The positions of each label's first row, then of each one's second, up to `count` in all."""
    order = turns(labels)
    return sorted(sorted(range(len(order)), key=order.__getitem__)[:count])


def plain(text: str) -> str:
    """What a model reads: no case, odd spacing, curly apostrophes or closing punctuation."""
    text = " ".join(unicodedata.normalize("NFKC", text).lower().replace("’", "'").split())
    return text.rstrip(" .!?,;。").lstrip(" ¿¡") or text


def wording(text: str) -> str:
    """Equal for texts that differ only in case, spacing or punctuation."""
    text = plain(text)
    return " ".join(_PUNCTUATION.sub("", text).split()) or text


def name_as_words(intent: str) -> str:
    """`card_lost`, `CardLost` and `card-lost` all read “card lost”."""
    return str(regex.sub(r"[\W_]+|(?<=\p{Ll})(?=\p{Lu})", " ", intent)).strip().lower()


def names_as_examples(examples: Sequence[Example]) -> list[Example]:
    """Each intent's name, where it has a real word and is not already a text."""
    taken = {wording(example.text) for example in examples}
    named = [Example(name_as_words(intent), intent) for intent in intents_of(examples)]
    # “intent 1” and “intent 2” differ only in a number that no message will have.
    letters = [regex.sub(r"[\d\s]", "", text) for text, _ in named]
    uses = Counter(letters)
    return [
        name
        for name, key in zip(named, letters, strict=True)
        if regex.search(r"\p{L}{3}", name.text) and uses[key] == 1 and name.text not in taken
    ]


def check_trainable(examples: Sequence[Example]) -> None:
    for number, example in enumerate(examples, 1):
        if not all(isinstance(field, str) and field.strip() for field in example):
            raise TenshotError(
                f"Example {number} lacks a text or an intent; give both as non-empty strings."
            )
    intents = intents_of(examples)
    if not intents:
        raise TenshotError("There are no examples of any intent; add some for two intents or more.")
    if len(intents) == 1:
        raise TenshotError(
            f"There is only one intent, “{intents[0]}”; add examples of a second one, "
            "so that there is something to tell apart."
        )
