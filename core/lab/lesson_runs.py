"""Run a lesson, and put what happened into words and real sentences."""

from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np

from ..augment.augmenters import make_variants
from ..encoder.cache import CachedEncoder
from ..maps.layout import map_augmentation
from ..progress import Progress, Report, silent
from ..recipe import PLUS_EDA
from ..training.loop import run_curriculum
from ..training.pipeline import prepare
from .curricula import curriculum_finding
from .experiment import Data, Experiment
from .lessons import (
    CURE,
    FOOLED,
    HABIT,
    LESSONS,
    NO_WINNER,
    LessonResult,
    ShownSentence,
    lesson_recipe,
)
from .noise import OPENERS
from .outcome import Outcome
from .ranking import difficulties
from .results import Standing, correctness, finding_between, points, standings, verdict
from .trial import corpus_of, one_thread, run_trial, untrained_vectors

NEARLY_ALL = 0.95
WIDER = 1.05  # the least growth in spread that counts
SHOWN = 2  # sentences of each role


def run_lesson(
    name: str, choice: str, data: Data, cache: CachedEncoder, report: Report
) -> LessonResult:
    plan = LESSONS[name].choices[choice](data, lesson_recipe(data))
    return RUNNERS[name](plan, cache, report)


def triplets(plan: Experiment, cache: CachedEncoder, report: Report) -> LessonResult:
    outcomes, [trial] = _run_trials(plan, cache, report), plan.queue
    corpus, margin = corpus_of(trial, cache), trial.recipe.margin
    learner, steps = prepare(cache, corpus, trial.recipe, report)
    texts, labels = corpus.texts[: corpus.originals], corpus.labels[: corpus.originals]
    with one_thread():
        first = learner.encode(texts)
        run_curriculum(corpus, trial.recipe, learner, steps, silent)
        last = learner.encode(texts)
    before, after = 1 - first @ first.T, 1 - last @ last.T  # distances between all the examples
    same = labels[:, None] == labels
    a, p, n = np.nonzero((same & ~np.eye(len(texts), dtype=bool))[:, :, None] & ~same[:, None])
    gaps = before[a, n] - before[a, p]
    kept_before, kept = np.mean(gaps >= margin), np.mean(after[a, n] - after[a, p] >= margin)

    sentences = []
    for kind, found in {"Easy": gaps.argmax(), "Hard": gaps.argmin()}.items():
        anchor = a[found]
        sentences.append(ShownSentence(f"{kind} anchor", texts[anchor], corpus.intents[anchor]))
        for role, row in {"its positive": p[found], "its negative": n[found]}.items():
            moved = f"distance {before[anchor, row]:.2f}, then {after[anchor, row]:.2f}"
            sentences.append(ShownSentence(role, texts[row], corpus.intents[row], moved))
    under_half, most, nearly_all = LESSONS["triplets"].guesses
    return LessonResult(
        nearly_all if kept >= NEARLY_ALL else most if kept >= 0.5 else under_half,
        f"Of the examples’ {len(a):,} triplets, {kept_before:.0%} had the gap before training, and "
        f"{kept:.0%} after it. A triplet that has the gap teaches nothing more.",
        sentences,
        plan,
        outcomes,
    )


