"""A trained model's answers."""

from pathlib import Path

from ...evaluation.answer_cache import answers_and_vectors
from ...evaluation.explain import explain
from ...model.prediction import Prediction
from ...progress import Report
from ..interface import (
    Explanation,
)
from .loaded import loaded_model


def answer(report: Report, device: str, folder: Path, text: str) -> Explanation:
    model = loaded_model(folder, device)
    [prediction] = model.predict(text)
    request = prediction.request
    influences = explain(model, request, prediction.best)
    return Explanation(
        prediction, model.nearest(request), influences, model.scorer.speller.repairs(request)
    )


def answer_batch(report: Report, device: str, folder: Path, texts: list[str]) -> list[Prediction]:
    read = answers_and_vectors(loaded_model(folder, device), folder, texts, report)
    return [answer for answer, _ in read]
