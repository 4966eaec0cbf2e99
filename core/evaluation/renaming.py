"""Record renamed and merged intents, and read earlier names as they are today."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from types import MappingProxyType
from typing import Any, NamedTuple

from ..examples.example import Example
from ..model.prediction import Prediction

SAME_NAMES: Mapping[str, str] = MappingProxyType({})


class Rename(NamedTuple):
    old: str
    new: str
    is_merge: bool  # the new name was another intent's


Renames = tuple[Rename, ...]  # those in effect at some time, in the order they were made


def stored_renames(rows: Iterable[Sequence[Any]]) -> Renames:
    return tuple(Rename(str(old), str(new), bool(is_merge)) for old, new, is_merge in rows)


def names_since(intents: Iterable[str], then: Renames, now: Renames) -> dict[str, str]:
    """Return today's name for each earlier intent that has been renamed or merged since.

    A rename that has been undone since is taken back. A merge cannot be, so its name stays.
    """
    shared = 0
    while shared < min(len(then), len(now)) and then[shared] == now[shared]:
        shared += 1
    steps = [(new, old) for old, new, is_merge in reversed(then[shared:]) if not is_merge]
    steps += [(old, new) for old, new, _ in now[shared:]]
    names = {intent: intent for intent in intents}
    for old, new in steps:
        names = {intent: new if name == old else name for intent, name in names.items()}
    return {intent: name for intent, name in names.items() if name != intent}


def renamed_examples(examples: Iterable[Example], names: Mapping[str, str]) -> list[Example]:
    return [Example(text, names.get(intent, intent)) for text, intent in examples]


def renamed(answer: Prediction, names: Mapping[str, str]) -> Prediction:
    further = [r._replace(intent=names.get(r.intent, r.intent)) for r in answer.parts.further]
    intents = [names.get(intent, intent) for intent in answer.intents]
    return replace(answer, intents=intents, parts=answer.parts._replace(further=further))
