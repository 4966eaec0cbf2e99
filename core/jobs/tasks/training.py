"""Training runs and quality checks."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ... import api
from ...augment.variant import Rejection
from ...evaluation.answer_cache import answers_and_vectors
from ...evaluation.quality import run_check_step
from ...examples.example import Example, with_stand_ins
from ...examples.log import Log
from ...maps.additions import place_drawn
from ...maps.layout import (
    TrainingMap,
    map_training,
    mapped_examples,
)
from ...model.traffic import Label
from ...progress import Progress, Report
from ...recipe import ORIGINALS, PLUS_EDA, STAGES, Recipe
from ...training.pipeline import TrainingResult
from ...workspace.history import Addition, TrainingHistory

SAMPLES_PER_STAGE = 3

check_step = run_check_step


def train(
    report: Report,
    device: str,
    examples: list[Example],
    recipe: Recipe,
    rejected: frozenset[Rejection],
    folder: Path,
    test_texts: Sequence[str] = (),
    labels: Sequence[Label] = (),
    log: Log | None = None,
) -> TrainingHistory:
    """The labels decide whether the log is learned from. The saved model does not hold them."""
    shown = mapped_examples(with_stand_ins(examples, recipe.descriptions))
    result = api.run_training(
        examples, recipe, device, report, rejected=rejected, watched=shown, log=log, labels=labels
    )
    report(Progress("Drawing the maps"))
    training_map, classifier = map_training(shown, result.snapshots), result.classifier
    additions = [_addition(result, stage, training_map) for stage in STAGES]
    report(Progress("Saving the model"))
    classifier.with_labels(()).save(folder)
    scoring = Progress("Scoring it on the test set")
    answers_and_vectors(classifier, folder, test_texts, lambda _: report(scoring))
    return TrainingHistory(
        result.device.label,
        result.seconds,
        result.losses,
        additions,
        training_map,
        len(log or ()),
        classifier.self_labelled,
    )


def _addition(result: TrainingResult, stage: int, layout: TrainingMap) -> Addition:
    corpus = result.corpus
    if stage == ORIGINALS:
        return Addition(corpus.originals, _spaced(corpus.texts[: corpus.originals]))
    is_added = corpus.stages == stage
    rows = np.flatnonzero(is_added & result.is_drawn)
    if stage == PLUS_EDA:
        samples = _spaced([corpus.texts[row] for row in rows])
    else:  # the most even mixes, since one that is 99% of a parent shows nothing
        samples = list(
            map(corpus.describe, rows[np.argsort(abs(corpus.shares[rows, 0] - 0.5))[:2]])
        )
    after = result.snapshots[stage + 1], layout.positions[stage + 1]
    points = place_drawn(corpus, result.drawn[stage - 1], *after)
    return Addition(int(is_added.sum()), samples, len(rows), points)


def _spaced(texts: list[str]) -> list[str]:
    return texts[:: max(1, len(texts) // SAMPLES_PER_STAGE)][:SAMPLES_PER_STAGE]
