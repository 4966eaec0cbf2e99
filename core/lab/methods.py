"""Define the methods to compare, each a change to a recipe, and the recipes they start from."""

import re
from dataclasses import replace
from typing import Any, NamedTuple

from ..errors import TenshotError
from ..recipe import PRESETS, Recipe


class Method(NamedTuple):
    title: str
    summary: str
    changes: dict[str, Any]


class Base(NamedTuple):
    title: str
    summary: str
    recipe: Recipe


BASES = {
    "classroom": Base(
        "Classroom",
        "The paper’s method on a small frozen encoder, in few steps.",
        replace(PRESETS["paper"], encoder=Recipe.encoder, learning_rate=1e-3, steps=300),
    ),
    "fast": Base("Fast", "Tenshot’s default: tunes the encoder itself.", PRESETS["fast"]),
    "accurate": Base("Accurate", "Tunes a larger encoder.", PRESETS["accurate"]),
    "paper": Base("Paper", "As published: frozen BERT and 15,000 steps.", PRESETS["paper"]),
}

_ALONE = {"mix_alpha": 0}
FAMILIES = {
    "Augmenters": {
        "none": Method("No augmentation", "The originals alone.", {"variants": 0} | _ALONE),
        "eda": Method(
            "EDA", "Replaces, inserts, swaps or deletes a few words.", {"augmenter": "eda"} | _ALONE
        ),
        "switchout": Method(
            "SwitchOut",
            "Replaces a few words with random ones from the examples.",
            {"augmenter": "switchout"} | _ALONE,
        ),
        "permutation": Method(
            "Permutation", "Shuffles the words.", {"augmenter": "permutation"} | _ALONE
        ),
        "mixemb": Method("MixEmb", "Blends the vectors of two originals.", {"variants": 0}),
        "eda-mixemb": Method(
            "EDA then MixEmb",
            "The published method: rewords, then blends originals and variants.",
            {"augmenter": "eda"},
        ),
        "two-rounds": Method(
            "Two rounds",
            "EDA then MixEmb, with every variant reworded once more.",
            {"augmenter": "eda", "rounds": 2},
        ),
        "exchange": Method(
            "Exchanged habits",
            "Gives one intent’s usual opener, closer or name to the others’ examples.",
            {"augmenter": "guarded", "operations": ("exchange",)} | _ALONE,
        ),
        "guarded": Method(
            "Tenshot’s own",
            "The Augment page’s variants, which guard the meaning, then MixEmb.",
            {"augmenter": "guarded"},
        ),
    },
    "Schedules": {
        name: Method(title, summary, {"schedule": name})
        for name, title, summary in [
            ("at-once", "Everything at once", "Uses all the data from the first step."),
            (
                "stages",
                "Three stages",
                "Starts on the originals, adds the variants, then adds the mixes.",
            ),
            (
                "reversed",
                "Reversed",
                "Starts on the mixes, adds the variants, then adds the originals.",
            ),
            (
                "competence-linear",
                "Competence, linear",
                "Starts on short texts of common words, and admits harder ones at an even pace.",
            ),
            (
                "competence-loss",
                "Competence, by loss",
                "Starts on short texts of common words, and admits harder ones as the loss falls.",
            ),
        ]
    },
    "Negatives": {
        name: Method(title, summary, {"negatives": name})
        for name, title, summary in [
            ("dynamic", "Dynamic random", "Draws a new random negative at every step."),
            ("static", "Static random", "Draws one random negative for each anchor, and keeps it."),
            (
                "minimum",
                "Minimum",
                "Of ten random candidates, takes the least like the anchor: the easiest.",
            ),
            (
                "maximum",
                "Maximum",
                "Of ten random candidates, takes the most like the anchor: the hardest.",
            ),
            (
                "semi-hard",
                "Semi-hard",
                "Of ten random candidates, takes the one a little farther from the anchor than the "
                "positive is.",
            ),
            (
                "decay-linear",
                "Decay-hard, linear",
                "Aims a little farther from the anchor than the positive, by a gap that shrinks "
                "evenly, so the negatives get harder.",
            ),
            (
                "decay-exponential",
                "Decay-hard, exponential",
                "Aims a little farther from the anchor than the positive, by a gap that shrinks "
                "fast at first, so the negatives soon get hard.",
            ),
            ("in-batch", "All in-batch", "Uses every text of another intent in the batch."),
        ]
    },
    "Pooling": {
        name: Method(title, summary, {"pooling": name})
        for name, title, summary in [
            ("last-layer", "Last layer", "Reads the encoder’s last layer."),
            ("all-layers", "All layers", "Learns a weighted sum of all its layers."),
        ]
    },
}
METHODS = {name: method for family in FAMILIES.values() for name, method in family.items()}
DEFAULT_RACE = ("none", "eda", "switchout", "permutation", "eda-mixemb")


class Knob(NamedTuple):
    title: str
    field: str | None  # of the recipe; None is the number of examples
    values: tuple[float, ...]
    methods: tuple[str, ...]


KNOBS = {
    "examples": Knob("Examples per intent", None, (1, 2, 4, 7, 10), ("eda-mixemb",)),
    "rate": Knob("Perturbation rate", "rate", (0.1, 0.2, 0.35, 0.5), ("eda", "eda-mixemb")),
    "alpha": Knob("Beta’s α", "mix_alpha", (0.05, 0.2, 1, 5), ("eda-mixemb",)),
    "rounds": Knob("Rounds", "rounds", (1, 2, 3), ("eda-mixemb",)),
}


def parse_methods(spec: str) -> Method:
    """Return methods joined by +, such as `eda+reversed`. A part like `2:1:1` is a stage ratio."""
    parts = [_part(name.strip().lower()) for name in spec.split("+")]
    changes = {field: value for part in parts for field, value in part.changes.items()}
    titles, summaries, _ = zip(*parts, strict=True)
    return Method(" + ".join(titles), " ".join(summaries), changes)


def _part(name: str) -> Method:
    if re.fullmatch(r"[0-9]{1,6}(:[0-9]{1,6})+", name):
        ratio = tuple(map(int, name.split(":")))
        return Method(name, "The stages’ share of the steps.", {"stage_ratio": ratio})
    if name not in METHODS:
        raise TenshotError(
            f"There is no method “{name}”; choose among {', '.join(METHODS)}, "
            "or a stage ratio such as 2:1:1."
        )
    return METHODS[name]
