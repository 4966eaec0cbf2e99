"""Order the corpus's rows, and say how many of them each step may see: the curriculum itself."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Sequence
from math import ceil, log, sqrt
from typing import NamedTuple, SupportsFloat

import numpy as np

from ..augment.corpus import Corpus
from ..examples.example import occurrence_numbers
from ..recipe import PLUS_MIXEMB, STAGES, Recipe
from ..text.sameness import wording
from ..vectors import Rows, Vectors

Losses = Sequence[SupportsFloat]  # of the steps so far

FULL_COMPETENCE_AT = 2 / 3  # of the run, which is when three equal stages admit everything too
RECENT_STEPS = 5


class Schedule(NamedTuple):
    order: Rows
    admitted: Callable[[int, Losses], int]


def stages(corpus: Corpus, recipe: Recipe, steps: int) -> Schedule:
    """Admit the originals, then their variants too, and then the mixes."""
    return _staged(corpus.stages, recipe.stage_ends(steps))


def reversed_stages(corpus: Corpus, recipe: Recipe, steps: int) -> Schedule:
    """Admit the mixes, then the variants too, and then the originals."""
    return _staged(PLUS_MIXEMB - corpus.stages, recipe.stage_ends(steps))


def at_once(corpus: Corpus, recipe: Recipe, steps: int) -> Schedule:
    return _staged(np.zeros_like(corpus.stages), recipe.stage_ends(steps))


def competence_by_step(corpus: Corpus, recipe: Recipe, steps: int) -> Schedule:
    full_at = FULL_COMPETENCE_AT * steps
    return _easy_first(
        corpus, lambda step, _: linear_competence(step, full_at, recipe.first_competence)
    )


def competence_by_loss(corpus: Corpus, recipe: Recipe, steps: int) -> Schedule:
    return _easy_first(corpus, lambda _, losses: loss_competence(losses, recipe.first_competence))


SCHEDULES = {
    "stages": stages,
    "at-once": at_once,
    "reversed": reversed_stages,
    "competence-linear": competence_by_step,
    "competence-loss": competence_by_loss,
}


def linear_competence(step: int, full_at: float, c0: float) -> float:
    return min(1.0, c0 + step * (1 - c0) / full_at)


def loss_competence(losses: Losses, c0: float) -> float:
    """Return √(1 − loss/T + c0), where T is the first step's loss."""
    if not losses:
        return c0
    recent = [float(loss) for loss in losses[-RECENT_STEPS:]]
    share = sum(recent) / len(recent) / max(float(losses[0]), 1e-9)
    return min(1.0, sqrt(max(c0**2, 1 - share + c0)))


def difficulties(corpus: Corpus) -> Vectors:
    """Return −Σ log p(word), by which long texts and rare words are hard, for each row."""
    texts = [wording(text).split() for text in corpus.readable]
    counts = Counter(word for words in texts for word in words)
    total = counts.total()
    by_text = np.array([-sum(log(counts[word] / total) for word in words) for words in texts])
    return np.asarray(by_text[corpus.parents].max(axis=1), np.float32)  # a mix's harder parent


def _staged(stage_of: Rows, ends: list[int]) -> Schedule:
    sizes = np.bincount(stage_of, minlength=len(STAGES)).cumsum().tolist()
    # Reversed, a recipe with no mixes has nothing for its first stage, which then starts the next.
    sizes = [size or min(filter(None, sizes)) for size in sizes]
    order = np.argsort(stage_of, kind="stable")
    return Schedule(order, lambda step, _: int(sizes[bisect_right(ends, step)]))


def _easy_first(corpus: Corpus, competence: Callable[[int, Losses], float]) -> Schedule:
    """Return a schedule that admits the easiest rows, as large a share as the competence."""
    order = np.argsort(difficulties(corpus), kind="stable")
    # A triplet needs two rows of an intent, so each intent's two easiest are always in.
    is_later = np.array(occurrence_numbers(corpus.labels[order].tolist())) >= 2
    order, least = order[np.argsort(is_later, kind="stable")], int((~is_later).sum())
    return Schedule(
        order, lambda step, losses: max(least, ceil(competence(step, losses) * len(order)))
    )
