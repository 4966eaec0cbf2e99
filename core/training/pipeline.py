"""From examples to a classifier: augment, run the curriculum, fit the head, learn from real messages."""

from collections.abc import Sequence
from dataclasses import replace
from time import perf_counter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..augment.augmenters import augment_examples
from ..augment.corpus import Corpus
from ..augment.variant import Rejection
from ..encoder.cache import CachedEncoder
from ..encoder.device import Device
from ..encoder.encoder import Encoder
from ..examples.example import Example, check_trainable, with_stand_ins
from ..examples.log import Log
from ..model.calibration import shipped_calibration
from ..model.classifier import Classifier
from ..model.head import HEADS
from ..model.traffic import Label
from ..progress import Progress, Report, TrainingStep, silent
from ..recipe import PLUS_EDA, PLUS_MIXEMB, Recipe
from ..vectors import Vectors
from .drawn import DrawnRows, read_drawn
from .entity_kinds import entity_kinds
from .learners import Learner, Projector, Tuner
from .loop import run_curriculum
from .self_training import learn_from_messages
from .span_tagger import fit_tagger


class TrainingResult(NamedTuple):
    classifier: Classifier
    corpus: Corpus
    seconds: float
    losses: list[float]
    snapshots: list[Vectors]  # of the watched examples: before training, and after each stage
    is_drawn: NDArray[np.bool_]  # for each row of the corpus
    drawn: list[DrawnRows]  # of the variants, then of the mixes, if examples are watched
    device: Device


def fit(
    encoder: Encoder,
    examples: Sequence[Example],
    recipe: Recipe,
    report: Report = silent,
    *,
    rejected: frozenset[Rejection] = frozenset(),
    log: Log | None = None,
    labels: Sequence[Label] = (),
    watched: Sequence[Example] = (),
    with_tagger: bool = True,
) -> TrainingResult:
    """Train a classifier, changing `encoder` in place."""
    check_trainable(examples, recipe.descriptions)
    started, examples = perf_counter(), list(dict.fromkeys(examples))
    untrained = CachedEncoder(encoder)
    corpus = augment_examples(examples, recipe, untrained.encode, report, rejected)
    kinds = entity_kinds(examples, recipe.annotations, untrained.encode)
    texts = [example.text for example in watched]
    snapshots = [untrained.encode(texts, report)] if texts else []
    losses: list[float] = []
    is_drawn, drawn = np.zeros(len(corpus.stages), dtype=bool), []

    def record(event: Progress) -> None:
        report(event)
        if isinstance(event, TrainingStep):
            losses.extend(event.losses)
            if texts and event.ends_stage and event.stage != PLUS_MIXEMB:
                snapshots.append(encoder.encode(texts))
                if event.stage == PLUS_EDA:
                    drawn.append(read_drawn(corpus, is_drawn, PLUS_EDA, watched, encoder.encode))

    learner, steps = prepare(untrained, corpus, recipe, report)
    run_curriculum(corpus, recipe, learner, steps, record, lambda rows: is_drawn.put(rows, True))
    encoder.readout = learner.readout
    if texts:
        drawn.append(read_drawn(corpus, is_drawn, PLUS_MIXEMB, watched, encoder.encode))

    rows = [*examples, *corpus.names]
    vectors = encoder.encode([row.text for row in rows], report, "Finishing the classifier")
    row_of = {row: number for number, row in enumerate(rows)}
    snapshots.append(vectors[[row_of[example] for example in watched]])
    known = with_stand_ins(examples, recipe.descriptions)
    head, calibration = HEADS[recipe.head].fit(rows, vectors), shipped_calibration(recipe.head)
    own_vectors = vectors[[row_of[example] for example in known]]
    is_tagged = with_tagger and recipe.annotations.marked
    tagger = fit_tagger(encoder, examples, recipe, kinds, report) if is_tagged else None
    finished = encoder.without_torch() or encoder
    reader = finished if encoder.device.name == "cpu" else encoder  # a GPU reads a log faster
    classifier = Classifier(
        reader, head, calibration, known, own_vectors, recipe, tagger=tagger, entity_kinds=kinds
    )
    classifier = replace(
        learn_from_messages(classifier, log or {}, labels, report), encoder=finished
    )
    seconds = perf_counter() - started
    return TrainingResult(
        classifier, corpus, seconds, losses, snapshots, is_drawn, drawn, encoder.device
    )


def prepare(
    cache: CachedEncoder, corpus: Corpus, recipe: Recipe, report: Report
) -> tuple[Learner, int]:
    """What to train, and for how many steps. Only a frozen recipe leaves the encoder unchanged."""
    steps = recipe.steps_for(corpus.originals + len(corpus.names))
    if recipe.frozen:
        return Projector(cache, corpus.readable, recipe, steps, report), steps
    return Tuner(cache.encoder, corpus.readable, recipe, steps), steps
