"""What the workers do for the Lab. As in `tasks`, each imports its heavy parts itself."""

from typing import NamedTuple

from ..augment.variant import Variant
from ..examples.example import Example
from ..lab.experiment import Data, Trial
from ..lab.lessons import Taught, lesson_recipe
from ..lab.outcome import Outcome
from ..model.prediction import Neighbour, Prediction, nearest_examples
from ..progress import Report
from ..training.recipe import Recipe
from .tasks import download


class Heard(NamedTuple):
    """A sentence from the audience, taken as an example of the intent nearest to it."""

    example: Example
    partner: Neighbour  # the nearest other example
    variants: list[Variant]


def trial(report: Report, planned: Trial, device: str) -> Outcome:
    from ..lab.trial import run_trial
    from . import engine

    download(report, planned.recipe.encoder)
    return run_trial(planned, engine.previewer(planned.recipe, device), report)


def lesson(report: Report, name: str, choice: str, data: Data) -> Taught:
    from ..lab.teaching import teach
    from . import engine

    return teach(name, choice, data, engine.previewer(lesson_recipe(data)), report)


def hear(report: Report, examples: list[Example], recipe: Recipe, sentence: str) -> Heard:
    from . import engine

    encode = engine.previewer(recipe).encode
    others = [example for example in examples if example.text != sentence]
    vectors = encode([example.text for example in others], report)
    [partner] = nearest_examples(others, vectors, encode([sentence])[0], 1)
    heard = Example(sentence, partner.intent)
    variants = engine.make_variants([heard, *others], recipe, encode, report)
    return Heard(heard, partner, [variant for variant in variants if variant.source == sentence])


def answer_unsaved(
    report: Report, examples: list[Example], recipe: Recipe, text: str
) -> Prediction:
    from . import engine

    return engine.unsaved_classifier(examples, recipe, report).predict(text)[0]
