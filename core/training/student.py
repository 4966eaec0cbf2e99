"""Train the small student: a TF-IDF network learns from a teacher's labels, then from the real ones."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from math import ceil
from random import Random
from typing import Any

import numpy as np
import torch
from scipy.sparse import vstack
from torch.nn import functional

from ..augment.wordnet import common_words
from ..errors import TenshotError
from ..examples.example import Example, balanced_rows, names_as_examples
from ..examples.log import most_frequent, without_texts
from ..model.calibration import Calibration
from ..model.classifier import Classifier
from ..model.decision import confidences_of
from ..model.head import LinearHead
from ..model.ngrams import Ngrams
from ..model.student import StudentEncoder
from ..progress import Progress, Report
from ..text.words import FUNCTION_WORDS, PIVOTS
from ..vectors import Vectors
from .adam import WEIGHT_DECAY, Adam

MIN_MESSAGES, MAX_MESSAGES = 100, 20_000
NGRAMS, WIDTH = 16_000, 96  # 3 MB in half precision
BATCH_SIZE = 128
EPOCHS, MIN_STEPS = 12, 400
RATE, DROPOUT = 0.01, 0.5
REAL_EPOCHS, REAL_RATE = 2, 0.0005
SCRAMBLED = 4000
KEPT_WORDS = FUNCTION_WORDS | PIVOTS
SHARPNESS = 12.0
# The network learns its confidences from its teacher, so nothing is left to correct.
AS_LEARNED = Calibration.from_dict({"sharpness": [], "trust": [30.0]})


def teach_student(teacher: Classifier, log: Mapping[str, int], report: Report) -> Classifier:
    seed = teacher.recipe.seed
    new = without_texts(log, (example.text for example in teacher.learned))
    messages = most_frequent(new, MAX_MESSAGES, seed)
    if len(messages) < MIN_MESSAGES:
        raise TenshotError(
            f"The student learns from real messages, and has {len(messages)} new ones; "
            f"give it at least {MIN_MESSAGES}, and thousands if you can."
        )
    real = [*teacher.learned, *names_as_examples(teacher.examples, teacher.recipe.descriptions)]
    real = [real[row] for row in balanced_rows((intent for _, intent in real), MAX_MESSAGES)]
    genuine = [*(example.text for example in real), *messages]
    texts = [*genuine, *_scrambled(genuine, Random(seed))]
    scored = teacher.read_main(texts, report, "The teacher labels the messages")
    confidences = confidences_of(scored, teacher.traffic) + np.float32(1e-9)
    in_scope = confidences.sum(axis=1, keepdims=True)
    ngrams, features = Ngrams.fit_transform(genuine, NGRAMS, pairs=True, unknown=True)
    features = vstack([features, ngrams.tfidf(texts[len(genuine) :])], format="csr")

    network = _Network(len(ngrams.vocabulary), len(teacher.intents), seed)
    steps = max(MIN_STEPS, ceil(EPOCHS * len(texts) / BATCH_SIZE))
    network.fit(features, np.hstack([confidences / in_scope, in_scope]), steps, RATE, report)
    steps = ceil(REAL_EPOCHS * len(real) / BATCH_SIZE)
    network.fit(features[: len(real)], _targets(real, teacher.intents), steps, REAL_RATE, report)

    table, bias, weights = (part.detach().numpy() for part in network.parts)
    encoder = StudentEncoder(ngrams, table, bias)
    # An intent's place among the examples is its column, and some intents have only labels.
    column = {intent: number for number, intent in enumerate(teacher.intents)}
    examples = sorted(teacher.learned, key=lambda row: column.get(row.intent, len(column)))
    vectors = encoder.encode([example.text for example in examples])
    recipe = replace(teacher.recipe, repairs_typos=False)
    head = LinearHead(SHARPNESS * weights)
    student = Classifier(encoder, head, AS_LEARNED, examples, vectors, recipe, len(messages))
    return replace(student, entity_kinds=teacher.entity_kinds).with_replies(teacher.replies)


class _Network:
    """TF-IDF → 96 → ReLU → unit length → a score for each intent, and one for refusing."""

    def __init__(self, features: int, intents: int, seed: int) -> None:
        self._random = np.random.default_rng(seed)
        shapes = (features, WIDTH), (WIDTH,), (WIDTH, intents + 1)
        starts = (0.05 * self._random.standard_normal(shape, np.float32) for shape in shapes)
        self.parts = [torch.from_numpy(start).requires_grad_() for start in starts]

    def fit(self, features: Any, targets: Vectors, steps: int, rate: float, report: Report) -> None:
        """Train towards `targets`: each intent's share, and then the chance of being in scope."""
        optimizer = Adam((self.parts, rate), weight_decay=WEIGHT_DECAY)
        for step in range(steps):
            if step % 20 == 0:
                report(Progress("Training the student", step, steps))
            rows = self._random.integers(len(targets), size=BATCH_SIZE)
            scores, wanted = self._scores(features[rows]), torch.from_numpy(targets[rows])
            in_scope = scores[:, :-1].logsumexp(dim=1) - scores[:, -1]
            loss = functional.cross_entropy(scores[:, :-1], wanted[:, :-1])
            loss = loss + functional.binary_cross_entropy_with_logits(in_scope, wanted[:, -1])
            optimizer.zero_grad()
            loss.backward()
            optimizer.step(1 - step / steps)

    def _scores(self, rows: Any) -> torch.Tensor:
        table, bias, weights = self.parts
        kept = rows.data * (self._random.random(rows.nnz) >= DROPOUT) / np.float32(1 - DROPOUT)
        columns, starts = (torch.from_numpy(a).long() for a in (rows.indices, rows.indptr[:-1]))
        hidden = functional.embedding_bag(
            columns, table, starts, mode="sum", per_sample_weights=torch.from_numpy(kept)
        )
        return SHARPNESS * functional.normalize((hidden + bias).relu()) @ weights


def _targets(examples: Sequence[Example], intents: list[str]) -> Vectors:
    """Return the examples' targets. One under out_of_scope favours no intent."""
    is_intent = np.array([e.intent for e in examples], object)[:, None] == np.array(intents, object)
    in_scope = is_intent.any(axis=1, keepdims=True)
    return np.hstack([np.where(in_scope, is_intent, 1 / len(intents)), in_scope], dtype=np.float32)


def _scrambled(texts: Sequence[str], random: Random) -> list[str]:
    """Return texts with topical words exchanged, so that the student sees its teacher refuse."""
    others = common_words()

    def scramble(text: str) -> str:
        share = random.uniform(0.2, 1.2)
        return " ".join(
            word if word in KEPT_WORDS or random.random() > share else random.choice(others)
            for word in text.lower().split()[:40]
        )

    return [scramble(text) for text in random.choices(texts, k=SCRAMBLED)]
