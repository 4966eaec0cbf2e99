"""Race orders of the same data, under noise or in few steps, to see when a curriculum helps."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from ..recipe import Recipe
from .experiment import Contender, Data, Experiment
from .outcome import Outcomes
from .results import NO_DIFFERENCE, finding_between, standings

LIGHT_RATE, HEAVY_RATE = 0.2, 0.8
FEW_STEPS, USUAL_STEPS = 12, 120
PACE = (4, 1, 1)  # the stages' share of the steps
FIRST_STAGE_ONLY = (1, 0, 0)
FEW_SCORED = 100
EFFECTS = {"better": "helped", "worse": "did harm", NO_DIFFERENCE: f"made {NO_DIFFERENCE}"}


class Conditions(NamedTuple):
    wrong_labels: float = 0.0  # the share of each intent's examples that is given to another
    rate: float = LIGHT_RATE  # of the published EDA
    steps: int = USUAL_STEPS


SHUFFLED, EASY_FIRST, HARD_FIRST, EASY_ONLY, STAGED, CLEAN_ONLY = ORDERS = (
    "Shuffled",
    "Easy first",
    "Hard first",
    "Easy half only",
    "Three stages",
    "Clean originals only",
)
TAUGHT_ORDERS = (SHUFFLED, EASY_FIRST, HARD_FIRST, EASY_ONLY, STAGED)


def curriculum_race(
    data: Data, base: Recipe, conditions: Conditions, seeds: int, orders: Sequence[str] = ORDERS
) -> Experiment:
    """Plan a race of each order against the first. All but one get the same wrong labels."""
    base = replace(base, augmenter="eda", rate=conditions.rate, steps=conditions.steps)
    paced, held = replace(base, stage_ratio=PACE), replace(base, stage_ratio=FIRST_STAGE_ONLY)
    known = [
        Contender(SHUFFLED, replace(base, schedule="at-once")),
        Contender(EASY_FIRST, paced, 0, first="easiest"),
        Contender(HARD_FIRST, paced, 0, first="hardest"),
        Contender(EASY_ONLY, held, 0, first="easiest"),
        Contender(STAGED, base, 0),
        Contender(CLEAN_ONLY, held, 0, drops_wrong_labels=True),
    ]
    contenders = [contender for contender in known if contender.title in orders]
    plan = Experiment("race", data, contenders, seeds, same_variants=True, by_centres=True)
    return replace(plan, wrong_labels=conditions.wrong_labels)


def curriculum_finding(plan: Experiment, outcomes: Outcomes) -> str:
    """Return what a finished race of the taught orders showed."""
    shuffled, easy, hard, only, staged = table = standings(plan, outcomes)
    wins = sum(a.accuracy > b.accuracy for a, b in zip(easy.runs, shuffled.runs, strict=True))
    only_over_easy = finding_between(plan, outcomes, table.index(only), table.index(easy))
    reason = ""
    if only_over_easy == "better":
        reason = ": leaving the hard texts out beat putting them last"
    elif only_over_easy == "worse":
        reason = ": the hard texts were worth learning"
    elif easy.finding == only.finding == "better":
        reason = ", so seeing fewer hard texts can explain the gain"
    finding = (
        f"Easy first {EFFECTS[easy.finding]}: {easy.accuracy:.0%} right against "
        f"{shuffled.accuracy:.0%} shuffled ({easy.gain_in_words}), ahead in {wins} of "
        f"{plan.seeds} runs. The easy half alone got {only.accuracy:.0%}{reason}. "
        f"Hard first {EFFECTS[hard.finding]} ({hard.accuracy:.0%}). "
        f"Three stages {EFFECTS[staged.finding]} ({staged.accuracy:.0%})."
    )
    if (scored := len(plan.queue[0].held_out)) < FEW_SCORED:
        finding += f" Each run scored only {scored} messages; a larger test set would tell more."
    return finding
