"""Label unlabelled messages with a teacher, and choose those that are safe to learn from."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from ..examples.example import OUT_OF_SCOPE, balanced_rows, labels_of, rows_by_intent
from ..model.classifier import Classifier
from ..model.scorer import Scored
from ..vectors import Rows, Vectors, nearest_rows, sigmoid, unit

NEIGHBOURS = 15
MAX_VOTING_EXAMPLES = 5000
NEIGHBOUR_WEIGHT = 0.85  # against the teacher's own view of a message
PASSES, BALANCING_PASSES = 15, 3
MIN_CONFIDENCE = 0.7
MIN_IN_SCOPE = 0.7
# In a log with few plainly on-topic messages, those that pass are mostly the teacher's mistakes.
PLAINLY_IN_SCOPE, MIN_PLAIN_SHARE = 0.8, 0.25


class PseudoLabels(NamedTuple):
    labels: Rows  # each message's position in the teacher's intents
    passed: np.ndarray  # whether it got through every filter


def label(teacher: Classifier, scored: Scored) -> PseudoLabels:
    confidences, in_scope = propagate(teacher, scored)
    labels = confidences.argmax(axis=1)
    sharpened = confidences**2  # averaging over neighbours has flattened them
    sure = (sharpened.max(axis=1) >= MIN_CONFIDENCE * sharpened.sum(axis=1)) & (
        in_scope >= MIN_IN_SCOPE
    )
    sure &= np.mean(in_scope > PLAINLY_IN_SCOPE) >= MIN_PLAIN_SHARE
    longest = max(len(example.text) for example in teacher.examples)
    short = np.array([len(text) <= longest for text in scored.texts])
    return PseudoLabels(labels, sure & short & _at_usual_distance(teacher, scored.vectors, labels))


def propagate(teacher: Classifier, scored: Scored) -> tuple[Vectors, Vectors]:
    """Let neighbours vote on each message's intent, and on whether it has one at all.

    An off-topic message that the teacher lets through is outvoted by the refused ones around it.
    """
    messages, intents = len(scored.texts), len(teacher.intents)
    labels = np.array(labels_of(teacher.examples))
    voters = balanced_rows(labels.tolist(), MAX_VOTING_EXAMPLES)
    known = np.eye(intents + 1, dtype=np.float32)[labels[voters]]
    known[:, -1] = 1 - known[:, -1]  # the last column is the chance of being in scope
    own = np.vstack([np.column_stack([scored.shares, sigmoid(scored.in_scope)]), known])
    votes = _votes(np.vstack([scored.vectors, teacher.vectors[voters]]))
    beliefs = own
    for number in range(PASSES):
        beliefs = NEIGHBOUR_WEIGHT * (votes @ beliefs) + (1 - NEIGHBOUR_WEIGHT) * own
        beliefs[messages:] = known
        if number < BALANCING_PASSES:
            # A teacher with few examples has favourites, and self-training would feed them.
            sizes = beliefs[:, -1] @ beliefs[:, :-1]
            own[:messages, :-1] *= np.clip(np.median(sizes) / sizes, 0.5, 2)
            own[:messages, :-1] /= own[:messages, :-1].sum(axis=1, keepdims=True)
    return beliefs[:messages, :-1], beliefs[:messages, -1]


def _votes(vectors: Vectors) -> csr_array:
    """Each row shares out one vote among its neighbours, the nearest getting most."""
    rows, cosines = nearest_rows(vectors, NEIGHBOURS)
    starts = np.arange(len(vectors) + 1) * rows.shape[1]
    links = csr_array((np.exp(10 * cosines).ravel(), rows.ravel(), starts), (len(vectors),) * 2)
    links = links + links.T
    return csr_array(links / links.sum(axis=1)[:, None])


def _at_usual_distance(teacher: Classifier, vectors: Vectors, labels: Rows) -> np.ndarray:
    """Whether each is from half to twice as far from its intent's centre as the examples are."""
    rows = rows_by_intent(example.intent for example in teacher.examples)
    rows.pop(OUT_OF_SCOPE, None)
    members = [teacher.vectors[own] for own in rows.values()]
    centres = unit(np.stack([own.mean(axis=0) for own in members]))
    usual = np.concatenate(
        [np.linalg.norm(own - centre, axis=1) for own, centre in zip(members, centres, strict=True)]
    )
    if usual.max() < 1e-3:  # one example each says nothing of how wide an intent is
        return np.ones(len(labels), dtype=bool)
    distances = np.linalg.norm(vectors - centres[labels], axis=1)
    return np.asarray((usual.min() / 2 <= distances) & (distances <= 2 * usual.max()))
