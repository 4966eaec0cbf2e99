"""Plan an experiment: who competes, on which data, and the single runs that this comes to."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, fields, replace
from functools import cached_property
from random import Random
from typing import Any, NamedTuple, Self

from ..errors import TenshotError
from ..evaluation.check import without_fold
from ..evaluation.scores import split_overlap
from ..examples.example import (
    OUT_OF_SCOPE,
    Example,
    balanced_rows,
    check_trainable,
    first_of_each_intent,
    occurrence_numbers,
)
from ..recipe import MAX_SEED, Recipe
from ..text.sameness import wording
from .methods import KNOBS, parse_methods
from .noise import with_wrong_labels

MAX_EXAMPLES = 20_000
MAX_HELD_OUT = 2000
MAX_SEEDS = 30
MAX_CONTENDERS = 40
LEFT_OUT_EVERY = 3  # without a test set, every third example of an intent is held out
CHECKPOINTS = {True: 12, False: 6}  # by `frozen`: a tuned encoder must read everything again


class Data(NamedTuple):
    examples: list[Example]
    test: list[Example]  # if empty, each seed holds out some of the examples

    @classmethod
    def of(cls, examples: Sequence[Example], test: Sequence[Example] = ()) -> Self:
        """Return the data, with only the test rows that can be scored fairly."""
        check_trainable(examples)
        examples = [row for row in dict.fromkeys(examples) if row.intent != OUT_OF_SCOPE]
        examples = _at_most(examples, MAX_EXAMPLES)
        intents = {example.intent for example in examples}
        fair = [row for row in split_overlap(test, examples)[0] if row.intent in intents]
        data = cls(examples, _at_most(fair, MAX_HELD_OUT))
        if not data.split(0)[1]:
            raise TenshotError(
                "There is nothing to test on; give an intent three examples, or add a test set."
            )
        return data

    def split(self, seed: int, per_intent: int = 0) -> tuple[list[Example], list[Example]]:
        """Return what to train on and what to score. A higher `per_intent` only adds examples."""
        pool, held_out = Random(seed).sample(self.examples, len(self.examples)), self.test
        if not held_out:
            turns = zip(pool, occurrence_numbers(row.intent for row in pool), strict=True)
            third = [row for row, turn in turns if (turn + 1) % LEFT_OUT_EVERY == 0]
            pool = without_fold(pool, third)
            known = {wording(example.text) for example in pool}
            held_out = _at_most([e for e in third if wording(e.text) not in known], MAX_HELD_OUT)
        kept = set(first_of_each_intent(pool, per_intent or len(pool)))
        return [example for example in self.examples if example in kept], held_out


@dataclass(frozen=True)
class Trial:
    """One training run. Equal trials have equal keys, and are run once."""

    recipe: Recipe
    training: list[Example]
    held_out: list[Example]
    variant_seed: int
    checkpoints: int
    records: bool = False  # keeps a frame of the map at each checkpoint, to replay
    first: str = ""  # "easiest" or "hardest": the stages then follow each text's fit to its label
    by_centres: bool = False  # answers with the nearest intent's centre, not the recipe's head

    @cached_property
    def key(self) -> str:
        content = json.dumps(vars(self) | {"recipe": asdict(self.recipe)})
        return hashlib.sha256(content.encode()).hexdigest()

    def __hash__(self) -> int:
        return hash(self.key)


class Contender(NamedTuple):
    title: str
    recipe: Recipe
    baseline: int | None = None  # the contender that this one is measured against
    value: float | None = None  # of the swept knob
    first: str = ""  # as in a trial
    drops_wrong_labels: bool = False  # a yardstick: no real method knows which they are


@dataclass(frozen=True)
class Experiment:
    kind: str  # race, sweep or replay
    data: Data
    contenders: list[Contender]
    seeds: int
    knob: str | None = None
    same_variants: bool = False  # for every seed, so that a frozen encoder reads them only once
    curves: bool = True  # without them, a run is scored only before and after
    wrong_labels: float = 0.0  # the share of the training labels that each seed spoils
    by_centres: bool = False  # as in a trial

    def __post_init__(self) -> None:
        least = 1 if self.kind == "replay" else 2
        if not least <= self.seeds <= MAX_SEEDS:
            raise TenshotError(f"The number of seeds is {self.seeds}; choose 2 to {MAX_SEEDS}.")
        if not least <= len(self.contenders) <= MAX_CONTENDERS:
            raise TenshotError(f"Choose from 2 to {MAX_CONTENDERS} different things to compare.")

    @cached_property
    def trials(self) -> list[list[Trial]]:
        """Return the trials by contender, then seed. All get the same splits, seeds and steps."""
        first = self.contenders[0].recipe
        seeds = [(first.seed + number) % MAX_SEED for number in range(self.seeds)]
        sizes = [int(rival.value or 0) * (self.knob == "examples") for rival in self.contenders]
        splits = {(seed, n): self.data.split(seed, n) for seed in seeds for n in set(sizes)}
        largest = max((training for training, _ in splits.values()), key=len)
        steps = first.steps_for(len(largest) + len({example.intent for example in largest}))
        records = self.kind == "replay"
        return [
            [
                Trial(
                    replace(contender.recipe, seed=seed, steps=steps),
                    self._labelled(splits[seed, size][0], seed, contender),
                    splits[seed, size][1],
                    first.seed if self.same_variants else seed,
                    CHECKPOINTS[records or first.frozen] if self.curves else 1,
                    records,
                    contender.first,
                    self.by_centres,
                )
                for seed in seeds
            ]
            for contender, size in zip(self.contenders, sizes, strict=True)
        ]

    def _labelled(self, training: list[Example], seed: int, contender: Contender) -> list[Example]:
        given = with_wrong_labels(training, self.wrong_labels, seed)
        if contender.drops_wrong_labels:
            return [row for row, right in zip(given, training, strict=True) if row == right]
        return given

    @cached_property
    def queue(self) -> list[Trial]:
        """Return each distinct trial, a seed at a time, so that every contender shows early."""
        by_seed = (trial for trials in zip(*self.trials, strict=True) for trial in trials)
        return list({trial.key: trial for trial in by_seed}.values())

    def to_json(self) -> str:
        plan = {field.name: getattr(self, field.name) for field in fields(self)}
        return json.dumps(plan, default=asdict)

    @classmethod
    def from_json(cls, stored: str) -> Self:
        plan = json.loads(stored)
        data = Data(*([Example(*map(str, row)) for row in rows] for rows in plan["data"]))
        contenders = [
            Contender(str(title), Recipe.from_dict(recipe), *rest)
            for title, recipe, *rest in plan["contenders"]
        ]
        return cls(**plan | {"data": data, "contenders": contenders})


def race(data: Data, base: Recipe, methods: Sequence[str], seeds: int, **more: Any) -> Experiment:
    """Plan an experiment that measures each method against the first."""
    contenders = [_contender(base, spec) for spec in methods]
    distinct = list({contender.title: contender for contender in contenders}.values())
    rivals = [rival._replace(baseline=0) for rival in distinct[1:]]
    return Experiment("race", data, [*distinct[:1], *rivals], seeds, **more)


def sweep(
    data: Data,
    base: Recipe,
    knob: str,
    seeds: int,
    values: Sequence[float] = (),
    methods: Sequence[str] = (),
) -> Experiment:
    """Plan an experiment that measures every method against no augmentation, at each value."""
    title, field, usual_values, usual_methods = KNOBS[knob]
    values = sorted(set(values or usual_values))
    if knob in ("examples", "rounds"):
        if any(value < 1 or not float(value).is_integer() for value in values):
            raise TenshotError(f"{title} must be whole numbers from 1; change the values.")
        values = [int(value) for value in values]
    if knob == "examples":  # past the largest intent, every value would mean the same
        most = 1 + max(occurrence_numbers(example.intent for example in data.split(0)[0]))
        values = sorted({min(value, most) for value in values})
    contenders: list[Contender] = []
    for value in values:
        baseline = len(contenders)
        contenders.append(_contender(base, "none")._replace(value=value))
        for spec in dict.fromkeys(methods or usual_methods):
            name, recipe, *_ = _contender(base, spec)
            turned: dict[str, Any] = {field: value} if field else {}
            if name != contenders[baseline].title:
                contenders.append(Contender(name, replace(recipe, **turned), baseline, value))
    return Experiment("sweep", data, contenders, seeds, knob)


def replay(data: Data, base: Recipe, method: str) -> Experiment:
    return Experiment("replay", data, [_contender(base, method)], 1)


def _contender(base: Recipe, spec: str) -> Contender:
    method = parse_methods(spec)
    return Contender(method.title, replace(base, **method.changes))


def _at_most(examples: list[Example], count: int) -> list[Example]:
    return [examples[row] for row in balanced_rows((example.intent for example in examples), count)]
