"""Answer a message, a batch or a whole log with a trained model."""

from time import perf_counter

from ... import api
from ...discovery.findings import Findings
from ...evaluation.answer_cache import answers_and_vectors
from ...evaluation.explain import explain
from ...model.prediction import Prediction
from ...progress import Progress, Report
from ...workspace.messages import LogVersion
from ...workspace.runs import RunModel
from ..results import Explanation
from .loaded import loaded_model


def answer(report: Report, device: str, run: RunModel, text: str) -> Explanation:
    model = loaded_model(run, device)
    [prediction] = model.predict(text)
    request = prediction.request
    influences = explain(model, request, prediction.best)
    return Explanation(
        prediction, model.nearest(request), influences, model.scorer.speller.repairs(request)
    )


def answer_batch(report: Report, device: str, run: RunModel, texts: list[str]) -> list[Prediction]:
    read = answers_and_vectors(loaded_model(run, device), run.folder, texts, report)
    return [answer for answer, _ in read]


def seconds_per_message(report: Report, device: str, run: RunModel, texts: list[str]) -> float:
    """Return the mean time of answering these one at a time, as a bot would."""
    model = loaded_model(run, device)
    model.predict("Is it ready?")
    started = perf_counter()
    for text in texts:
        model.predict(text)
    return (perf_counter() - started) / len(texts)


def discover(report: Report, device: str, run: RunModel, log: LogVersion) -> Findings:
    report(Progress("Loading the model"))
    rows = log.messages.project.entries().by_id.values()
    settled = [*log.dismissed, *(row.text for row in rows if row.intent)]
    model = loaded_model(run, device)
    return api.analyse_log(model, log.messages.log(), report, run.folder, settled)
