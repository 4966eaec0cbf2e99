"""The lessons: each a question, one control, and a small experiment that answers it."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from ..examples.example import Example, first_of_each_intent, intents_of
from ..maps.layout import AugmentationMap
from ..recipe import Recipe, in_language_of
from .curricula import FEW_STEPS, HEAVY_RATE, TAUGHT_ORDERS, Conditions, curriculum_race
from .experiment import Contender, Data, Experiment
from .methods import BASES, FAMILIES, METHODS, Method
from .outcome import Outcome, ShownTriplet

RECIPE = replace(BASES["classroom"].recipe, steps=120)
SEEDS, CURRICULUM_SEEDS = 3, 8  # which labels are spoilt adds much luck
MAX_INTENTS, PER_INTENT, MAX_TESTS_PER_INTENT = 10, 5, 30


class Lesson(NamedTuple):
    question: str
    introduction: str
    control: str
    field: str  # of the recipe, which the control sets; empty if it chooses conditions
    choices: Mapping[str, Any]  # by label
    default: str
    baseline: str  # the method that the choice is measured against
    alongside: Mapping[str, Any] = {}
    per_intent: int = PER_INTENT

    def methods(self, choice: str) -> list[Method]:
        """The chosen method and its baseline, in a lesson that chooses among methods."""
        chosen = self.choices[choice]
        return [METHODS[chosen], METHODS[self.baseline]] if chosen in METHODS else []


def _choices(family: str, baseline: str) -> dict[str, str]:
    return {method.title: name for name, method in FAMILIES[family].items() if name != baseline}


LESSONS = {
    "stages": Lesson(
        "What happens in the three stages?",
        "Training starts on the original examples, adds their reworded variants, then adds blends "
        "of the two. The **loss** is how badly texts still sit near the wrong intent.",
        "Share of the steps for each stage",
        "stage_ratio",
        {"1:1:1": (1, 1, 1), "4:1:1": (4, 1, 1), "1:4:1": (1, 4, 1), "1:1:4": (1, 1, 4)},
        "1:1:1",
        "stages",
    ),
    "augment": Lesson(
        "Why augment?",
        "A few examples cover little of what people might say. EDA makes more by changing words at "
        "random, which widens each cluster but can also change the meaning.",
        "Share of words changed",
        "rate",
        {f"{rate:.0%}": rate for rate in (0.1, 0.2, 0.4, 0.6, 0.8)},
        "20%",
        "none",
        METHODS["eda"].changes,
    ),
    "mixemb": Lesson(
        "What does MixEmb add?",
        "A mix is a point on the line between two texts of one intent. A small α keeps most mixes "
        "close to one parent; a large one moves them to the middle.",
        "α (alpha) of the Beta distribution",
        "mix_alpha",
        {f"{alpha:g}": alpha for alpha in (0.05, 0.2, 1, 5, 20)},
        "0.2",
        "eda",
    ),
    "triplet": Lesson(
        "What does a triplet teach?",
        "A triplet is an **anchor**, a **positive** of the same intent and a **negative** of another. "
        "Training moves them until the negative is farther than the positive by the **margin**.",
        "Margin",
        "margin",
        {f"{margin:g}": margin for margin in (0.05, 0.2, 0.4, 0.8, 1.2)},
        "0.4",
        "stages",
    ),
    "order": Lesson(
        "Does order matter?",
        "A curriculum shows easy material first. Here it races against showing everything at once, "
        "with the same data, seeds and number of steps.",
        "Schedule",
        "schedule",
        _choices("Schedules", "at-once"),
        "Three stages",
        "at-once",
    ),
    "negatives": Lesson(
        "Which negatives help?",
        "A negative that is already far away teaches nothing, and the nearest may mislead. "
        "Here a way of choosing races against drawing one at random.",
        "How negatives are chosen",
        "negatives",
        _choices("Negatives", "dynamic"),
        "Semi-hard",
        "dynamic",
    ),
    "curriculum": Lesson(
        "When does a curriculum help?",
        "Research says: when the data is noisy, or training is short. Here a text is **easy** if it "
        "resembles the other examples with its label; training is never told which labels are "
        "wrong. **Three stages** is lesson 1’s order: originals, variants, mixes.",
        "What makes training difficult",
        "",
        {
            "Wrong labels, short run": Conditions(wrong_labels=0.4, steps=30),
            "Wrong labels, longer run": Conditions(wrong_labels=0.4, steps=60),
            "Heavy EDA, short run": Conditions(rate=HEAVY_RATE, steps=FEW_STEPS),
            "Short run": Conditions(steps=FEW_STEPS),
        },
        "Wrong labels, short run",
        "at-once",
        per_intent=10,
    ),
}


class LessonResult(NamedTuple):
    """What a lesson's run showed. Each lesson fills in the part that it draws."""

    finding: str
    experiment: Experiment
    outcomes: dict[str, Outcome]
    map: AugmentationMap | None = None
    triplets: tuple[ShownTriplet, ShownTriplet] | None = None  # before and after


def lesson_data(name: str, data: Data) -> Data:
    """A part of the data that is small enough for a lesson to answer in a moment."""
    intents = set(intents_of(data.examples)[:MAX_INTENTS])

    def few(examples: list[Example], count: int) -> list[Example]:
        return first_of_each_intent((one for one in examples if one.intent in intents), count)

    examples = few(data.examples, LESSONS[name].per_intent)
    taught = set(examples)
    spare = [example for example in data.examples if example not in taught]
    # With no test set, the other examples serve, unless they are too few to say anything.
    test = data.test or (spare if len(spare) >= len(examples) / 2 else [])
    return Data.of(examples, few(test, MAX_TESTS_PER_INTENT))


def lesson_recipe(data: Data) -> Recipe:
    return in_language_of(data.examples, RECIPE)


def lesson_experiment(name: str, choice: str, data: Data) -> Experiment:
    lesson, recipe = LESSONS[name], lesson_recipe(data)
    if isinstance(conditions := lesson.choices[choice], Conditions):
        return curriculum_race(data, recipe, conditions, CURRICULUM_SEEDS, TAUGHT_ORDERS)
    baseline = METHODS[lesson.baseline]
    title = {"augment": f"EDA at {choice}", "mixemb": "EDA then MixEmb"}.get(name, choice)
    changes = {**lesson.alongside, lesson.field: lesson.choices[choice]}
    contenders = [
        Contender(baseline.title, replace(recipe, **baseline.changes)),
        Contender(title, replace(recipe, **changes), baseline=0),
    ]
    return Experiment("race", data, contenders, SEEDS, same_variants=True)
