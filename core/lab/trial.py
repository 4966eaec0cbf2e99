"""Run one trial through the one training loop, scoring it as it goes."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from copy import deepcopy
from dataclasses import replace
from functools import lru_cache
from operator import eq
from statistics import fmean
from time import perf_counter

import numpy as np
import torch

from ..augment.augmenters import make_variants
from ..augment.corpus import Corpus, build_corpus
from ..encoder.cache import CachedEncoder
from ..examples.example import intents_of
from ..model.head import HEADS
from ..model.spelling import speller_for
from ..model.tokens import with_case_of
from ..progress import Progress, Report, TrainingStep, silent
from ..recipe import Recipe
from ..training.learners import Learner
from ..training.loop import run_curriculum
from ..training.pipeline import prepare
from ..vectors import Vectors, unit
from .experiment import Trial
from .outcome import Checkpoint, Curve, Outcome
from .ranking import centre_scores, ranked
from .recorder import Recorder

LOSS_POINTS = 120
TRAINING_SETTINGS = "schedule", "stage_ratio", "negatives", "mix_alpha"
_cached_variants = lru_cache(maxsize=4)(make_variants)
_THREADS = torch.get_num_threads()


def corpus_of(trial: Trial, cache: CachedEncoder, report: Report = silent) -> Corpus:
    # Contenders that differ only in these settings have the same variants, which are written once.
    unused = {name: getattr(Recipe, name) for name in TRAINING_SETTINGS}
    wording = replace(trial.recipe, seed=trial.variant_seed, **unused)
    variants = _cached_variants(tuple(trial.training), wording, cache.encode, report)
    corpus = build_corpus(trial.training, variants, trial.recipe)
    if trial.first:
        return ranked(corpus, untrained_vectors(corpus, cache, report), trial.first)
    return corpus


def untrained_vectors(corpus: Corpus, cache: CachedEncoder, report: Report = silent) -> Vectors:
    """Return the texts' unit vectors, from the states that a frozen training reads anyway."""
    return unit(cache.pooled(corpus.readable, report)[:, -1])


def run_trial(trial: Trial, cache: CachedEncoder, report: Report = silent) -> Outcome:
    """Train and score one trial. `cache` holds the recipe's encoder, which is left as it is."""
    recipe, corpus = trial.recipe, corpus_of(trial, cache, report)
    speller = speller_for(recipe, trial.training, cache.encoder.tokens.knows)
    texts = [with_case_of(text, speller.repair(text)) for text, _ in trial.held_out]
    if recipe.frozen:  # read now, on every core and with progress
        cache.pooled(texts, report, all_layers=recipe.pooling == "all-layers")
    else:
        cache = CachedEncoder(deepcopy(cache.encoder))
    learner, steps = prepare(cache, corpus, recipe, report)
    recorder = Recorder(corpus, recipe, steps, learner) if trial.records else None
    expected = [example.intent for example in trial.held_out]
    accuracies: Curve = []
    losses: list[float] = []
    last: TrainingStep | None = None

    def score(step: TrainingStep | None) -> list[str]:
        answers = _answers(trial, texts, corpus, learner)
        accuracies.append((step.done if step else 0, fmean(map(eq, answers, expected))))
        if recorder:
            recorder.add_frame(step)
        return answers

    def watch(event: Progress) -> None:
        nonlocal last
        assert isinstance(event, TrainingStep)
        last = event
        losses.extend(event.losses)
        if len(accuracies) * steps / trial.checkpoints <= event.done < steps:
            score(event)
        report(Checkpoint("Training", event.done, steps, accuracies=list(accuracies)))

    started = perf_counter()
    with one_thread() if recipe.frozen else nullcontext():
        score(None)
        run_curriculum(corpus, recipe, learner, steps, watch)
        answers = score(last)
    chunks = np.array_split(np.arange(steps), min(steps, LOSS_POINTS))
    return Outcome(
        accuracies,
        [(int(chunk[-1]) + 1, round(fmean(losses[n] for n in chunk), 5)) for chunk in chunks],
        "".join("01"[is_right] for is_right in map(eq, answers, expected)),
        learner.readout.layer_weights,
        perf_counter() - started,
        recorder.replay() if recorder else None,
        answers,
    )


def _answers(trial: Trial, texts: list[str], corpus: Corpus, learner: Learner) -> list[str]:
    rows = corpus.head_examples
    known, asked = learner.encode([row.text for row in rows]), learner.encode(texts)
    if trial.by_centres:
        scores = centre_scores(rows, known, asked)
    else:
        scores, _ = HEADS[trial.recipe.head].fit(rows, known).scores(texts, asked)
    intents, best = intents_of(rows), scores.argmax(axis=1)
    return [intents[column] for column in best]


@contextmanager
def one_thread() -> Iterator[None]:
    """Limit torch to one thread: a small network gains little, and threads on a busy core stall."""
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(_THREADS)
