"""Define the course. A lesson has a question, a guess to make, and an experiment per choice."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from ..examples.example import Example, first_of_each_intent, intents_of
from ..maps.layout import AugmentationMap
from ..recipe import Recipe, in_language_of, with_settings
from .curricula import (
    EASY_FIRST,
    FEW_STEPS,
    HARD_FIRST,
    HEAVY_RATE,
    SHUFFLED,
    TAUGHT_ORDERS,
    Conditions,
    curriculum_race,
)
from .experiment import Data, Experiment, race, replay
from .methods import BASES, METHODS
from .noise import assign_openers, with_any_habit, with_habits
from .outcome import Outcome

RECIPE = replace(BASES["classroom"].recipe, steps=120)
SEEDS, CURRICULUM_SEEDS = 5, 8  # which labels are spoilt adds much luck
MAX_INTENTS, PER_INTENT, MAX_TESTS_PER_INTENT = 10, 10, 30
DRAWN_PER_INTENT = 5  # in the lessons that show a map
HABIT_METHODS = "none", "eda", "exchange"
NO_WINNER = "No clear winner"
WITH_HABIT = "An opener for each intent"
# The roles of the sentences in the lesson on habits, by which the slides pick them out.
HABIT, FOOLED, CURE = "With the habit", "Went wrong", "Exchanged"


class Lesson(NamedTuple):
    question: str
    introduction: str  # new terms are in **bold**
    prediction: str
    guesses: tuple[str, ...]
    control: str
    choices: Mapping[str, Callable[[Data, Recipe], Experiment]]  # the first is the usual one


class ShownSentence(NamedTuple):
    role: str
    text: str
    intent: str
    remark: str = ""
    source: str = ""  # words that are not in it are highlighted


class LessonResult(NamedTuple):
    answer: str  # the guess that came true
    finding: str
    sentences: list[ShownSentence]
    experiment: Experiment
    outcomes: dict[str, Outcome]
    map: AugmentationMap | None = None


def _single_run(data: Data, recipe: Recipe, **changes: float) -> Experiment:
    examples = first_of_each_intent(data.examples, DRAWN_PER_INTENT)
    return replay(data._replace(examples=examples), with_settings(recipe, **changes), "stages")


def _race(data: Data, recipe: Recipe, methods: tuple[str, ...]) -> Experiment:
    return race(data, recipe, methods, SEEDS, same_variants=True, curves=False)


def _race_with_habits(data: Data, recipe: Recipe) -> Experiment:
    training, held_out = data.split(recipe.seed)
    habits = assign_openers(training, recipe.seed)
    planted = Data(with_habits(training, habits), with_any_habit(held_out, habits, recipe.seed))
    return _race(planted, recipe, HABIT_METHODS)


def _race_of_orders(data: Data, recipe: Recipe, conditions: Conditions) -> Experiment:
    return curriculum_race(data, recipe, conditions, CURRICULUM_SEEDS, TAUGHT_ORDERS)


LESSONS = {
    "triplets": Lesson(
        "What does a triplet do?",
        "The model learns from three texts at a time, a **triplet**: an **anchor**, a **positive** of "
        "the same intent, and a **negative** of another. It moves them until the negative is farther "
        "from the anchor than the positive is, by a gap called the **margin**.",
        "After a short training, how many triplets will have that gap?",
        ("Under half", "Most", "Nearly all"),
        "Margin",
        {
            f"{size} ({margin:g})": partial(_single_run, margin=margin)
            for size, margin in {"Usual": 0.4, "Small": 0.05, "Large": 1.2}.items()
        },
    ),
    "variants": Lesson(
        "What are variants and mixes?",
        "Ten examples cover little of what people say. **EDA** makes **variants**: it replaces, "
        "inserts, swaps or deletes words at random. **MixEmb** makes **mixes**: new points on the "
        "line between two texts of one intent.",
        "Which will make the groups on the map wider?",
        ("The variants", "The mixes", "Both", "Neither"),
        "Share of words changed",
        {f"{rate:.0%}": partial(_single_run, rate=rate) for rate in (0.2, 0.5, 0.8)},
    ),
    "habits": Lesson(
        "When does augmentation help?",
        "Imagine that a different person wrote each intent’s examples, and that each has a **habit**, "
        "such as opening with “Quick question:”. Real customers use any opener. **Exchanging** "
        "habits adds copies of the examples with other intents’ openers.",
        "Which method will get the most new messages right?",
        (*(METHODS[name].title for name in HABIT_METHODS), NO_WINNER),
        "The examples have",
        {WITH_HABIT: _race_with_habits, "No habit": partial(_race, methods=HABIT_METHODS)},
    ),
    "curriculum": Lesson(
        "When does a curriculum help?",
        "A **curriculum** teaches easy texts before hard ones. Here a text is **easy** if it is like "
        "the other examples with its label. We make training difficult, for example with wrong "
        "labels, and never tell the model which they are.",
        "Which order will get the most new messages right?",
        (SHUFFLED, EASY_FIRST, HARD_FIRST, NO_WINNER),
        "What makes training difficult",
        {
            title: partial(_race_of_orders, conditions=conditions)
            for title, conditions in {
                "Wrong labels, short run": Conditions(wrong_labels=0.4, steps=30),
                "Wrong labels, longer run": Conditions(wrong_labels=0.4, steps=60),
                "Heavy EDA, short run": Conditions(rate=HEAVY_RATE, steps=FEW_STEPS),
            }.items()
        },
    ),
    "luck": Lesson(
        "Is it a gain, or luck?",
        "Training makes random choices, which a number called the **seed** fixes. So a method can win "
        "one run by luck. Here some published methods run with several seeds on clean examples. A "
        "gain is **clear** only if its whole likely range is above zero.",
        "How many of them will clearly beat the plain method?",
        ("None", "Some", "All"),
        "Methods to compare",
        {
            "Augmenters": partial(_race, methods=("none", "eda", "mixemb", "eda-mixemb")),
            "Orders": partial(_race, methods=("at-once", "stages", "reversed")),
            "Negatives": partial(_race, methods=("dynamic", "semi-hard", "maximum")),
        },
    ),
}


def lesson_data(data: Data) -> Data:
    """Return a part of the data that is small enough for a lesson to answer in a moment."""
    intents = set(intents_of(data.examples)[:MAX_INTENTS])

    def few(examples: list[Example], count: int) -> list[Example]:
        return first_of_each_intent((row for row in examples if row.intent in intents), count)

    examples = few(data.examples, PER_INTENT)
    taught = set(examples)
    spare = [example for example in data.examples if example not in taught]
    # With no test set, the other examples serve, unless they are too few to say anything.
    test = data.test or (spare if len(spare) >= len(examples) / 2 else [])
    return Data.of(examples, few(test, MAX_TESTS_PER_INTENT))


def lesson_recipe(data: Data) -> Recipe:
    return in_language_of(data.examples, RECIPE)