def variants(plan: Experiment, cache: CachedEncoder, report: Report) -> LessonResult:
    corpus = corpus_of(plan.queue[0], cache, report)
    vectors = untrained_vectors(corpus, cache)
    layout, rows = map_augmentation(corpus, vectors), np.flatnonzero(corpus.stages == PLUS_EDA)
    nearest = (vectors @ vectors[: corpus.originals].T).argmax(axis=1)
    strays = rows[corpus.labels[nearest[rows]] != corpus.labels[rows]]
    likeness = (vectors[rows] * vectors[np.array(corpus.origins)[rows]]).sum(axis=1)

    def shown(role: str, row: int, remark: str = "") -> ShownSentence:
        source = corpus.texts[corpus.origins[row]] if row < len(corpus.texts) else ""
        return ShownSentence(role, corpus.describe(row), corpus.row_intents[row], remark, source)

    sentences = [shown("Typical variant", rows[likeness.argsort()[len(rows) // 2]])]
    sentences += [
        shown("Misleading variant", row, f"now reads like “{corpus.intents[nearest[row]]}”")
        for row in sorted(strays, key=lambda row: likeness[rows == row][0])[:SHOWN]
    ]
    if corpus.mixes:
        has_variant = (corpus.parents >= corpus.originals).any(axis=1)  # which is harder to read
        unevenness = np.abs(corpus.shares[:, 0] - 0.5) + 0.4 * has_variant
        sentences.append(shown("Mix", int(unevenness.argmin())))
    plain, varied, mixed = (shape.spread for shape in layout.shapes)
    widens = varied > WIDER * plain, mixed > WIDER * varied
    cases = [(True, False), (False, True), (True, True), (False, False)]
    return LessonResult(
        LESSONS["variants"].guesses[cases.index(widens)],
        f"The groups’ spread was {plain:.2f}, then {varied:.2f} with the variants, and {mixed:.2f} "
        f"with the mixes. Of the variants, {len(strays) / len(rows):.0%} landed nearest to an "
        "example of another intent.",
        sentences,
        plan,
        {},
        layout,
    )


def habits(plan: Experiment, cache: CachedEncoder, report: Report) -> LessonResult:
    outcomes = _run_trials(plan, cache, report)
    plain, *_, exchanged = table = standings(plan, outcomes)
    trial, sentences = plan.trials[-1][0], _easy_and_hard(plan, outcomes)
    gains = correctness(plan, outcomes, -1) - correctness(plan, outcomes, 0)
    cured = np.nansum(gains[:, : len(trial.held_out)], axis=0)  # the first seed's messages
    for row in np.argsort(-cured, kind="stable"):
        (text, intent), wrong = trial.held_out[row], plain.runs[0].answers[row]
        opener = next((words for words in OPENERS if text.startswith(words)), "")
        causes = [t for t, i in trial.training if i == wrong and t.startswith(opener)]
        if opener and causes and wrong != intent and exchanged.runs[0].answers[row] == intent:
            copies = make_variants(trial.training, trial.recipe, cache.encode)
            # First come the copies that untie this very opener from that intent.
            gained = [copy for copy in copies if copy.text.startswith(opener)]
            lost = [copy for copy in copies if copy.intent == wrong]
            sentences = [
                *(ShownSentence(HABIT, t, wrong, "", t[len(opener) :]) for t in causes[:SHOWN]),
                ShownSentence(FOOLED, text, intent, f"answered as “{wrong}”", text[len(opener) :]),
                *(
                    ShownSentence(CURE, copy.text, copy.intent, source=copy.source)
                    for copy in [*gained[:SHOWN], *lost[:1]]
                ),
            ]
            break
    answer = _winner(plan, outcomes, table)
    return LessonResult(answer, verdict(plan, table), sentences, plan, outcomes)


def curriculum(plan: Experiment, cache: CachedEncoder, report: Report) -> LessonResult:
    outcomes, trial = _run_trials(plan, cache, report), plan.queue[0]
    corpus = corpus_of(trial, cache)
    order = np.argsort(difficulties(corpus, untrained_vectors(corpus, cache))[: corpus.originals])
    ranked = [(corpus.texts[row], corpus.intents[row]) for row in order]
    true_intents, right = dict(plan.data.examples), set(plan.data.examples)
    clean = [example for example in ranked if example in right]
    sentences = [ShownSentence("Easy", *clean[0]), ShownSentence("Hard", *clean[-1])]
    sentences += [
        ShownSentence("Mislabelled", text, label, f"should be “{true_intents[text]}”")
        for text, label in ranked
        if (text, label) not in right
    ][-SHOWN:]
    guesses = LESSONS["curriculum"].guesses
    asked = [row for row in standings(plan, outcomes) if row.contender.title in guesses]
    finding = curriculum_finding(plan, outcomes)
    return LessonResult(_winner(plan, outcomes, asked), finding, sentences, plan, outcomes)


def luck(plan: Experiment, cache: CachedEncoder, report: Report) -> LessonResult:
    outcomes = _run_trials(plan, cache, report)
    _, *rivals = table = standings(plan, outcomes)
    wins = [rival.finding == "better" for rival in rivals]
    gains = [gain for rival in rivals for gain in rival.gains_by_seed]
    none, some, every = LESSONS["luck"].guesses
    return LessonResult(
        every if all(wins) else some if any(wins) else none,
        f"A single run would have shown anything from {points(min(gains))} to "
        f"{points(max(gains))} points. {verdict(plan, table)}",
        _easy_and_hard(plan, outcomes),
        plan,
        outcomes,
    )


RUNNERS: dict[str, Callable[[Experiment, CachedEncoder, Report], LessonResult]] = {
    run.__name__: run for run in (triplets, variants, habits, curriculum, luck)
}


def _winner(plan: Experiment, outcomes: dict[str, Outcome], table: Sequence[Standing]) -> str:
    """Return the title of the contender that clearly beat all the others."""
    best, *others = (
        plan.contenders.index(row.contender) for row in sorted(table, key=lambda row: -row.accuracy)
    )
    is_clear = all(finding_between(plan, outcomes, best, other) == "better" for other in others)
    return plan.contenders[best].title if is_clear else NO_WINNER


def _easy_and_hard(plan: Experiment, outcomes: dict[str, Outcome]) -> list[ShownSentence]:
    """Return test messages that the plain method gets right always, with some seeds, and never."""
    messages = dict.fromkeys(row for trial in plan.trials[0] for row in trial.held_out)
    table = correctness(plan, outcomes, 0)
    sentences: dict[str, ShownSentence] = {}
    for message, column in zip(messages, table.T, strict=True):
        right, runs = int(np.nansum(column)), np.count_nonzero(~np.isnan(column))
        role = "Easy" if right == runs else "Down to luck" if right else "Hard"
        sentences.setdefault(
            role, ShownSentence(role, *message, f"right in {right} of {runs} runs")
        )
    return [sentences[role] for role in ("Easy", "Down to luck", "Hard") if role in sentences]


def _run_trials(plan: Experiment, cache: CachedEncoder, report: Report) -> dict[str, Outcome]:
    outcomes = {}
    for number, trial in enumerate(plan.queue):
        report(Progress("Training small models", number, len(plan.queue)))
        outcomes[trial.key] = _cached_trial(trial, cache)
    return outcomes


_cached_trial = lru_cache(maxsize=200)(run_trial)  # a baseline serves several lessons
