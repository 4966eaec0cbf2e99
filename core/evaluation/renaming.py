"""Read an earlier model's answers under today's intent names, so that a rename breaks nothing."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace

from ..examples.example import Example
from ..model.prediction import Prediction


def new_names(learned: Iterable[Example], current: Iterable[Example]) -> dict[str, str]:
    """For each learned intent that is gone: the one intent that has its examples now, if any."""
    intent_of, present = {}, set()
    for text, intent in current:
        intent_of[text] = intent
        present.add(intent)
    heirs = defaultdict(set)
    for text, intent in learned:
        if intent not in present and text in intent_of:
            heirs[intent].add(intent_of[text])
    return {old: new.pop() for old, new in heirs.items() if len(new) == 1}


def renamed(answer: Prediction, names: Mapping[str, str]) -> Prediction:
    further = [r._replace(intent=names.get(r.intent, r.intent)) for r in answer.parts.further]
    intents = [names.get(intent, intent) for intent in answer.intents]
    return replace(answer, intents=intents, parts=answer.parts._replace(further=further))
