"""Spoil data on purpose: with a careless labeller's mistakes, or with writers' habits."""

from collections.abc import Mapping
from itertools import cycle
from random import Random

from ..augment.habits import Habit
from ..examples.example import Example, intents_of, rows_by_intent

OPENERS = (
    *("Quick question:", "Good morning,", "Sorry to bother you,", "Dear team,", "Excuse me,"),
    *("Urgent:", "Hey guys,", "Long story short,", "By the way,", "Hello again,"),
)


def with_wrong_labels(examples: list[Example], share: float, seed: int) -> list[Example]:
    """Give `share` of each intent's examples, but never all, to other intents at random."""
    random, given = Random(f"labels {seed}"), list(examples)
    by_intent = rows_by_intent(example.intent for example in examples)
    for intent, rows in by_intent.items():
        for row in random.sample(rows, min(round(share * len(rows)), len(rows) - 1)):
            others = [other for other in by_intent if other != intent]
            given[row] = given[row]._replace(intent=random.choice(others))
    return given


def assign_openers(examples: list[Example], seed: int) -> dict[str, Habit]:
    """Return an opener for each intent, as if a different person had written its examples."""
    openers = cycle(Random(f"openers {seed}").sample(OPENERS, len(OPENERS)))
    return {intent: Habit("opener", next(openers)) for intent in intents_of(examples)}


def with_habits(examples: list[Example], habits: Mapping[str, Habit]) -> list[Example]:
    """Give each example its intent's habit, if that has one."""
    return [Example(habits[i].added_to(text) if i in habits else text, i) for text, i in examples]


def with_any_habit(
    messages: list[Example], habits: Mapping[str, Habit], seed: int
) -> list[Example]:
    """Give each message one of the habits at random, as real users have theirs."""
    random, choices = Random(f"habits {seed}"), list(habits.values())
    return [Example(random.choice(choices).added_to(text), intent) for text, intent in messages]
