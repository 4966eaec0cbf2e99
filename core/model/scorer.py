"""Score each text by itself: which intent it reads like, and whether it has one at all."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..examples.example import Example, intents_of
from ..recipe import Recipe
from ..text.negation import without_idioms
from ..vectors import Encode, Rows, Vectors, sigmoid, softmax
from .calibration import Calibration, Clusters, log_odds
from .encoders import TextEncoder
from .exact_matches import ExactMatches
from .head import Head
from .known_values import Kinds, KnownValues
from .opposites import Opposites
from .prediction import NEGATED, NO_WORDS, OFF_TOPIC
from .spelling import Accents, speller_for
from .tokens import with_case_of

EXACT_SHARPNESS, EXACT_LOG_ODDS = 15.0, 5.0
NEVER = -40.0  # log-odds that round to a chance of zero, which no strictness answers


class Scored(NamedTuple):
    """Each field has a row for each text."""

    texts: NDArray[np.object_]  # as the head read them: in lower case, with typos repaired
    vectors: Vectors
    scores: Vectors  # for each intent, and then for out_of_scope
    sharpness: Vectors  # the factor that turns a row's scores into logits
    in_scope: Vectors  # the log-odds that the text belongs to some intent
    reasons: NDArray[np.object_]  # why it would not
    is_exact: NDArray[np.bool_]  # whether it repeats an example

    @property
    def best(self) -> Rows:
        """The column of each text's likeliest intent."""
        return np.asarray(self.scores[:, :-1].argmax(axis=1))

    @property
    def shares(self) -> Vectors:
        """Each intent's chance, if the text belongs to one of them."""
        return softmax(self.scores[:, :-1] * self.sharpness[:, None])

    @property
    def confidences(self) -> Vectors:
        return self.shares * sigmoid(self.in_scope)[:, None]

    def take(self, rows: Any) -> "Scored":
        return Scored._make(column[rows] for column in self)

    def put(self, rows: Any, other: "Scored") -> None:
        for column, values in zip(self, other, strict=True):
            column[rows] = values

    @staticmethod
    def joined(blocks: Sequence["Scored"]) -> "Scored":
        return Scored._make(map(np.concatenate, zip(*blocks, strict=True)))


class Scorer:
    def __init__(
        self,
        encoder: TextEncoder,
        head: Head,
        calibration: Calibration,
        examples: Sequence[Example],
        vectors: Vectors,
        recipe: Recipe,
        entity_kinds: Kinds,
    ) -> None:
        self.intents = intents_of(examples)
        self.speller = speller_for(recipe, examples, encoder.tokens.knows)
        self.exact_matches = ExactMatches(examples)
        self.known_values = KnownValues(recipe.annotations, examples, entity_kinds)
        self._head, self._calibration = head, calibration
        self.clusters = Clusters(examples, vectors)
        self._accents, self._opposites = Accents(examples), Opposites(examples)
        self._columns = {intent: column for column, intent in enumerate(self.intents)}
        self._in_float32: Encode = encoder.encode
        self._in_int8 = encoder.in_int8()
        self.uses_int8 = self._in_int8 is not None

    def score(self, texts: Sequence[str], *, exact: bool = False) -> Scored:
        """Return the texts' scores, in int8 where that is supported, unless `exact` is set."""
        scored = self.score_roughly(texts, exact=exact)
        self._try_usual_words(texts, scored, exact)
        for row, text in enumerate(texts):
            intents = self.exact_matches.intents_for(text)
            if intents:
                scored.scores[row] = 0
                scored.scores[row, [self._columns[intent] for intent in intents]] = 1
                scored.sharpness[row], scored.in_scope[row] = EXACT_SHARPNESS, EXACT_LOG_ODDS
            elif intents is not None or self.speller.is_lookalike(text):
                scored.in_scope[row] = NEVER
            if intents is not None:
                is_example = self.exact_matches.intents_of_example(text) is not None
                scored.is_exact[row] = is_example
                scored.reasons[row] = OFF_TOPIC if is_example else NO_WORDS
        return scored

    def score_roughly(self, texts: Sequence[str], *, exact: bool = False) -> Scored:
        """Return the head's calibrated scores, with no second reading and no rule for examples."""
        repaired, vectors, scores, features = self.features(texts, exact=exact)
        sharpness, in_scope = self._calibration.apply(scores, features, len(self.intents))
        if scores.shape[1] == len(self.intents):
            scores = np.column_stack([scores, np.zeros_like(in_scope)])
        reasons, is_exact = np.full(len(texts), OFF_TOPIC, object), np.zeros(len(texts), bool)
        scored = Scored(
            np.array(repaired, object), vectors, scores, sharpness, in_scope, reasons, is_exact
        )
        for row, text in enumerate(repaired):
            if opposite := [self._columns[intent] for intent in self._opposites.ruled_out(text)]:
                _rule_out(scored, row, opposite)
        return scored

    def features(
        self, texts: Sequence[str], *, exact: bool = False
    ) -> tuple[list[str], Vectors, Vectors, Vectors]:
        """Return the repaired texts, their vectors and scores, and the calibration's features."""
        repaired = [self._accents.restore(self.speller.repair(text)) for text in texts]
        encode = self._in_float32 if exact else self._in_int8 or self._in_float32
        vectors = encode(list(map(with_case_of, texts, repaired)))
        # Letters that a strange word shares with the examples say nothing of its meaning.
        spelled = ["" if self.speller.is_strange(text) else text for text in repaired]
        scores, spelling = self._head.scores(spelled, vectors)
        return repaired, vectors, scores, self.clusters.features(vectors, scores, spelling)

    def _try_usual_words(self, texts: Sequence[str], scored: Scored, exact: bool) -> None:
        """Read a text again without its idioms and rare listed values, and keep the surer reading."""
        usual = [self.known_values.with_usual_values(without_idioms(text)) for text in texts]
        if len(rows := np.flatnonzero([new != old for new, old in zip(usual, texts, strict=True)])):
            again = self.score_roughly([usual[row] for row in rows], exact=exact)
            is_surer = again.confidences.max(axis=1) > scored.take(rows).confidences.max(axis=1)
            scored.put(rows[is_surer], again.take(is_surer))


def _rule_out(scored: Scored, row: int, columns: list[int]) -> None:
    """Give the chance of these intents to “none of these”, and not to the runner-up."""
    [shares] = scored.take([row]).shares
    lost = shares[columns].sum()
    scored.in_scope[row] = log_odds(sigmoid(scored.in_scope[row]) * (1 - lost))
    scored.scores[row, columns] = min(0, scored.scores[row].min())
    if lost > np.delete(shares, columns).max(initial=0):  # they would have been the answer
        scored.reasons[row] = NEGATED
