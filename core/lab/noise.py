"""Spoil labels on purpose, as a careless labeller would."""

from random import Random

from ..examples.example import Example, rows_by_intent


def with_wrong_labels(examples: list[Example], share: float, seed: int) -> list[Example]:
    """Gives `share` of each intent's examples, but never all, to other intents at random."""
    random, given = Random(f"labels {seed}"), list(examples)
    by_intent = rows_by_intent(example.intent for example in examples)
    for intent, rows in by_intent.items():
        for row in random.sample(rows, min(round(share * len(rows)), len(rows) - 1)):
            others = [other for other in by_intent if other != intent]
            given[row] = given[row]._replace(intent=random.choice(others))
    return given
