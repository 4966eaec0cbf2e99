"""Find examples that have next to nothing in common with the rest of their intent."""

from collections.abc import Sequence

import numpy as np

from ..examples.example import OUT_OF_SCOPE, Example, balanced_rows, count_by_intent, labels_of
from ..model.ngrams import Ngrams
from ..model.ridge import MAX_NGRAMS, MAX_SUPPORT, ROWS_PER_BLOCK, SHARPNESS, SPELLING_WEIGHT
from ..vectors import Rows, Vectors
from .check import WrongLabel

RIDGE = 1.0  # smoother than a model's head, so that one wrong label does not vouch for another
RIVAL_WEIGHT = 0.25  # a right label often has a strong rival, but seldom no support of its own
MIN_SUSPICION = 0.02
MIN_EXAMPLES = 4  # in the intent; among fewer, any one may be unlike the others


def find_wrong_labels(
    examples: Sequence[Example], names: Sequence[Example], vectors: Vectors
) -> list[WrongLabel]:
    """Return the suspects, the likeliest first. `vectors` are of the examples, then the names."""
    rows = [*examples, *names]
    labels = np.array(labels_of(rows))
    intents = dict(zip(labels.tolist(), (row.intent for row in rows), strict=True))
    scores = _leave_one_out_scores([row.text for row in rows], labels, vectors)
    label_scores = scores[np.arange(len(rows)), labels]
    suspicion = (RIVAL_WEIGHT * scores.max(axis=1) - label_scores)[: len(examples)]
    sizes, best = count_by_intent(examples), scores.argmax(axis=1).tolist()
    return [
        WrongLabel(examples[row], intents[best[row]])
        for row in np.argsort(-suspicion, kind="stable").tolist()
        if suspicion[row] > MIN_SUSPICION
        and sizes[examples[row].intent] >= MIN_EXAMPLES
        and best[row] != labels[row]
        and OUT_OF_SCOPE not in (examples[row].intent, intents[best[row]])
    ]


def _leave_one_out_scores(texts: list[str], labels: Rows, vectors: Vectors) -> Vectors:
    """Return each row's score for each label, by a kernel ridge regression on the other rows."""
    _, spellings = Ngrams.fit_transform(texts, MAX_NGRAMS)
    support = np.array(balanced_rows(labels.tolist(), MAX_SUPPORT))

    def kernel(rows: Rows) -> Vectors:
        meaning = np.exp(SHARPNESS * (vectors[rows] @ vectors[support].T - 1))
        spelling = (spellings[rows] @ spellings[support].T).toarray()
        return np.asarray(meaning + SPELLING_WEIGHT * spelling)

    targets = np.eye(labels.max() + 1, dtype=np.float32)[labels[support]]
    inverse = np.linalg.inv(kernel(support) + RIDGE * np.eye(len(support), dtype=np.float32))
    weights = inverse @ targets
    blocks = np.array_split(np.arange(len(texts)), 1 + len(texts) // ROWS_PER_BLOCK)
    scores = np.vstack([kernel(rows) @ weights for rows in blocks])
    scores[support] = targets - weights / inverse.diagonal()[:, None]  # exact leave-one-out
    return scores
