"""The training loop: pull each intent's vectors together and push the intents apart."""

from bisect import bisect_right
from collections.abc import Callable
from math import ceil
from time import perf_counter

import numpy as np
import torch

from ..augment.corpus import Corpus
from ..augment.mixemb import blend
from ..encoder.device import beside, is_out_of_memory, out_of_memory_error, using
from ..progress import Report, TrainingStep
from ..recipe import STAGE_NAMES, STAGES, Recipe
from ..vectors import Rows
from .batches import Sampler
from .learners import Learner
from .loss import triplet_loss
from .negatives import STRATEGIES
from .schedules import SCHEDULES

MAX_REPORTS = 600
GPU_STEPS_PER_REPORT = 10  # reading a loss makes the processor wait for the GPU
MIN_BATCH_SIZE = 4


def run_curriculum(
    corpus: Corpus,
    recipe: Recipe,
    learner: Learner,
    steps: int,
    report: Report,
    on_draw: Callable[[Rows], object] = lambda rows: None,
) -> None:
    with using(learner.device):
        _take_steps(corpus, recipe, learner, steps, report, on_draw)
        learner.finish()


def _take_steps(
    corpus: Corpus,
    recipe: Recipe,
    learner: Learner,
    steps: int,
    report: Report,
    on_draw: Callable[[Rows], object],
) -> None:
    schedule = SCHEDULES[recipe.schedule](corpus, recipe, steps)
    sampler = Sampler(corpus, schedule.order, np.random.default_rng(recipe.seed))
    draw, size = STRATEGIES[recipe.negatives].draw, recipe.batch_size
    stage_ends = recipe.stage_ends(steps)
    losses: list[torch.Tensor] = []
    reported = 0
    started = perf_counter()

    while (step := len(losses)) < steps:
        admitted = schedule.admitted(step, losses)
        sampler.admit(admitted)
        batch = draw(sampler, size)
        try:
            vectors = learner.readout.project(row_vectors(corpus, batch.rows, learner), noisy=True)
            loss = triplet_loss(vectors, batch, recipe, step / steps)
            is_solved = vectors.is_cpu and loss.mean == 0  # so there is no gradient to compute
            learner.descend(None if is_solved else loss.objective, step)
        except RuntimeError as error:
            if not is_out_of_memory(error):
                raise
            if (size := min(size, len(batch.rows)) // 2) < MIN_BATCH_SIZE:
                raise out_of_memory_error() from error
            continue
        losses.append(loss.mean)
        on_draw(batch.rows)

        done = step + 1
        every = max(ceil(steps / MAX_REPORTS), 1 if vectors.is_cpu else GPU_STEPS_PER_REPORT)
        if done % every == 0 or done in stage_ends:
            stage = bisect_right(stage_ends, step)
            event = TrainingStep(
                _task(recipe, stage),
                done,
                steps,
                stage=stage,
                ends_stage=done in stage_ends,
                admitted=admitted,
                losses=torch.stack(losses[reported:]).tolist(),
                triplet=loss.hardest(batch) if batch.pools.any() else None,
                seconds_left=(perf_counter() - started) / done * (steps - done),
            )
            reported = done
            report(event)


def row_vectors(corpus: Corpus, rows: Rows, learner: Learner) -> torch.Tensor:
    """Read each text once, and blend the mixes from their parents."""
    if rows.max() < len(corpus.readable):
        return learner.read(rows)
    texts, places = np.unique(corpus.parents[rows], return_inverse=True)
    vectors = learner.read(texts)  # (texts, width)
    first, second = (vectors.index_select(0, beside(vectors, one)) for one in places.T)
    return blend(first, second, beside(vectors, corpus.shares[rows]))


def _task(recipe: Recipe, stage: int) -> str:
    if recipe.schedule != "stages":
        return "Training"
    return f"Stage {stage + 1} of {len(STAGES)}: {STAGE_NAMES[stage]}"
