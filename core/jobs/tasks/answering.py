"""A trained model's answers."""

import threading
from collections.abc import Sequence
from pathlib import Path

from ...evaluation.explain import explain
from ...model.classifier import Classifier
from ...model.prediction import Prediction
from ...progress import Report
from ...workspace.answers import store_answers
from ..interface import (
    Explanation,
)
from .loaded import loaded_model

_storing = threading.Lock()  # or one job's answers would replace another's


def answer(report: Report, device: str, folder: Path, text: str) -> Explanation:
    model = loaded_model(folder, device)
    [prediction] = model.predict(text)
    request = prediction.request
    influences = explain(model, request, prediction.best)
    return Explanation(
        prediction, model.nearest(request), influences, model.speller.repairs(request)
    )


def answer_batch(report: Report, device: str, folder: Path, texts: list[str]) -> list[Prediction]:
    return answer_and_store(loaded_model(folder, device), folder, texts, report)


def answer_and_store(
    model: Classifier, folder: Path, texts: Sequence[str], report: Report
) -> list[Prediction]:
    answers = [one.briefly() for one in model.predict_lazily(texts, report)]
    with _storing:
        store_answers(folder, answers)
    return answers
