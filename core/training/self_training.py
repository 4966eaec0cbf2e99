"""After the curriculum, the head also learns from messages that the model itself has labelled."""

from collections.abc import Callable, Mapping
from dataclasses import replace

import numpy as np

from ..examples.example import Example, names_as_examples
from ..examples.log import most_frequent, without
from ..model.calibration import Calibration
from ..model.classifier import Classifier
from ..model.head import HEADS
from ..progress import Progress, Report
from ..vectors import Vectors
from .pseudo_labels import label

MAX_MESSAGES = 20_000
MIN_MESSAGES = 50
HELD_OUT_SHARE, MIN_HELD_OUT, MAX_HELD_OUT = 0.1, 25, 600


def learn_from_log(teacher: Classifier, log: Mapping[str, int], report: Report) -> Classifier:
    """The teacher with its head refitted on the log; unchanged if the log has too little to use."""
    new = without(log, (example.text for example in teacher.examples))
    texts = most_frequent(new, MAX_MESSAGES, teacher.recipe.seed)
    if len(texts) < MIN_MESSAGES:
        return teacher
    judged = teacher.judge_all(texts, report, "Reading the unlabelled messages")
    report(Progress("Comparing neighbours"))
    texts = [t[slice(*p.main)] for t, p in zip(texts, judged.parts, strict=True)]
    labels, passed = label(teacher, texts, judged)
    held_out = int(np.clip(HELD_OUT_SHARE * len(texts), MIN_HELD_OUT, MAX_HELD_OUT))
    used = held_out + np.flatnonzero(passed[held_out:])
    if not len(used):
        return teacher

    report(Progress("Learning from the messages"))
    known = set(teacher.examples)
    names = names_as_examples(teacher.examples, teacher.recipe.descriptions)
    names = [name for name in names if teacher.recipe.names and name not in known]
    rows = [*teacher.examples, *names]
    rows += [Example(teacher.speller.repair(texts[n]), teacher.intents[labels[n]]) for n in used]
    named = teacher.encoder.encode([name.text for name in names])
    vectors = np.vstack([teacher.vectors, named, judged.vectors[used]])
    head = HEADS[teacher.recipe.head].fit(rows, vectors)
    learner = replace(teacher, head=head, self_labelled=len(used))
    confidence, trust = judged.confidences[:held_out].max(axis=1), judged.trust[:held_out]
    return replace(learner, calibration=_as_sure_as(learner, texts[:held_out], confidence, trust))


def _as_sure_as(
    model: Classifier, texts: list[str], confidence: Vectors, trust: Vectors
) -> Calibration:
    """A calibration that gives these held-out texts the teacher's mean confidence and trust.

    Without it, a model that learned from its own labels is sure of everything and stops refusing.
    """
    _, scores, signs = model.evidence(texts)

    def shifted(sharpness: float, trusting: float) -> Calibration:
        (first, *sharp), (bias, *rest) = model.calibration
        return Calibration([first + sharpness, *sharp], [bias + trusting, *rest])

    def answers(*shifts: float) -> tuple[Vectors, Vectors]:
        return shifted(*shifts).apply(scores, signs, len(model.intents))

    sharpness = _setback(lambda shift: (answers(shift, 0)[0].max(axis=1) - confidence) @ trust)
    trusting = _setback(lambda shift: (answers(sharpness, shift)[1] - trust).sum())
    return shifted(sharpness, trusting)


def _setback(excess: Callable[[float], float], most: float = 3.0) -> float:
    """The shift that leaves no excess. It never makes a model bolder."""
    from scipy.optimize import brentq  # slow to import, and most runs have no log

    if excess(0) <= 0:
        return 0.0
    return -most if excess(-most) >= 0 else float(brentq(excess, -most, 0, xtol=1e-3))
