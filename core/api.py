"""The Python API. Heavy libraries load on first use, so that a bad file fails at once."""

from __future__ import annotations

from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .examples.example import Example, check_examples, check_trainable
from .examples.files import read_file
from .examples.log import Log, tally
from .examples.reading import ReadOptions
from .examples.saving import write_file
from .progress import Report, silent
from .training.recipe import Recipe, recipe_for

if TYPE_CHECKING:
    from .augment.variant import Variant
    from .discovery.findings import Findings
    from .evaluation.quality import Quality
    from .evaluation.scores import Scores
    from .model.classifier import Classifier
    from .ship.card import Summary

Examples = str | PathLike[str] | Iterable[tuple[str, str]]
Messages = str | PathLike[str] | Iterable[str]


def read_examples(path: str | PathLike[str], **options: Any) -> list[Example]:
    """The examples in a file. `options` settle an ambiguous one, as the commands' flags do."""
    return read_file(path, ReadOptions(**options)).examples


def write_examples(
    examples: Examples, path: str | PathLike[str], to: str | None = None, language: str = "en"
) -> list[str]:
    """Write the format `to`, or the one that the suffix names. Returns what had to change."""
    return write_file(_examples(examples), Path(path), to, language)


def train(
    examples: Examples,
    preset: str = "fast",
    *,
    unlabelled: Messages = (),
    device: str = "auto",
    report: Report = silent,
    **settings: Any,
) -> Classifier:
    """Train on a file or on (text, intent) pairs. `settings` are fields of `Recipe`."""
    pairs, recipe = _with_recipe(examples, preset, settings)
    check_trainable(pairs, recipe.descriptions)
    log = _log(unlabelled)
    from .model.encoder import encoder_for
    from .training.pipeline import fit

    return fit(encoder_for(recipe, device, report), pairs, recipe, report=report, log=log)


def train_student(teacher: Classifier, messages: Messages, report: Report = silent) -> Classifier:
    """A model of a few MB, with no transformer, that learns from the teacher's labels."""
    log = _log(messages)
    from .training.student import teach_student

    return teach_student(teacher, log, report)


def discover(classifier: Classifier, messages: Messages, report: Report = silent) -> Findings:
    """What a model covers and misses among unlabelled messages, and which are worth labelling."""
    log = _log(messages)
    from .discovery.survey import Survey

    return Survey(classifier, log, report).findings(report)


def export(
    classifier: Classifier,
    folder: str | PathLike[str],
    *,
    int8: bool = False,
    test: Examples = (),
    report: Report = silent,
) -> Summary:
    """Write a folder that predicts without torch. Its card gives its score on `test`."""
    rows = _examples(test)
    from .ship.export import export_model

    return export_model(classifier, Path(folder), int8=int8, test=rows, report=report)


def list_variants(
    examples: Examples,
    preset: str = "fast",
    *,
    device: str = "auto",
    report: Report = silent,
    **settings: Any,
) -> list[Variant]:
    """The variants that `train` uses, given the same arguments."""
    pairs, recipe = _with_recipe(examples, preset, settings)
    from .augment.augmenters import make_variants
    from .model.encoder import encoder_for

    return make_variants(pairs, recipe, encoder_for(recipe, device, report).encode, report)


def check(
    examples: Examples,
    preset: str = "fast",
    *,
    estimate: bool = True,
    device: str = "auto",
    report: Report = silent,
    **settings: Any,
) -> Quality:
    """Estimate accuracy by cross-validation, and list what to fix."""
    pairs, recipe = _with_recipe(examples, preset, settings)
    check_trainable(pairs, recipe.descriptions)
    from .evaluation.quality import assess

    return assess(pairs, recipe, estimate, device, report)


def load(folder: str | PathLike[str], device: str = "auto") -> Classifier:
    from .model import storage

    return storage.load(folder, device)


def evaluate(classifier: Classifier, examples: Examples, report: Report = silent) -> Scores:
    from .evaluation.scores import score

    pairs = _examples(examples)
    predictions = classifier.predict_lazily([pair.text for pair in pairs], report)
    return score(pairs, predictions, classifier.intents)


def _with_recipe(
    source: Examples, preset: str, settings: dict[str, Any]
) -> tuple[list[Example], Recipe]:
    if isinstance(source, str | PathLike):
        reading = read_file(source)
        source, settings = reading.examples, {"descriptions": reading.descriptions} | settings
    pairs = _examples(source)
    check_examples(pairs)
    return pairs, recipe_for(pairs, preset, **settings)


def _examples(source: Examples) -> list[Example]:
    if isinstance(source, str | PathLike):
        return read_examples(source)
    return [Example(*pair) for pair in source]


def _log(source: Messages) -> Log:
    if isinstance(source, str | PathLike):
        source = (row.text for row in read_file(source, labelled=False).rows)
    return tally(source)
