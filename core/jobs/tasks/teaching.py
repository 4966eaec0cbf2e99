"""The Lab's trials, lessons and presentation."""

import threading

from ... import api
from ...augment.augmenters import make_variants
from ...encoder.download import fetch_encoder
from ...examples.example import Example
from ...lab.experiment import Data, Trial
from ...lab.lesson_runs import run_lesson
from ...lab.lessons import LessonResult, lesson_recipe
from ...lab.outcome import Outcome
from ...lab.trial import run_trial
from ...model.classifier import Classifier
from ...model.prediction import Prediction, nearest_examples
from ...progress import Report
from ...recipe import Recipe
from ..interface import (
    AudienceExample,
)
from .loaded import loaded_encoder

_presenting = threading.Lock()

_unsaved: dict[object, Classifier] = {}


def trial(report: Report, device: str, planned: Trial) -> Outcome:
    fetch_encoder(planned.recipe.encoder, report)
    return run_trial(planned, loaded_encoder(planned.recipe, device), report)


def lesson(report: Report, device: str, name: str, choice: str, data: Data) -> LessonResult:
    return run_lesson(name, choice, data, loaded_encoder(lesson_recipe(data), device), report)


def audience_example(
    report: Report, device: str, examples: list[Example], recipe: Recipe, sentence: str
) -> AudienceExample:
    encode = loaded_encoder(recipe, device).encode
    others = [example for example in examples if example.text != sentence]
    vectors = encode([example.text for example in others], report)
    [partner] = nearest_examples(others, vectors, encode([sentence])[0], 1)
    example = Example(sentence, partner.intent)
    written = make_variants([example, *others], recipe, encode, report)
    return AudienceExample(example, partner, [one for one in written if one.source == sentence])


def answer_unsaved(
    report: Report, device: str, examples: list[Example], recipe: Recipe, text: str
) -> Prediction:
    """The answer of a model that is trained once for a presentation, and never stored."""
    with _presenting:
        if (key := (*examples, recipe, device)) not in _unsaved:
            _unsaved.clear()
            _unsaved[key] = api.train(examples, recipe, device=device, report=report)
        return _unsaved[key].predict(text)[0]
