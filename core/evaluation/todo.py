"""What to fix next, most urgent first, each item with its fix."""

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
    """What to fix. `check` may be older than `examples`; what edits have settled is left out."""
    examples = list(dict.fromkeys(examples))
    items = list(conflicts(examples))
    if check:
        disputed = {wording(item.text or "") for item in items}
        undisputed = {one for one in examples if wording(one.text) not in disputed}
        counts = count_by_intent(examples)
        added = added_since((row.example for row in check.rows), examples)
        rows = [row for row in check.rows if row.example in undisputed and row.answer in counts]
        items += [
            *(
                _wrong_label(wrong)
                for wrong in check.patterns.wrong_labels
                if wrong.example in undisputed and wrong.likelier in counts
            ),
            *(
                item
                for item in overlaps(((r.example.intent, r.answer) for r in rows), examples)
                if sum(added[intent] for intent in item.intents) < NEW_EXAMPLES
            ),
            *_accidental_words(check, examples),
        ]
        items += [
            Item(
                "too_similar",
                f"The examples of “{intent}” all say nearly the same. Add some in other words.",
                [intent],
            )
            for intent in check.patterns.narrow_intents
            if intent in counts and added[intent] < NEW_EXAMPLES
        ]
    return [*items, *_thin_intents(examples)]


def added_since(earlier: Iterable[Example], examples: Iterable[Example]) -> Counter[str]:
    """How many examples of each intent are new, reworded or moved there."""
    return count_by_intent(set(examples).difference(earlier))


def conflicts(examples: Sequence[Example]) -> Iterator[Item]:
    groups = defaultdict(list)
    for example in examples:
        groups[wording(example.text)].append(example)
    for group in groups.values():
        if len(intents := list(count_by_intent(group))) > 1:
            yield Item(
                "conflict",
                f"“{group[0].text}” is under {_listed(intents)}, so no answer to it can be right.",
                intents,
                group[0].text,
                [
                    Fix(f"Keep under “{kept}”", {one: None for one in group if one.intent != kept})
                    for kept in intents
                ],
            )


def suspects(rows: Sequence[HeldOut]) -> list[HeldOut]:
    """Examples that a model trained without them put elsewhere, the least likely labels first."""
    missed = [row for row in rows if row.example.intent not in (row.answer, OUT_OF_SCOPE)]
    return sorted(missed, key=lambda row: row.label_confidence)


def _wrong_label(wrong: WrongLabel) -> Item:
    (text, intent), likelier = wrong
    return Item(
        "wrong_label",
        f"“{text}” is under “{intent}” but reads like “{likelier}”. "
        "If the label is right, add more examples like this one.",
        [intent, likelier],
        text,
        [Fix(f"Move to “{likelier}”", {wrong.example: Example(text, likelier)})],
    )


def overlaps(answers: Iterable[tuple[str, str]], examples: Sequence[Example]) -> Iterator[Item]:
    """Yield the pairs of intents that are mixed up, given some messages' labels and answers."""
    counts, pairs = count_by_intent(examples), list(answers)
    labelled = Counter(label for label, _ in pairs)
    confusions = Counter(tuple(sorted(p)) for p in pairs if p[0] != p[1] and OUT_OF_SCOPE not in p)
    for pair, times in confusions.most_common():
        if times >= max(MIN_CONFUSIONS, OVERLAP_SHARE * sum(labelled[name] for name in pair)):
            small, large = sorted(pair, key=counts.__getitem__)
            moves = {one: Example(one.text, large) for one in examples if one.intent == small}
            yield Item(
                "overlap",
                f"{_listed(pair)} were taken for each other {times} times. "
                "Merge them, or add examples that show the difference.",
                list(pair),
                fixes=[Fix(f"Merge into “{large}”", dict(moves), (small, large))],
            )


def _accidental_words(check: Check, examples: Sequence[Example]) -> Iterator[Item]:
    for word, intent, pull in sorted(
        check.patterns.accidental_words, key=lambda accidental: -accidental.pull
    ):
        having = [
            example
            for example in examples
            if example.intent == intent and word in (w.key for w in split_words(example.text))
        ]
        if pull > MIN_PULL and len(having) > 1:
            changes = {
                one: Example(rest, intent)
                for one in having[1:]
                if (rest := without_word(one.text, word))
            }
            yield Item(
                "accidental_word",
                f"“{word}” is in {len(having)} examples of “{intent}” and hardly any others, "
                "so the model takes it as a sign of that intent.",
                [intent],
                word,
                [Fix("Remove it from all but one", dict(changes))],
            )


def _thin_intents(examples: Sequence[Example]) -> Iterator[Item]:
    for intent, count in reversed(count_by_intent(examples).most_common()):
        if 2 * count <= GOAL_PER_INTENT and intent != OUT_OF_SCOPE:
            yield Item(
                "too_few",
                f"“{intent}” has only {count} of the {GOAL_PER_INTENT} examples it should have.",
                [intent],
            )


def _listed(names: Sequence[str]) -> str:
    return " and ".join(f"“{name}”" for name in names)
