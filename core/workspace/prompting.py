"""Keep a language model's answers to the measured messages, to compare with the classifier's."""

from dataclasses import replace
from typing import NamedTuple

from ..drafting.classifying import Classified
from ..evaluation.measurement import Measured, Measurement
from ..evaluation.renaming import names_since, stored_renames
from ..examples.example import OUT_OF_SCOPE, Example
from ..model.prediction import Prediction
from .project import Project
from .runs import fingerprint

SETTING = "prompted"
UNREADABLE = "\n"  # no intent has this name, so such an answer is never right


class Rival(NamedTuple):
    name: str
    seconds: float  # for a message
    prompted: Measurement
    classifier: Measurement  # on the same messages


def store(project: Project, name: str, classified: Classified) -> None:
    """Store the answers by digest, so that a deleted message does not live on here."""
    answers = {_digest(text): intent for text, intent in classified.intents.items()}
    stored = name, classified.seconds / len(answers), answers, project.renames()
    project.change_settings(**{SETTING: stored})


def compare(project: Project, measurement: Measurement) -> Rival | None:
    """Score both on the measured messages that the language model answered, each counted once."""
    if not (stored := project.settings().get(SETTING)):
        return None
    name, seconds, answers, renames = stored
    names = names_since(answers.values(), stored_renames(renames), project.renames())
    prompted, classifier = [], []
    for (text, label), answer in measurement.labelled.items():
        if (intent := answers.get(_digest(text))) is not None:
            intent = names.get(intent, intent) or UNREADABLE
            given = Prediction(text, [intent], [1.0], float(intent != OUT_OF_SCOPE))
            prompted.append(Measured(label, given))
            classifier.append(Measured(label, answer))
    both = (replace(measurement, sample=sample) for sample in (prompted, classifier))
    return Rival(str(name), float(seconds), *both) if prompted else None


def _digest(text: str) -> str:
    return fingerprint([Example(text, "")])[:16]
