"""List what to fix next, the most urgent first, each item with its fix."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ..examples.example import GOAL_PER_INTENT, OUT_OF_SCOPE, Example, count_by_intent
from ..text.sameness import wording
from ..text.words import split_words, without_word
from .check import Check, HeldOut, WrongLabel

NEW_EXAMPLES = 3  # so many answer the advice to add some
OVERLAP_SHARE = 0.15
MIN_CONFUSIONS = 3
MIN_PULL = 0.02


class Fix(NamedTuple):
    label: str
    changes: dict[Example, Example | None]  # None deletes
    merge: tuple[str, str] | None = None  # an intent and the one that it joins


class Item(NamedTuple):
    kind: str
    message: str
    intents: list[str]
    text: str | None = None
    fixes: Sequence[Fix] = ()  # with none, the fix is to write more examples of the intent

    @property
    def key(self) -> str:
        return "\n".join([self.kind, self.text or "", *self.intents])


def todo_list(examples: Sequence[Example], check: Check | None) -> list[Item]:
    """Return what to fix. `check` may be older than `examples`; what edits settled is left out."""
    examples = list(dict.fromkeys(examples))
    items = list(conflicts(examples))
    if check:
        disputed = {wording(item.text or "") for item in items}
        undisputed = {example for example in examples if wording(example.text) not in disputed}
        counts = count_by_intent(examples)
        for wrong in check.patterns.wrong_labels:
            if wrong.example in undisputed and wrong.likelier in counts:
                items.append(_wrong_label(wrong))
        added = count_by_intent(set(examples).difference(row.example for row in check.rows))
        rows = [row for row in check.rows if row.example in undisputed and row.answer in counts]
        for item in overlaps(((row.example.intent, row.answer) for row in rows), examples):
            if sum(added[intent] for intent in item.intents) < NEW_EXAMPLES:
                items.append(item)
        items += _accidental_words(check, examples)
        for intent in check.patterns.narrow_intents:
            if intent in counts and added[intent] < NEW_EXAMPLES:
                advice = f"The examples of “{intent}” all say nearly the same."
                items.append(Item("too_similar", f"{advice} Add some in other words.", [intent]))
    return [*items, *_thin_intents(examples)]


def conflicts(examples: Sequence[Example]) -> Iterator[Item]:
    groups = defaultdict(list)
    for example in examples:
        groups[wording(example.text)].append(example)
    for group in groups.values():
        if len(intents := list(count_by_intent(group))) > 1:
            text = group[0].text
            fixes = [
                Fix(f"Keep under “{kept}”", {row: None for row in group if row.intent != kept})
                for kept in intents
            ]
            message = f"“{text}” is under {_listed(intents)}, so no answer to it can be right."
            yield Item("conflict", message, intents, text, fixes)


def suspects(rows: Sequence[HeldOut]) -> list[HeldOut]:
    """Return the examples that were answered with another intent, the least likely label first."""
    missed = [row for row in rows if row.example.intent not in (row.answer, OUT_OF_SCOPE)]
    return sorted(missed, key=lambda row: row.label_confidence)


def _wrong_label(wrong: WrongLabel) -> Item:
    (text, intent), likelier = wrong
    message = f"“{text}” is under “{intent}” but reads like “{likelier}”. "
    message += "If the label is right, add more examples like this one."
    fix = Fix(f"Move to “{likelier}”", {wrong.example: Example(text, likelier)})
    return Item("wrong_label", message, [intent, likelier], text, [fix])


def overlaps(answers: Iterable[tuple[str, str]], examples: Sequence[Example]) -> Iterator[Item]:
    """Yield the pairs of intents that are mixed up, given some messages' labels and answers."""
    counts, pairs = count_by_intent(examples), list(answers)
    labelled = Counter(label for label, _ in pairs)
    confusions = Counter(tuple(sorted(p)) for p in pairs if p[0] != p[1] and OUT_OF_SCOPE not in p)
    for pair, times in confusions.most_common():
        if times >= max(MIN_CONFUSIONS, OVERLAP_SHARE * sum(labelled[name] for name in pair)):
            small, large = sorted(pair, key=counts.__getitem__)
            moves = {row: Example(row.text, large) for row in examples if row.intent == small}
            message = f"{_listed(pair)} were taken for each other {times} times. "
            message += "Merge them, or add examples that show the difference."
            fix = Fix(f"Merge into “{large}”", dict(moves), (small, large))
            yield Item("overlap", message, list(pair), fixes=[fix])


def _accidental_words(check: Check, examples: Sequence[Example]) -> Iterator[Item]:
    for word, intent, pull in sorted(check.patterns.accidental_words, key=lambda row: -row.pull):
        rows = [example for example in examples if example.intent == intent]
        rows = [row for row in rows if any(found.key == word for found in split_words(row.text))]
        if pull > MIN_PULL and len(rows) > 1:
            shortened = {row: without_word(row.text, word) for row in rows[1:]}
            changes = {row: Example(text, intent) for row, text in shortened.items() if text}
            message = f"“{word}” is in {len(rows)} examples of “{intent}” and hardly any others, "
            message += "so the model takes it as a sign of that intent."
            fix = Fix("Remove it from all but one", dict(changes))
            yield Item("accidental_word", message, [intent], word, [fix])


def _thin_intents(examples: Sequence[Example]) -> Iterator[Item]:
    for intent, count in reversed(count_by_intent(examples).most_common()):
        if 2 * count <= GOAL_PER_INTENT and intent != OUT_OF_SCOPE:
            shortfall = f"only {count} of the {GOAL_PER_INTENT} examples it should have"
            yield Item("too_few", f"“{intent}” has {shortfall}.", [intent])


def _listed(names: Sequence[str]) -> str:
    return " and ".join(f"“{name}”" for name in names)
