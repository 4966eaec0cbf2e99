"""Run the Lab's trials and lessons, and answer for its presentation."""

import threading

from ... import api
from ...encoder.download import fetch_encoder
from ...examples.example import Example
from ...lab.experiment import Data, Trial
from ...lab.lesson_runs import run_lesson
from ...lab.lessons import LessonResult, lesson_recipe
from ...lab.outcome import Outcome
from ...lab.trial import run_trial
from ...model.classifier import Classifier
from ...model.prediction import Prediction
from ...progress import Report
from ...recipe import Recipe
from .loaded import loaded_encoder

_presenting = threading.Lock()
_unsaved: dict[object, Classifier] = {}  # the presentation's model, by what it was trained from


def trial(report: Report, device: str, planned: Trial) -> Outcome:
    fetch_encoder(planned.recipe.encoder, report)
    return run_trial(planned, loaded_encoder(planned.recipe, device), report)


def lesson(report: Report, device: str, name: str, choice: str, data: Data) -> LessonResult:
    return run_lesson(name, choice, data, loaded_encoder(lesson_recipe(data), device), report)


def course(report: Report, device: str, title: str, data: Data) -> bytes:
    return api.course(title, data, loaded_encoder(lesson_recipe(data), device), report)


def answer_unsaved(
    report: Report, device: str, examples: list[Example], recipe: Recipe, text: str
) -> Prediction:
    """Return the answer of a model that is trained once for a presentation, and never stored."""
    with _presenting:
        if (key := (*examples, recipe, device)) not in _unsaved:
            _unsaved.clear()
            _unsaved[key] = api.train(examples, recipe, device=device, report=report)
        return _unsaved[key].predict(text)[0]
