"""Label a log one message at a time. Each answer changes the model at once."""

from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from hashlib import blake2b
from math import exp, expm1, log

import numpy as np

from ..errors import TenshotError
from ..evaluation.measurement import Measured
from ..examples.example import OUT_OF_SCOPE
from ..formats.logs import Messages, log_of
from ..model.classifier import Classifier
from ..model.decision import confidences_of
from ..model.prediction import Prediction, is_answered, trust_of
from ..model.traffic import DOUBTFUL, MODEL, PICKED, RANDOM, SESSION_SOURCES, SKIPPED, Label
from ..progress import Report, silent
from ..text.sameness import wording
from ..vectors import Vectors
from .doubt import doubt_about, most_doubtful
from .estimate import TrafficEstimate, estimate_from
from .fitter import LabelFitter
from .labels import checked_labels

TURNS = (RANDOM, DOUBTFUL, RANDOM, DOUBTFUL, DOUBTFUL)  # the random ones measure; the others teach
RANDOM_SHARE = TURNS.count(RANDOM) / len(TURNS)
POOL = 1000  # unlabelled messages among which the doubtful ones are sought


class LabellingSession:
    """It goes on from any labels that the classifier has. The same answers give the same model."""

    def __init__(
        self, classifier: Classifier | LabelFitter, messages: Messages, keep_details: bool = False
    ) -> None:
        self._keep_details = keep_details
        self.fitter = classifier if isinstance(classifier, LabelFitter) else LabelFitter(classifier)
        self.counts = log_of(messages, keep_details)
        # When each message would first arrive, if the traffic came again in a random order.
        self._arrivals = {text: _waiting_time(text) / n for text, n in self.counts.items()}
        self._order = sorted(self._arrivals, key=self._arrivals.__getitem__)
        exact_matches = self.fitter.classifier.scorer.exact_matches
        self._intents_of_example = cache(exact_matches.intents_of_example)
        self._earlier: list[list[Label]] = []
        self.use_labels(self.fitter.classifier.labels)

    @property
    def labels(self) -> list[Label]:
        """The answers and skips so far. Pass them to `train` as `traffic` to keep them."""
        return self.classifier.labels

    @property
    def pool(self) -> list[str]:
        """A random sample of the log, in which frequent messages are likelier to be."""
        return self._order[: POOL + len(self.labels)]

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
        self.classifier = self.fitter.fit(labels, report)
        self._by_wording = {wording(row.text): row for row in labels if row.source != MODEL}
        for name in ("question", "estimate", "pool_confidences"):
            vars(self).pop(name, None)

    @cached_property
    def pool_confidences(self) -> Vectors:
        return confidences_of(self.fitter.read(self.pool), self.classifier.traffic)

    @cached_property
    def question(self) -> tuple[str, str] | None:
        """The next message, and whether it was drawn at random or for the model's doubt."""
        asked = sum(label.source in SESSION_SOURCES for label in self.labels)
        if TURNS[asked % len(TURNS)] == DOUBTFUL and (texts := self.most_doubtful(1)):
            return texts[0], DOUBTFUL
        text = next((text for text in self._order if self._known_intent(text) is None), None)
        return None if text is None else (text, RANDOM)

    def most_doubtful(self, count: int) -> list[str]:
        """Return the unlabelled messages whose labels would teach most."""
        pool, labelled = self.pool, [label.text for label in self.labels]
        taught = set(labelled)
        rows = [n for n, t in enumerate(pool) if t not in taught and self._known_intent(t) is None]
        if not rows:
            return []
        confidences, texts = self.pool_confidences[rows], [pool[row] for row in rows]
        doubts = doubt_about(confidences.max(axis=1), confidences.sum(axis=1))
        doubts *= 1 + np.log([self.counts[text] for text in texts], dtype=np.float32)
        vectors, settled = (self.fitter.read(group).vectors for group in (texts, labelled))
        return [texts[row] for row in most_doubtful(doubts, vectors, settled, count)]

    @cached_property
    def estimate(self) -> TrafficEstimate:
        """How much of the log's kind of traffic the model so far would handle right."""
        confidences, strictness = self.pool_confidences, self.classifier.recipe.strictness
        answered = is_answered(trust_of(confidences), strictness)
        chances = np.where(answered, confidences.max(axis=1), 1 - confidences.sum(axis=1))
        return estimate_from(
            self.sample(self.classifier), float(chances.mean()) if len(chances) else 0.0
        )

    def sample(self, model: Classifier) -> list[Measured]:
        """Return the fair sample, as this fit of the session's model answers it.

        It is the random order up to its first open message, and any other random labels. A message
        that was asked early, for its doubt, counts once its turn has come. Leaving those out would
        flatter the estimate.
        """
        others = {key: row for key, row in self._by_wording.items() if row.source == RANDOM}
        if not others:
            return []
        drawn = dict(self._drawn())
        is_whole = len(drawn) == len(self._order)
        elapsed = float("inf") if is_whole else self._arrivals[self._order[len(drawn)]]
        for text in drawn:
            others.pop(wording(text), None)
        labels = [self._by_wording.get(wording(text)) for text in drawn]
        asked = [label.text for label in [*labels, *others.values()] if label]
        answers = dict(zip(asked, self.unaided_answers(model, asked), strict=True))
        sample, taught = [], {label.text for label in model.labels}
        for (text, intent), label in zip(drawn.items(), labels, strict=True):
            count = self.counts[text]
            weight = count * expm1(-elapsed) / expm1(-count * elapsed)
            trust = float(intent != OUT_OF_SCOPE)
            known = Prediction(label.text if label else text, [intent], [1.0], trust)
            if label is None:  # it repeats an example
                sample.append(Measured(intent, known, weight))
                continue
            intent = self._scorable_intent(label)
            # A repeated message is known from its label, if another of its repeats was drawn too.
            is_repeated = count > 1 and intent and label.text in taught
            unseen = exp(-(count - 1) * elapsed) if is_repeated else 1.0
            sample.append(Measured(intent, answers[label.text], weight * unseen))
            sample += [Measured(intent, known, weight * (1 - unseen))] * (unseen < 1)
        rest = (Measured(self._scorable_intent(row), answers[row.text]) for row in others.values())
        return [*sample, *rest]

    def _scorable_intent(self, label: Label) -> str:
        """Return the label's intent. If its message has become an example, it counts as a skip."""
        return SKIPPED if self._intents_of_example(label.text) else label.intent

    def unaided_answers(self, model: Classifier, texts: list[str]) -> list[Prediction]:
        """Return the answer to each message's main request, without the help of its label."""
        confidences = confidences_of(self.fitter.read(texts), model.traffic)
        rows = {label.text: row for row, label in enumerate(model.labels)}
        for number, text in enumerate(texts):
            if model.traffic and text in rows:
                confidences[number] = model.traffic.held_out[rows[text]]
        return model.answers_from(texts, confidences)

    def _drawn(self) -> Iterator[tuple[str, str]]:
        for text in self._order:
            if (intent := self._known_intent(text)) is None:
                return
            yield text, intent

    def _known_intent(self, text: str) -> str | None:
        """Return a person's label of a message, or else its intent as an example, or else None."""
        if label := self._by_wording.get(wording(text)):
            return label.intent
        intents = self._intents_of_example(text) or ()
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
        kept = [row for row in before if wording(row.text) != key]
        self.use_labels([*kept, label._replace(source=source)])
        self._earlier.append(before)


def _waiting_time(text: str) -> float:
    """Return an exponential draw that depends on the text alone, so that no seed is needed."""
    digest = blake2b(text.encode(errors="replace"), digest_size=6).digest()
    return -log((int.from_bytes(digest) + 0.5) / 2**48)
