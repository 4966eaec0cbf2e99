"""Run the training loop, which pulls each intent's vectors together and pushes the intents apart."""

from bisect import bisect_right
from collections.abc import Callable
from math import ceil
from time import perf_counter

import numpy as np
import torch
from numpy.typing import NDArray

from ..augment.corpus import Corpus
from ..augment.mixemb import blend
from ..encoder.device import beside, is_out_of_memory, out_of_memory_error, using
from ..progress import Report, TrainingStep
from ..recipe import PLUS_MIXEMB, STAGE_NAMES, STAGES, Recipe
from ..vectors import Rows
from .batches import Batch, Sampler
from .learners import Learner
from .loss import Loss, triplet_loss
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
    after_stage: Callable[[NDArray[np.bool_]], None] = lambda is_drawn: None,
) -> list[float]:
    """Train the learner, and return each step's loss. `after_stage` gets the rows used so far."""
    schedule = SCHEDULES[recipe.schedule](corpus, recipe, steps)
    sampler = Sampler(corpus, schedule.order, np.random.default_rng(recipe.seed))
    draw_batch, batch_size = STRATEGIES[recipe.negatives].draw, recipe.batch_size
    progress = _ProgressReporter(recipe, steps, learner.device, report)
    losses: list[torch.Tensor] = []
    is_drawn = np.zeros(len(corpus.stages), dtype=bool)

    with using(learner.device):
        while (step := len(losses)) < steps:
            sampler.admit(admitted := schedule.admitted(step, losses))
            batch = draw_batch(sampler, batch_size)
            try:
                vectors = row_vectors(corpus, batch.rows, learner)  # (rows, width)
                vectors = learner.readout.project(vectors, noisy=True)
                loss = triplet_loss(vectors, batch, recipe, step / steps)
                is_solved = vectors.is_cpu and loss.mean == 0  # so there is no gradient to compute
                learner.descend(None if is_solved else loss.objective, step)
            except RuntimeError as error:
                if not is_out_of_memory(error):
                    raise
                if (batch_size := min(batch_size, len(batch.rows)) // 2) < MIN_BATCH_SIZE:
                    raise out_of_memory_error() from error
                continue
            losses.append(loss.mean)
            is_drawn[batch.rows] = True
            event = progress.report_step(losses, admitted, batch, loss)
            if event and event.ends_stage and event.stage != PLUS_MIXEMB:
                after_stage(is_drawn)
        learner.finish()
        after_stage(is_drawn)
        return torch.stack(losses).tolist()


def row_vectors(corpus: Corpus, rows: Rows, learner: Learner) -> torch.Tensor:
    """Return the rows' vectors. Each text is read once, and a mix is blended from its parents."""
    if rows.max() < len(corpus.readable):
        return learner.read(rows)
    texts, places = np.unique(corpus.parents[rows], return_inverse=True)
    vectors = learner.read(texts)  # (texts, width)
    first, second = (vectors.index_select(0, beside(vectors, parent)) for parent in places.T)
    return blend(first, second, beside(vectors, corpus.shares[rows]))


class _ProgressReporter:
    """Reports the last step of each stage, and as many others as are cheap to."""

    def __init__(self, recipe: Recipe, steps: int, device: str, report: Report) -> None:
        self._recipe, self._steps, self._report = recipe, steps, report
        self._every = max(ceil(steps / MAX_REPORTS), 1 if device == "cpu" else GPU_STEPS_PER_REPORT)
        self._stage_ends, self._reported, self._started = (
            recipe.stage_ends(steps),
            0,
            perf_counter(),
        )

    def report_step(
        self, losses: list[torch.Tensor], admitted: int, batch: Batch, loss: Loss
    ) -> TrainingStep | None:
        if (done := len(losses)) % self._every and done not in self._stage_ends:
            return None
        stage = bisect_right(self._stage_ends, done - 1)
        title = f"Stage {stage + 1} of {len(STAGES)}: {STAGE_NAMES[stage]}"
        event = TrainingStep(
            title if self._recipe.schedule == "stages" else "Training",
            done,
            self._steps,
            stage=stage,
            ends_stage=done in self._stage_ends,
            admitted=admitted,
            losses=torch.stack(losses[self._reported :]).tolist(),
            triplet=loss.hardest(batch) if batch.pools.any() else None,
            seconds_left=(perf_counter() - self._started) / done * (self._steps - done),
        )
        self._reported = done
        self._report(event)
        return event
