"""Estimate how long trials take on two CPU cores, to say so before they start."""

from collections.abc import Iterable
from statistics import fmean

from .experiment import Trial

LONG_SECONDS = 3600
# By whether the encoder is a MiniLM; any other is taken to be as large as BERT.
SECONDS_PER_TOKEN = {True: 0.00018, False: 0.0013}
SECONDS_PER_FROZEN_STEP = {True: 0.0025, False: 0.0028}
BACKWARD_FACTOR = 3


def seconds_for(trials: Iterable[Trial]) -> float:
    total = 0.0
    read: set[object] = set()  # a frozen encoder reads each text once in all
    for trial in trials:
        recipe = trial.recipe
        is_small = "MiniLM-L6" in recipe.encoder
        tokens = 2 + fmean(min(len(example.text), 500) for example in trial.training) / 4.3
        per_text = tokens * SECONDS_PER_TOKEN[is_small]
        originals = len(trial.training)
        variants = originals * recipe.variants * recipe.rounds
        if recipe.frozen:
            wording = recipe.augmenter, recipe.rate, recipe.rounds, trial.variant_seed, variants
            for kind, texts in [(wording, variants), ("given", originals + len(trial.held_out))]:
                total += ((kind, recipe.pooling) not in read) * texts * per_text
                read.add((kind, recipe.pooling))
            total += recipe.steps * SECONDS_PER_FROZEN_STEP[is_small]
        else:
            batch = recipe.batch_size * (1 if recipe.negatives == "in-batch" else 3)
            trained = recipe.steps * min(batch, originals + variants) * BACKWARD_FACTOR
            scored = (trial.checkpoints + 1) * (originals + len(trial.held_out))
            total += (trained + scored) * per_text
    return total


def in_words(seconds: float) -> str:
    if seconds < 45:
        return "under a minute"
    for unit, size, below in [("minute", 60, LONG_SECONDS), ("hour", 3600, 48 * 3600)]:
        if seconds < below:
            count = round(seconds / size)
            return f"about {count} {unit}{'s' * (count != 1)}"
    return f"about {round(seconds / 86400):,} days"
