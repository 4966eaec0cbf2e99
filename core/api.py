"""The Python API. Heavy libraries load on first use, so that a bad file fails at once."""

from __future__ import annotations

from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .examples.example import Example, check_examples, check_trainable
from .examples.files import read_file
from .examples.reading import ReadOptions
from .examples.saving import write_file
from .progress import Report, silent
from .training.recipe import Recipe, recipe_for

if TYPE_CHECKING:
    from .augment.variant import Variant
    from .evaluation.quality import Quality
    from .evaluation.scores import Scores
    from .model.classifier import Classifier

Examples = str | PathLike[str] | Iterable[tuple[str, str]]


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
    device: str = "auto",
    report: Report = silent,
    **settings: Any,
) -> Classifier:
    """Train on a file or on (text, intent) pairs. `settings` are fields of `Recipe`."""
    pairs, recipe = _with_recipe(examples, preset, settings)
    check_trainable(pairs, recipe.descriptions)
    from .model.encoder import encoder_for
    from .training.pipeline import fit

    return fit(encoder_for(recipe, device, report), pairs, recipe, report=report)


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
    from .model.folder import read_manifest

    manifest = read_manifest(Path(folder))
    from .model.storage import restore

    return restore(Path(folder), manifest, device)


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
