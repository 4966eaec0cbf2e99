"""Answer a log's messages, and choose those that are worth labelling."""

from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path

import numpy as np

from ..errors import TenshotError
from ..evaluation.answer_cache import answers_and_vectors
from ..examples.log import shuffled, without_texts
from ..labelling.doubt import doubt_about, most_doubtful
from ..model.classifier import Classifier
from ..model.prediction import OFF_TOPIC
from ..progress import Progress, Report
from .findings import Findings, LogAnswer, Message
from .missing import missing_intents

MIN_DOUBT = 0.2  # for a message to be worth asking about
MAX_QUEUE, MAX_COMPARED = 100, 2000


def analyse(
    model: Classifier,
    log: Mapping[str, int],
    report: Report,
    folder: Path | None,
    settled: Iterable[str],
) -> Findings:
    """Return what the model finds in the log, caching its answers in `folder` if that is given.

    Texts that are `settled`, or that the model learned from, are counted but never proposed.
    """
    if not log:
        raise TenshotError("There are no messages; give a file with one on each line or row.")
    texts = shuffled(log)  # so that the first so many are a fair sample
    counts = np.array([log[text] for text in texts])
    answered = answers_and_vectors(model, folder, texts, report, with_entities=False)
    answers = [answer for answer, _ in answered]
    vectors = np.stack([vector for _, vector in answered])

    report(Progress("Choosing messages"))
    unsettled = without_texts(log, [*settled, *(row.text for row in model.learned)])
    is_unsettled = np.array([text in unsettled for text in texts])
    doubts = doubt_about(*np.array([(answer.confidence, answer.in_scope) for answer in answers]).T)
    rows = np.flatnonzero(is_unsettled & (doubts > MIN_DOUBT))
    # Only the most frequent compete, as the most doubtful of a long log would all be oddities.
    rows = rows[np.argsort(-counts[rows], kind="stable")[:MAX_COMPARED]]
    weights = doubts[rows] * (1 + np.log(counts[rows]))
    queue = rows[most_doubtful(weights, vectors[rows].astype(np.float32), model.vectors, MAX_QUEUE)]

    off_topic = np.flatnonzero(is_unsettled & [answer.reason == OFF_TOPIC for answer in answers])
    off_topic_log = {texts[row]: log[texts[row]] for row in off_topic}
    sizes = Counter[str | None](dict.fromkeys(model.intents, 0))
    table, total = [], int(counts.sum())
    for answer, count in zip(answers, counts.tolist(), strict=True):
        sizes[answer.intent] += count
        table.append(LogAnswer(answer.text, count, answer.intent, answer.confidence))
    return Findings(
        messages=total,
        distinct=len(texts),
        coverage={intent: size / total for intent, size in sizes.most_common() if intent},
        refused=sizes[None] / total,
        queue=[Message(texts[row], table[row].frequency, answers[row].ranking) for row in queue],
        missing=missing_intents(
            model, off_topic_log, vectors[off_topic].astype(np.float32), report
        ),
        answers=sorted(table, key=lambda answer: -answer.frequency),
    )
