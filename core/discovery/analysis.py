"""From a log and a model to the findings."""

from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ..errors import TenshotError
from ..evaluation.answer_cache import answers_and_vectors
from ..examples.log import shuffled, without_texts
from ..labelling.doubt import doubt_about, most_doubtful
from ..model.classifier import Classifier
from ..model.prediction import OFF_TOPIC
from ..progress import Progress, Report
from ..vectors import Rows, Vectors
from .findings import MIN_DOUBT, Findings, LogAnswer, Message
from .missing import missing_intents

MAX_QUEUE, MAX_COMPARED = 100, 2000


class LogAnalysis:
    def __init__(
        self, model: Classifier, log: Mapping[str, int], report: Report, folder: Path | None = None
    ) -> None:
        """The answers are kept in the model's `folder`, if that is given."""
        if not log:
            raise TenshotError("There are no messages; give a file with one on each line or row.")
        self.model, self._log = model, log
        self.texts = shuffled(log)  # so that the first so many are a fair sample
        self.counts = np.array([log[text] for text in self.texts])
        read = answers_and_vectors(model, folder, self.texts, report, with_entities=False)
        self.answers = [answer for answer, _ in read]
        self._vectors = np.stack([vector for _, vector in read])
        confidences, in_scope = np.array([(a.confidence, a.in_scope) for a in self.answers]).T
        self.doubts = doubt_about(confidences, in_scope)

    def vectors(self, rows: Rows) -> Vectors:
        return self._vectors[rows].astype(np.float32)

    def findings(self, report: Report, settled: Iterable[str] = ()) -> Findings:
        """Texts that are `settled`, or that the model learned from, count but are not proposed."""
        report(Progress("Choosing messages"))
        is_open, total = self.open_rows(settled), int(self.counts.sum())
        answers = [
            LogAnswer(answer.text, count, answer.intent, answer.confidence)
            for answer, count in zip(self.answers, self.counts.tolist(), strict=True)
        ]
        sizes = Counter[str | None](dict.fromkeys(self.model.intents, 0))
        for answer in answers:
            sizes[answer.intent] += answer.frequency
        is_off_topic = np.array([answer.reason == OFF_TOPIC for answer in self.answers])
        refused = np.flatnonzero(is_open & is_off_topic)
        log = {self.texts[row]: int(self.counts[row]) for row in refused}
        return Findings(
            total,
            len(answers),
            {intent: size / total for intent, size in sizes.most_common() if intent},
            sizes[None] / total,
            list(map(self.message, self.queue(is_open))),
            missing_intents(self.model, log, self.vectors(refused), report),
            sorted(answers, key=lambda answer: -answer.frequency),
        )

    def open_rows(self, settled: Iterable[str]) -> NDArray[np.bool_]:
        left = without_texts(self._log, [*settled, *(row.text for row in self.model.learned)])
        return np.array([text in left for text in self.texts])

    def queue(self, is_open: NDArray[np.bool_]) -> Rows:
        """Return the rows whose labels would teach most."""
        rows = np.flatnonzero(is_open & (self.doubts > MIN_DOUBT))
        # The log is in random order. The most doubtful of a long one would all be oddities.
        rows = rows[np.argsort(-self.counts[rows], kind="stable")[:MAX_COMPARED]]
        doubts = self.doubts[rows] * (1 + np.log(self.counts[rows]))
        return rows[most_doubtful(doubts, self.vectors(rows), self.model.vectors, MAX_QUEUE)]

    def message(self, row: int) -> Message:
        return Message(self.texts[row], int(self.counts[row]), self.answers[row].ranking)
