"""Train a classifier: augment, run the curriculum, fit the head, and learn from real messages."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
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
from ..examples.example import Example, check_trainable, with_fallback_names
from ..examples.log import Log
from ..model.calibration import shipped_calibration
from ..model.classifier import Classifier
from ..model.head import HEADS
from ..model.traffic import Label
from ..progress import Report, silent
from ..recipe import Recipe
from ..vectors import Encode
from .entity_kinds import entity_kinds
from .learners import Learner, Projector, Tuner
from .loop import run_curriculum
from .self_training import learn_from_messages
from .span_tagger import fit_tagger


class TrainingState(NamedTuple):
    """A run before its first stage, or after any."""

    corpus: Corpus
    is_drawn: NDArray[np.bool_]  # for each row of the corpus, whether a step has used it
    encode: Encode  # with the model as it stands


class TrainingResult(NamedTuple):
    classifier: Classifier
    corpus: Corpus
    seconds: float
    losses: list[float]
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
    on_stage: Callable[[TrainingState], None] = lambda state: None,
    with_tagger: bool = True,
) -> TrainingResult:
    """Train a classifier, changing `encoder` in place. Time spent in `on_stage` is not counted."""
    check_trainable(examples, recipe.descriptions)
    started, examples = perf_counter(), list(dict.fromkeys(examples))

    # Write the variants and mixes. The untuned encoder drops those that drift in meaning.
    untuned = CachedEncoder(encoder)
    corpus = augment_examples(examples, recipe, untuned.encode, report, rejected)
    kinds = entity_kinds(examples, recipe.annotations, untuned.encode)

    def show_stage(encode: Encode, is_drawn: NDArray[np.bool_]) -> None:
        nonlocal started
        paused = perf_counter()
        on_stage(TrainingState(corpus, is_drawn, encode))
        started += perf_counter() - paused

    # Tune the vectors with the triplet loss.
    show_stage(untuned.encode, np.zeros(len(corpus.stages), dtype=bool))
    learner, steps = prepare(untuned, corpus, recipe, report)
    after_stage = partial(show_stage, learner.encode)
    losses = run_curriculum(corpus, recipe, learner, steps, report, after_stage)
    encoder.readout = learner.readout

    # Fit all that stands on the tuned vectors.
    classifier = replace(_fit_head(encoder, corpus, recipe, report), entity_kinds=kinds)
    if with_tagger and recipe.annotations.marked:
        tagger = fit_tagger(encoder, examples, recipe, kinds, report)
        classifier = replace(classifier, tagger=tagger)
    classifier = learn_from_messages(classifier, log or {}, labels, report, corpus.exchanged)
    return TrainingResult(classifier, corpus, perf_counter() - started, losses, encoder.device)


def _fit_head(encoder: Encoder, corpus: Corpus, recipe: Recipe, report: Report) -> Classifier:
    """Return a classifier on the tuned encoder, which answers without torch where it can."""
    rows = corpus.head_examples
    vectors = encoder.encode([row.text for row in rows], report, "Finishing the classifier")
    row_of = {example: row for row, example in enumerate(rows)}
    examples = with_fallback_names(rows[: corpus.originals], recipe.descriptions)
    return Classifier(
        encoder.without_torch() or encoder,
        HEADS[recipe.head].fit(rows, vectors),
        shipped_calibration(recipe.head, recipe.encoder),
        examples,
        vectors[[row_of[example] for example in examples]],
        recipe,
    )


def prepare(
    cache: CachedEncoder, corpus: Corpus, recipe: Recipe, report: Report
) -> tuple[Learner, int]:
    """Return what to train, and for how many steps. Only a frozen recipe spares the encoder."""
    steps = recipe.steps_for(corpus.originals + len(corpus.names))
    if recipe.frozen:
        return Projector(cache, corpus.readable, recipe, steps, report), steps
    return Tuner(cache.encoder, corpus.readable, recipe, steps), steps
