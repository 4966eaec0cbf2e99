"""Label a log one message at a time. Each answer changes the model at once."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from hashlib import blake2b
from math import exp, expm1, log

import numpy as np

from ..errors import TenshotError
from ..examples.example import OUT_OF_SCOPE
from ..formats.logs import Messages, log_of
from ..model.classifier import Classifier
from ..model.decision import confidences_of
from ..model.prediction import Prediction, is_answered, trust_of
from ..model.scorer import Scored
from ..model.traffic import DOUBTFUL, PICKED, RANDOM, SKIPPED, Label
from ..progress import Report, silent
from ..text.sameness import wording
from ..vectors import Vectors
from .doubt import doubt_about, most_doubtful
from .estimate import Measured, TrafficEstimate, estimate_from
from .labels import checked_labels

TURNS = (RANDOM, DOUBTFUL, RANDOM, DOUBTFUL, DOUBTFUL)  # the random ones measure; the others teach
POOL = 1000  # unlabelled messages among which the doubtful ones are sought


class LabellingSession:
    """It goes on from any labels that the classifier has. The same answers give the same model."""

    def __init__(
        self,
        classifier: Classifier,
        messages: Messages,
        keep_details: bool = False,
        *,
        report: Report = silent,
    ) -> None:
        self._keep_details = keep_details
        self._counts = log_of(messages, keep_details)
        # When each message would first arrive, if the traffic came again in a random order.
        self._arrivals = {text: _waiting_time(text) / n for text, n in self._counts.items()}
        self._order = sorted(self._arrivals, key=self._arrivals.__getitem__)
        self._earlier: list[list[Label]] = []
        self._rows: dict[str, int] = {}  # of `_scored`, by text
        self._scored = classifier.scorer.score([])
        self.classifier = classifier
        self.use_labels(classifier.labels, report)

    @property
    def labels(self) -> list[Label]:
        """The answers and skips so far. Pass them to `train` as `traffic` to keep them."""
        return self.classifier.labels

    def next_message(self) -> str | None:
        """Return the message to label now, or None when every one has been labelled or skipped."""
        return self.question and self.question[0]

    def answer(self, text: str, intent: str | None) -> None:
        """Record the message's intent, which may be a new one. None stands for `out_of_scope`."""
        if intent is not None and not (isinstance(intent, str) and intent.strip()):
            raise TenshotError(f"The intent is {intent!r}; give a name, or “{OUT_OF_SCOPE}”.")
        self._record(text, intent or OUT_OF_SCOPE)

    def skip(self, text: str) -> None:
        self._record(text, SKIPPED)

    def undo(self) -> None:
        """Take back the last answer or skip of this session, if there is one."""
        if self._earlier:
            self.use_labels(self._earlier.pop())

    def use_labels(self, labels: Sequence[Label], report: Report = silent) -> None:
        """Make these the labels so far, for a caller that stores them."""
        scored = self.read((label.text for label in labels), report)
        self.classifier = self.classifier.with_labels(labels, scored=scored)
        self._by_wording = {wording(label.text): label for label in labels}
        for name in ("question", "estimate", "sample", "pool_confidences"):
            vars(self).pop(name, None)
        self.pool = self._order[: POOL + len(labels)]
        self._pool_scored = self.read(self.pool, report)

    def read(self, texts: Iterable[str], report: Report = silent) -> Scored:
        """Return each message's main request. The encoder reads none twice."""
        listed = list(texts)
        if new := [text for text in dict.fromkeys(listed) if text not in self._rows]:
            scored = self.classifier.read_main(new, report, "Reading the messages")
            self._scored = Scored.joined([self._scored, scored])
            self._rows |= {text: row for row, text in enumerate(new, len(self._rows))}
        return self._scored.take([self._rows[text] for text in listed])

    @cached_property
    def pool_confidences(self) -> Vectors:
        """The confidences for the `pool`, which is a random sample of the log."""
        return confidences_of(self._pool_scored, self.classifier.traffic)

    @cached_property
    def question(self) -> tuple[str, str] | None:
        """The next message, and whether it was drawn at random or for the model's doubt."""
        asked = sum(label.source != PICKED for label in self.labels)
        rows = [row for row, text in enumerate(self.pool) if self._known_intent(text) is None]
        if not rows or TURNS[asked % len(TURNS)] == RANDOM:
            text = next((text for text in self._order if self._known_intent(text) is None), None)
            return None if text is None else (text, RANDOM)
        confidences = self.pool_confidences[rows]
        doubts = doubt_about(confidences.max(axis=1), confidences.sum(axis=1))
        doubts *= 1 + np.log([self._counts[self.pool[row]] for row in rows], dtype=np.float32)
        labelled = self.read(label.text for label in self.labels).vectors
        [chosen] = most_doubtful(doubts, self._pool_scored.vectors[rows], labelled, 1)
        return self.pool[rows[chosen]], DOUBTFUL

    @cached_property
    def estimate(self) -> TrafficEstimate:
        """How much of the log's kind of traffic the model so far would handle right."""
        confidences, strictness = self.pool_confidences, self.classifier.recipe.strictness
        answered = is_answered(trust_of(confidences), strictness)
        odds = np.where(answered, confidences.max(axis=1), 1 - confidences.sum(axis=1))
        return estimate_from(self.sample, float(odds.mean()) if len(odds) else 0.0)

    @cached_property
    def sample(self) -> list[Measured]:
        """The fair sample: the random order up to its first open message, and other random labels.

        A message that was asked early, for its doubt, counts once its turn has come. Leaving those
        out would flatter the estimate.
        """
        if not any(label.source == RANDOM for label in self.labels):
            return []
        held_out = {wording(answer.text): answer for answer in self.classifier.held_out_answers()}
        drawn = list(self._drawn())
        is_whole = len(drawn) == len(self._order)
        elapsed = float("inf") if is_whole else self._arrivals[self._order[len(drawn)]]
        sample = []
        for text, intent in drawn:
            count = self._counts[text]
            weight = count * expm1(-elapsed) / expm1(-count * elapsed)
            known = Prediction(text, [intent], [1.0], float(intent != OUT_OF_SCOPE))
            if (answer := held_out.pop(wording(text), None)) is None:  # it repeats an example
                sample.append(Measured(intent, known, weight))
                continue
            # A repeated message is known from its label, if another of its repeats was drawn too.
            unseen = exp(-(count - 1) * elapsed) if count > 1 and intent else 1.0
            sample.append(Measured(intent, answer, weight * unseen))
            sample += [Measured(intent, known, weight * (1 - unseen))] * (unseen < 1)
        for key, answer in held_out.items():
            if (label := self._by_wording[key]).source == RANDOM:
                sample.append(Measured(label.intent, answer))
        return sample

    def _drawn(self) -> Iterator[tuple[str, str]]:
        for text in self._order:
            if (intent := self._known_intent(text)) is None:
                return
            yield text, intent

    def _known_intent(self, text: str) -> str | None:
        """Return a message's label, or else its intent as an example, or else None."""
        if label := self._by_wording.get(wording(text)):
            return label.intent
        intents = self.classifier.scorer.exact_matches.intents_of_example(text) or ()
        return min(intents) if len(intents) == 1 else None

    def _record(self, text: str, intent: str) -> None:
        [label] = checked_labels([(text, intent)], self.classifier.intents, self._keep_details)
        key, source = wording(label.text), PICKED
        if earlier := self._by_wording.get(key):
            if earlier.intent == label.intent:
                return
            source = earlier.source
        elif self.question and wording(self.question[0]) == key:
            source = self.question[1]
        before = self.labels
        self.use_labels(
            [*(row for row in before if row is not earlier), label._replace(source=source)]
        )
        self._earlier.append(before)


def _waiting_time(text: str) -> float:
    """Return an exponential draw that depends on the text alone, so that no seed is needed."""
    digest = blake2b(text.encode(errors="replace"), digest_size=6).digest()
    return -log((int.from_bytes(digest) + 0.5) / 2**48)
