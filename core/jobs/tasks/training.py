"""Train a model, or do one step of a quality check."""

from collections.abc import Sequence
from pathlib import Path

from ... import api
from ...augment.variant import Rejection
from ...evaluation.answer_cache import answers_and_vectors
from ...evaluation.folds import find_patterns as find_patterns
from ...evaluation.folds import train_and_test as train_and_test
from ...examples.example import Example, with_fallback_names
from ...examples.log import Log
from ...maps.layout import mapped_examples
from ...maps.recorder import MapRecorder
from ...model.traffic import Label
from ...progress import Progress, Report
from ...recipe import Recipe
from ...workspace.history import TrainingHistory


def train(
    report: Report,
    device: str,
    examples: list[Example],
    recipe: Recipe,
    rejected: frozenset[Rejection],
    folder: Path,
    test_texts: Sequence[str] = (),
    labels: Sequence[Label] = (),
    log: Log | None = None,
) -> TrainingHistory:
    """Train a model into `folder`, and return the record of its training.

    The labels decide whether the log is learned from. The saved model does not hold them.
    """
    shown = mapped_examples(with_fallback_names(examples, recipe.descriptions))
    recorder = MapRecorder(shown, report)
    options = {"rejected": rejected, "log": log, "labels": labels, "on_stage": recorder.record}
    result = api.run_training(examples, recipe, device, report, **options)
    classifier = result.classifier
    report(Progress("Saving the model"))
    classifier.with_labels(()).save(folder)
    scoring = Progress("Scoring it on the test set")
    answers_and_vectors(classifier, folder, test_texts, lambda _: report(scoring))
    return TrainingHistory(
        result.device.label,
        result.seconds,
        result.losses,
        recorder.additions,
        recorder.map,
        len(log or ()),
        classifier.self_labelled,
    )
