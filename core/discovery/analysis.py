"""From a log and a model to the findings."""

from collections.abc import Iterable, Mapping
from pathlib import Path

import numpy as np

from ..errors import TenshotError
from ..examples.log import shuffled, without
from ..model.classifier import Classifier
from ..model.prediction import Ranked, is_answered
from ..progress import Progress, Report
from ..text.language import are_multilingual
from ..vectors import Rows
from .choosing import suggest
from .findings import Findings, LogAnswer, Message, MissingIntent
from .grouping import group, typical_of
from .naming import propose_name, unused
from .predictions import predict_log
from .to_label import to_label


class LogAnalysis:
    def __init__(
        self, model: Classifier, log: Mapping[str, int], report: Report, cache: Path | None = None
    ) -> None:
        if not log:
            raise TenshotError("There are no messages; give a file with one on each line or row.")
        self.model, self._log = model, log
        self.texts = shuffled(log)  # so that the first so many are a fair sample
        self.counts = np.array([log[text] for text in self.texts])
        self.predicted = predict_log(model, self.texts, report, cache)
        self.answered = is_answered(self.predicted.trust, model.recipe.strictness)

    def findings(self, report: Report, settled: Iterable[str] = ()) -> Findings:
        """Texts that are `settled`, or are the model's examples, count but are not proposed."""
        report(Progress("Choosing messages"))
        model, predicted, counts = self.model, self.predicted, self.counts
        left = without(self._log, [*settled, *(example.text for example in model.examples)])
        is_open = np.array([text in left for text in self.texts])
        total = int(counts.sum())
        answers = np.bincount(predicted.choices[:, 0], counts * self.answered, len(model.intents))
        return Findings(
            total,
            len(counts),
            {
                model.intents[n]: float(answers[n] / total)
                for n in np.argsort(-answers, stable=True)
            },
            float(1 - answers.sum() / total),
            self._messages(suggest(model, self.texts, predicted, is_open & ~predicted.is_mixed)),
            self._messages(to_label(predicted, counts, is_open, model.vectors)),
            # A trust of zero is no judgement: the text has no letters, or declines something.
            self._missing(np.flatnonzero(is_open & ~self.answered & (predicted.trust > 0)), report),
            self._answers(),
        )

    def _answers(self) -> list[LogAnswer]:
        names = np.array(self.model.intents, dtype=object)[self.predicted.choices[:, 0]]
        names[~self.answered] = None
        confidences = self.predicted.confidences[:, 0].tolist()
        answers = map(LogAnswer, self.texts, self.counts.tolist(), names, confidences)
        return sorted(answers, key=lambda answer: -answer.frequency)

    def _messages(self, rows: Rows) -> list[Message]:
        names, predicted = np.array(self.model.intents, dtype=object), self.predicted
        return [
            Message(
                self.texts[row],
                int(self.counts[row]),
                list(
                    map(Ranked, names[predicted.choices[row]], predicted.confidences[row].tolist())
                ),
            )
            for row in rows
        ]

    def _missing(self, refused: Rows, report: Report) -> list[MissingIntent]:
        report(Progress("Grouping the refused messages"))
        vectors, counts = self.predicted.vectors(refused), self.counts[refused]
        groups = group(vectors, counts, self.model.vectors, len(self.model.intents))
        english = not are_multilingual(example.text for example in self.model.examples)
        found: list[MissingIntent] = []
        for members in groups:
            report(Progress("Naming the groups", len(found), len(groups)))
            rows = refused[members]
            typical = [
                self.texts[row] for row in rows[typical_of(vectors[members], counts[members])]
            ]
            name = propose_name(self.model, typical, vectors[members].mean(axis=0), english)
            name = unused(name, [*self.model.intents, *(one.name for one in found)])
            texts = [self.texts[row] for row in rows]
            found.append(MissingIntent(name, int(self.counts[rows].sum()), typical, texts))
        return found
