"""Summarise what a file holds, and choose a part of it."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from ..errors import TenshotError
from ..examples.entities import pieces_of
from ..examples.example import Example, count_by_intent, first_of_each_intent
from ..text.sameness import name_key
from .reading import SHOWN, Reading


@dataclass(frozen=True)
class FileSummary:
    counts: Counter[str]  # examples per intent, repeats included
    repeats: list[Example]  # later copies within an intent, ignoring case and spacing
    conflicts: dict[str, list[str]]  # text -> its several intents
    lookalike_names: list[list[str]]  # they differ only in case or separators; commonest first


def examine(examples: Sequence[Example], descriptions: Sequence[Example] = ()) -> FileSummary:
    repeats = []
    first_text: dict[str, str] = {}
    intents_of_text: dict[str, list[str]] = defaultdict(list)
    for example in examples:
        text = first_text.setdefault(" ".join(example.text.lower().split()), example.text)
        if example.intent in intents_of_text[text]:
            repeats.append(example)
        else:
            intents_of_text[text].append(example.intent)
    counts = count_by_intent(examples)
    spellings = defaultdict(list)
    for name in dict(counts.most_common()) | count_by_intent(descriptions):
        spellings[name_key(name)].append(name)
    return FileSummary(
        counts,
        repeats,
        {text: intents for text, intents in intents_of_text.items() if len(intents) > 1},
        [names for names in spellings.values() if len(names) > 1],
    )


def entities_of(reading: Reading) -> list[tuple[str, int, int, str]]:
    """Return each entity with how often it is marked, how many values it lists, and a few of them."""
    annotations = reading.annotations
    pieces = (piece for marked in annotations.marked for piece in pieces_of(*marked))
    marked = [(entity, words) for words, entity, _ in pieces if entity]
    listed = [(entity, value) for entity, value, _ in annotations.values]
    patterns = [(entity, f"the pattern {pattern}") for entity, pattern in annotations.patterns]
    built_in = [(kind, "found with no marking") for kind in annotations.built_in]
    glimpses: dict[str, dict[str, None]] = defaultdict(dict)
    for entity, words in [*marked, *listed, *patterns, *built_in]:
        glimpses[entity][words] = None
    marks, values = (Counter(entity for entity, _ in pairs) for pairs in (marked, listed))
    return [
        (entity, marks[entity], values[entity], ", ".join(list(words)[:SHOWN]))
        for entity, words in glimpses.items()
    ]


def languages_of(reading: Reading) -> list[str]:
    """Return the languages that the file names, commonest first."""
    return [language for language, _ in Counter(reading.languages).most_common() if language]


def select(
    reading: Reading, languages: Collection[str] = (), per_intent: int | None = None
) -> list[Example]:
    """Return the file's examples: all of them, unless languages or a cap are given."""
    found = languages_of(reading)
    if missing := set(languages) - set(found):
        raise TenshotError(
            f"The file has no examples marked “{min(missing)}”; "
            + (f"choose among {', '.join(found)}." if found else "it does not name its languages.")
        )
    examples = [
        row
        for row, language in zip(reading.rows, reading.languages, strict=True)
        if row.intent and (not languages or language in languages or not language)
    ]
    return examples if per_intent is None else first_of_each_intent(examples, per_intent)


def merge_names(examples: Iterable[Example], groups: Iterable[Sequence[str]]) -> list[Example]:
    """Return the examples with each name replaced by the first of its group."""
    kept = {name: group[0] for group in groups for name in group}
    return [Example(text, kept.get(intent, intent)) for text, intent in examples]


def merge_replies(replies: dict[str, str], groups: Iterable[Sequence[str]]) -> dict[str, str]:
    merged = merge_names(map(Example, replies.values(), replies), groups)
    return {intent: reply for reply, intent in merged}
