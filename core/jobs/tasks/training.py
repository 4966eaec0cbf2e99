"""Training runs and quality checks."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ... import api
from ...augment.corpus import Corpus
from ...augment.variant import Rejection
from ...evaluation.quality import run_check_step
from ...examples.example import Example, with_stand_ins
from ...maps.layout import (
    map_training,
    mapped_examples,
)
from ...progress import Progress, Report
from ...recipe import Recipe
from ...workspace.history import Addition, TrainingHistory
from ...workspace.messages import MessageLog

SAMPLES_PER_STAGE = 3

check_step = run_check_step


def train(
    report: Report,
    device: str,
    examples: list[Example],
    recipe: Recipe,
    rejected: frozenset[Rejection],
    folder: Path,
    messages: MessageLog | None = None,
) -> TrainingHistory:
    shown = mapped_examples(with_stand_ins(examples, recipe.descriptions))
    log = messages.for_training() if messages else {}
    classifier, corpus, seconds, losses, snapshots = api.run_training(
        examples, recipe, device, report, rejected=rejected, log=log, watched=shown
    )
    report(Progress("Drawing the maps"))
    training_map = map_training(shown, snapshots)
    report(Progress("Saving the model"))
    classifier.save(folder)
    label, used = classifier.encoder.device.label, (len(log), classifier.self_labelled)
    return TrainingHistory(label, seconds, losses, _additions(corpus), training_map, *used)


def _additions(corpus: Corpus) -> list[Addition]:
    def spaced(items: Sequence[str]) -> list[str]:
        return list(items[:: max(1, len(items) // SAMPLES_PER_STAGE)][:SAMPLES_PER_STAGE])

    texts = corpus.texts
    # The most even mixes, since one that is 99% of a parent shows nothing.
    evenest = np.argsort(np.abs(corpus.shares[:, 0] - 0.5))[: min(2, len(corpus.mixes))]
    mixes = [corpus.describe(row) for row in evenest]
    return [
        Addition(corpus.originals, spaced(texts[: corpus.originals])),
        Addition(len(texts) - corpus.originals, spaced(texts[corpus.originals :])),
        Addition(len(corpus.mixes), mixes),
    ]
