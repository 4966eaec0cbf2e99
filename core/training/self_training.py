"""Refit the head on messages that the model itself has labelled (self-training)."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from ..examples.example import OUT_OF_SCOPE, Example, names_as_examples
from ..examples.log import most_frequent, without_texts
from ..model.calibration import Calibration
from ..model.classifier import Classifier
from ..model.head import HEADS
from ..model.traffic import SESSION_SOURCES, Label
from ..progress import Progress, Report
from ..recipe import DEFAULT_STRICTNESS
from ..vectors import sigmoid
from .pseudo_labels import pseudo_label

MAX_MESSAGES = 20_000
MIN_MESSAGES = 50
HELD_OUT_SHARE, MIN_HELD_OUT, MAX_HELD_OUT = 0.1, 25, 600


def learn_from_messages(
    model: Classifier,
    log: Mapping[str, int],
    labels: Sequence[Label],
    report: Report,
    exchanged: Sequence[Example] = (),
) -> Classifier:
    """Return the model with its labels. If it has any, they decide whether the log is used too."""
    unlabelled = without_texts(log, (label.text for label in labels))
    without_log = model.with_labels(labels, report)
    refitted = learn_from_log(model, unlabelled, report, exchanged)
    if refitted is model:
        return without_log
    refitted = refitted.with_labels(labels, report)
    return (
        refitted
        if not labels or _count_handled(refitted) > _count_handled(without_log)
        else without_log
    )


def _count_handled(model: Classifier) -> int:
    """Return how many fairly chosen labels the model would get right without each one's help."""
    answers = model.with_strictness(DEFAULT_STRICTNESS).held_out_answers()
    return sum(
        label.intent == (answer.intent or OUT_OF_SCOPE) and label.source in SESSION_SOURCES
        for label, answer in zip(model.labels, answers, strict=True)
    )


def learn_from_log(
    teacher: Classifier, log: Mapping[str, int], report: Report, exchanged: Sequence[Example] = ()
) -> Classifier:
    """Return the teacher with its head refitted on the log, unless that has too little to use.

    `exchanged` are the examples' copies with other habits, which the head must not forget.
    """
    new = without_texts(log, (example.text for example in teacher.examples))
    texts = most_frequent(new, MAX_MESSAGES, teacher.recipe.seed)
    if len(texts) < MIN_MESSAGES:
        return teacher
    scored = teacher.read_main(texts, report, "Reading the unlabelled messages")
    report(Progress("Comparing neighbours"))
    labels, passed = pseudo_label(teacher, scored)
    held_out = int(np.clip(HELD_OUT_SHARE * len(texts), MIN_HELD_OUT, MAX_HELD_OUT))
    used = held_out + np.flatnonzero(passed[held_out:])
    if not len(used):
        return teacher

    report(Progress("Learning from the messages"))
    known = set(teacher.examples)
    names = names_as_examples(teacher.examples, teacher.recipe.descriptions)
    extra = [*(name for name in names if teacher.recipe.names and name not in known), *exchanged]
    rows = [*teacher.examples, *extra]
    rows += [Example(scored.texts[n], teacher.intents[labels[n]]) for n in used]
    encoded = teacher.encoder.encode([example.text for example in extra])
    vectors = np.vstack([teacher.vectors, encoded, scored.vectors[used]])
    head = HEADS[teacher.recipe.head].fit(rows, vectors)
    refitted = replace(teacher, head=head, self_labelled=len(used))
    calibration = _matched_calibration(teacher, refitted, list(scored.texts[:held_out]))
    return replace(refitted, calibration=calibration)


def _matched_calibration(
    teacher: Classifier, refitted: Classifier, texts: list[str]
) -> Calibration:
    """Return the calibration at which the new model is on average as sure of these as its teacher.

    Without it, a model that learned from its own labels is sure of everything and stops refusing.
    """
    (sharpness, *sharpness_weights), (bias, *trust_weights) = refitted.calibration
    before, after = (model.scorer.score_roughly(texts) for model in (teacher, refitted))
    in_scope = sigmoid(before.in_scope)

    def excess_share(shift: float) -> float:
        softer = after._replace(sharpness=after.sharpness * np.exp(shift))
        return float((softer.shares.max(axis=1) - before.shares.max(axis=1)) @ in_scope)

    sharpness += _shift_to_zero(excess_share)
    bias += _shift_to_zero(lambda shift: float((sigmoid(after.in_scope + shift) - in_scope).sum()))
    return Calibration([sharpness, *sharpness_weights], [bias, *trust_weights])


def _shift_to_zero(excess: Callable[[float], float], most: float = 3.0) -> float:
    """Return the shift at which the excess confidence is zero. It never makes a model bolder."""
    from scipy.optimize import brentq  # slow to import, and most runs have no log

    if excess(0) <= 0:
        return 0.0
    return -most if excess(-most) >= 0 else float(brentq(excess, -most, 0, xtol=1e-3))
