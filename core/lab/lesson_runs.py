"""Run a lesson, and put what happened into words."""

from collections.abc import Callable
from functools import lru_cache
from statistics import fmean

import numpy as np

from ..augment.corpus import Corpus
from ..encoder.cache import CachedEncoder
from ..maps.layout import AugmentationMap, map_augmentation
from ..progress import Progress, Report, silent
from ..recipe import ORIGINALS, PLUS_EDA, PLUS_MIXEMB
from ..training.loop import run_curriculum
from ..training.pipeline import prepare
from ..vectors import Vectors
from .curricula import curriculum_finding
from .experiment import Data, Experiment, Trial
from .lessons import LessonResult, lesson_experiment
from .outcome import Outcome, ShownTriplet, mean_curve
from .results import standings, verdict
from .trial import corpus_of, one_thread, run_trial

STEPS_AROUND_A_CHANGE = 5
NEAR_A_PARENT = 0.1


def run_lesson(
    name: str, choice: str, data: Data, cache: CachedEncoder, report: Report
) -> LessonResult:
    return RUNNERS[name](lesson_experiment(name, choice, data), cache, report)


def stages(experiment: Experiment, cache: CachedEncoder, report: Report) -> LessonResult:
    trials = experiment.trials[-1]
    outcomes = _run(trials, cache, report)
    losses = [loss for _, loss in mean_curve([one.losses for one in outcomes.values()])]
    ends = trials[0].recipe.stage_ends(len(losses))
    changes = []
    for end, added in zip(ends, ("variants", "mixes"), strict=False):
        before = fmean(losses[end - STEPS_AROUND_A_CHANGE : end])
        after = fmean(losses[end : end + STEPS_AROUND_A_CHANGE])
        changes.append(f"When the {added} came in, it went from {before:.3f} to {after:.3f}.")
    curves = [dict(outcome.accuracies) for outcome in outcomes.values()]
    start, *later = (f"{fmean(curve[step] for curve in curves):.0%}" for step in [0, *ends])
    finding = (
        f"The loss began at {losses[0]:.3f}. {' '.join(changes)} "
        f"Top-ranked accuracy on unseen messages was {start} before training, "
        f"then {later[0]}, {later[1]} and {later[2]} after each stage."
    )
    return LessonResult(finding, experiment, outcomes)


def augment(experiment: Experiment, cache: CachedEncoder, report: Report) -> LessonResult:
    raced = compare(experiment, cache, report)
    corpus, vectors, layout = _mapped(experiment, cache)
    variants = corpus.stages == PLUS_EDA
    nearest = (vectors[variants] @ vectors[: corpus.originals].T).argmax(axis=1)
    strays = np.mean(corpus.labels[nearest] != corpus.labels[variants])
    finding = (
        f"The variants took the clusters’ spread from {layout.shapes[ORIGINALS].spread:.2f} to "
        f"{layout.shapes[PLUS_EDA].spread:.2f}, and {strays:.0%} of them landed nearest to an "
        f"example of another intent. {raced.finding}"
    )
    return raced._replace(finding=finding, map=layout)


def mixemb(experiment: Experiment, cache: CachedEncoder, report: Report) -> LessonResult:
    raced = compare(experiment, cache, report)
    corpus, _, layout = _mapped(experiment, cache)
    near = sum(min(weight, 1 - weight) < NEAR_A_PARENT for *_, weight in corpus.mixes)
    finding = (
        f"Of {len(corpus.mixes)} mixes, {near} were at least 90% one parent. They took the spread "
        f"from {layout.shapes[PLUS_EDA].spread:.2f} to {layout.shapes[PLUS_MIXEMB].spread:.2f}. "
        f"{raced.finding}"
    )
    return raced._replace(finding=finding, map=layout)


def triplet(experiment: Experiment, cache: CachedEncoder, report: Report) -> LessonResult:
    trial = experiment.trials[-1][0]
    corpus, margin = corpus_of(trial, cache), trial.recipe.margin
    learner, steps = prepare(cache, corpus, trial.recipe, report)
    texts, labels = corpus.texts[: corpus.originals], corpus.labels[: corpus.originals]
    with one_thread():
        vectors = [learner.encode(texts)]
        run_curriculum(corpus, trial.recipe, learner, steps, silent)
        vectors.append(learner.encode(texts))
    same = labels[:, None] == labels
    a, p, n = np.nonzero((same & ~np.eye(len(texts), dtype=bool))[:, :, None] & ~same[:, None])
    distances = [1 - one @ one.T for one in vectors]
    gaps = [distance[a, n] - distance[a, p] for distance in distances]
    worst = gaps[0].argmin()
    rows = a[worst], p[worst], n[worst]
    before, after = (
        ShownTriplet(
            [texts[row] for row in rows],
            [corpus.intents[row] for row in rows],
            [],
            *distance[rows[0], rows[1:]].tolist(),
        )
        for distance in distances
    )
    kept = [np.mean(gap >= margin) for gap in gaps]
    finding = (
        f"This was the worst of the examples’ {len(a):,} triplets. Its positive went from "
        f"{before.near:.2f} to {after.near:.2f} away, and its negative from {before.far:.2f} to "
        f"{after.far:.2f}, so it {'now keeps' if gaps[1][worst] >= margin else 'still breaks'} the "
        f"margin. Of all the triplets, {kept[0]:.0%} kept it before training and {kept[1]:.0%} after."
    )
    return LessonResult(finding, experiment, {}, triplets=(before, after))


def compare(experiment: Experiment, cache: CachedEncoder, report: Report) -> LessonResult:
    outcomes = _run(experiment.queue, cache, report)
    first, second = table = standings(experiment, outcomes)
    finding = (
        f"Top-ranked accuracy on unseen messages was {second.accuracy:.1%} "
        f"against {first.accuracy:.1%}. {verdict(experiment, table)}"
    )
    return LessonResult(finding, experiment, outcomes)


def curriculum(experiment: Experiment, cache: CachedEncoder, report: Report) -> LessonResult:
    outcomes = _run(experiment.queue, cache, report)
    return LessonResult(curriculum_finding(experiment, outcomes), experiment, outcomes)


RUNNERS: dict[str, Callable[[Experiment, CachedEncoder, Report], LessonResult]] = {
    "stages": stages,
    "augment": augment,
    "mixemb": mixemb,
    "triplet": triplet,
    "order": compare,
    "negatives": compare,
    "curriculum": curriculum,
}


def _run(trials: list[Trial], cache: CachedEncoder, report: Report) -> dict[str, Outcome]:
    outcomes = {}
    for number, trial in enumerate(trials):
        report(Progress("Training small models", number, len(trials)))
        outcomes[trial.key] = _remembered(trial, cache)
    return outcomes


_remembered = lru_cache(maxsize=200)(run_trial)  # a baseline serves every choice


def _mapped(
    experiment: Experiment, cache: CachedEncoder
) -> tuple[Corpus, Vectors, AugmentationMap]:
    corpus = corpus_of(experiment.trials[-1][0], cache)
    vectors = cache.encode(corpus.readable)
    return corpus, corpus.with_mixes(vectors), map_augmentation(corpus, vectors)
