"""Run a labelling session on a project's log. The labels come with each call."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache

import numpy as np

from ...discovery.findings import MissingIntent
from ...discovery.missing import missing_intents
from ...discovery.naming import tagger_for
from ...evaluation.measurement import Measured
from ...evaluation.todo import overlaps
from ...examples.example import OUT_OF_SCOPE
from ...labelling.fitter import LabelFitter
from ...labelling.progress import learning_curve, pool_answers
from ...labelling.session import LabellingSession
from ...maps.layout import tsne_places
from ...model.classifier import Classifier
from ...model.traffic import MODEL, Label
from ...progress import Progress, Report
from ...threads import one_numpy_thread
from ...vectors import Vectors
from ...workspace.messages import LogVersion
from ...workspace.runs import RunModel
from ..results import LabellingState
from .loaded import loaded_fitter, loaded_model

MAPPED, MIN_MAPPED = 400, 10
MIN_OFFERED = 8  # messages, for a group to interrupt the questions; smaller ones are often chance

_session_lock = threading.Lock()  # tabs share a session, and each sets its labels


def labelling_state(
    report: Report, device: str, run: RunModel, log: LogVersion, flagged: list[str]
) -> LabellingState:
    with _session(report, device, run, log, run.labels) as session:
        scored = session.fitter.read(session.pool, report)
        model, before = (
            session.fitter.fit(labels).with_strictness(run.strictness)
            for labels in (run.labels, run.labels[:-1])
        )
        answers = pool_answers(session, model)
        labelled = {label.text for label in run.labels}
        pairs = zip(session.pool, answers, pool_answers(session, before), strict=True)
        changed = [
            n for n, (text, new, old) in enumerate(pairs) if new != old and text not in labelled
        ]
        question, source, group = None, "", None
        if session.question:
            text, source = session.question
            [question] = session.unaided_answers(model, [text])
            group = None if question.intent else _group_of(text, session, log, report)
        return LabellingState(
            question,
            source,
            group,
            model.predict(flagged),
            learning_curve(session, run.strictness),
            dict(zip(session.pool, answers, strict=True)),
            changed,
            _map_positions(scored.vectors[:MAPPED], report),
            next((item.intents for item in overlaps(_confusions(model), model.examples)), []),
        )


def traffic_sample(
    report: Report, device: str, run: RunModel, log: LogVersion, labels: tuple[Label, ...]
) -> list[Measured]:
    """Return the run's answers to the fair sample among these labels, which need not be its own."""
    with _session(report, device, run, log, labels) as session:
        sample = session.sample(loaded_model(run, device))
    return [row._replace(answer=row.answer.briefly()) for row in sample]


def log_review(
    report: Report, device: str, run: RunModel, log: LogVersion
) -> tuple[list[MissingIntent], list[tuple[str, str]]]:
    """Return the refused groups, and each label beside the intent that the model would give."""
    model = loaded_model(run, device)
    with _session(report, device, run, log, run.labels) as session:
        session.fitter.read(session.pool, report)
        groups = _missing_intents(session, log, lambda _: True, report)
    return groups, _confusions(model)


def doubtful_messages(
    report: Report, device: str, run: RunModel, log: LogVersion, count: int
) -> list[str]:
    with _session(report, device, run, log, run.labels) as session:
        return session.most_doubtful(count)


@contextmanager
def _session(
    report: Report, device: str, run: RunModel, log: LogVersion, labels: Sequence[Label]
) -> Iterator[LabellingSession]:
    report(Progress("Opening the model"))
    with _session_lock, one_numpy_thread:  # more threads would stall beside the browser's
        session = _cached_session(loaded_fitter(run.folder, device), log)
        session.use_labels(labels, report)
        yield session


@lru_cache(maxsize=2)
def _cached_session(fitter: LabelFitter, log: LogVersion) -> LabellingSession:
    if log.size.distinct:
        tagger_for(fitter.classifier)  # loaded here, so that no key press waits for it
    return LabellingSession(fitter, log.messages.for_training(), keep_details=True)


def _group_of(
    text: str, session: LabellingSession, log: LogVersion, report: Report
) -> MissingIntent | None:
    def is_wanted(members: list[str]) -> bool:
        return text in members and sum(session.counts[member] for member in members) >= MIN_OFFERED

    return next(iter(_missing_intents(session, log, is_wanted, report)), None)


def _missing_intents(
    session: LabellingSession,
    log: LogVersion,
    is_wanted: Callable[[list[str]], bool],
    report: Report,
) -> list[MissingIntent]:
    """Return the pool's off-topic groups, without those that hold a settled message."""
    pairs = zip(session.pool, session.pool_confidences.sum(axis=1), strict=True)
    refused = {text: session.counts[text] for text, in_scope in pairs if in_scope < 0.5}
    settled = {*log.dismissed, *(row.text for row in session.labels if row.intent)}
    return missing_intents(
        session.classifier,
        refused,
        session.fitter.read(refused).vectors,
        report,
        lambda members: is_wanted(members) and settled.isdisjoint(members),
    )


def _confusions(model: Classifier) -> list[tuple[str, str]]:
    pairs = zip(model.labels, model.held_out_answers(), strict=True)
    return [
        (row.intent, answer.best) for row, answer in pairs if row.intent and row.source != MODEL
    ]


def _map_positions(vectors: Vectors, report: Report) -> Vectors:
    if len(vectors) < MIN_MAPPED:
        return np.zeros((0, 2), np.float32)
    report(Progress("Drawing the map"))
    return tsne_places(vectors, [OUT_OF_SCOPE])
