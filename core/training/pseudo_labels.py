"""Label unlabelled messages with a teacher, and choose those that are safe to learn from."""

import numpy as np
from scipy.sparse import csr_array

from ..examples.example import balanced_rows, labels_of
from ..model.classifier import Classifier
from ..model.scorer import Scored
from ..vectors import Rows, Vectors, nearest_rows, sigmoid

NEIGHBOURS = 15
MAX_VOTING_EXAMPLES = 5000
NEIGHBOUR_WEIGHT = 0.85  # against the teacher's own view of a message
PASSES, BALANCING_PASSES = 15, 3
MIN_CONFIDENCE = 0.7
MIN_IN_SCOPE = 0.7
# In a log with few plainly on-topic messages, those that pass are mostly the teacher's mistakes.
PLAINLY_IN_SCOPE, MIN_PLAIN_SHARE = 0.8, 0.25


def pseudo_label(teacher: Classifier, scored: Scored) -> tuple[Rows, np.ndarray]:
    """Return each message's column among the teacher's intents, and whether that is safe to learn."""
    confidences, in_scope = propagate(teacher, scored)
    labels = confidences.argmax(axis=1)
    sharpened = confidences**2  # averaging over neighbours has flattened them
    sure = sharpened.max(axis=1) >= MIN_CONFIDENCE * sharpened.sum(axis=1)
    sure &= in_scope >= MIN_IN_SCOPE
    sure &= np.mean(in_scope > PLAINLY_IN_SCOPE) >= MIN_PLAIN_SHARE
    longest = max(len(example.text) for example in teacher.examples)
    short = np.array([len(text) <= longest for text in scored.texts])
    return labels, sure & short & _at_usual_distance(teacher, scored.vectors, labels)


def propagate(teacher: Classifier, scored: Scored) -> tuple[Vectors, Vectors]:
    """Return each message's chance of each intent, and of having any, after its neighbours vote.

    An off-topic message that the teacher lets through is outvoted by the refused ones around it.
    """
    messages, intents = len(scored.texts), len(teacher.intents)
    labels = np.array(labels_of(teacher.examples))
    voters = balanced_rows(labels.tolist(), MAX_VOTING_EXAMPLES)
    known = np.eye(intents + 1, dtype=np.float32)[labels[voters]]
    known[:, -1] = 1 - known[:, -1]  # the last column is the chance of being in scope
    prior = np.vstack([np.column_stack([scored.shares, sigmoid(scored.in_scope)]), known])
    votes = _votes(np.vstack([scored.vectors, teacher.vectors[voters]]))
    beliefs = prior
    for number in range(PASSES):
        beliefs = NEIGHBOUR_WEIGHT * (votes @ beliefs) + (1 - NEIGHBOUR_WEIGHT) * prior
        beliefs[messages:] = known
        if number < BALANCING_PASSES:
            # A teacher with few examples has favourites, and self-training would feed them.
            sizes = beliefs[:, -1] @ beliefs[:, :-1]
            prior[:messages, :-1] *= np.clip(np.median(sizes) / sizes, 0.5, 2)
            prior[:messages, :-1] /= prior[:messages, :-1].sum(axis=1, keepdims=True)
    return beliefs[:messages, :-1], beliefs[:messages, -1]


def _votes(vectors: Vectors) -> csr_array:
    """Return the weight of each row's neighbours. They sum to one, and the nearest weighs most."""
    rows, cosines = nearest_rows(vectors, NEIGHBOURS)
    starts = np.arange(len(vectors) + 1) * rows.shape[1]
    links = csr_array((np.exp(10 * cosines).ravel(), rows.ravel(), starts), (len(vectors),) * 2)
    links = links + links.T
    return csr_array(links / links.sum(axis=1)[:, None])


def _at_usual_distance(teacher: Classifier, vectors: Vectors, labels: Rows) -> np.ndarray:
    """Return whether each is from half to twice as far from its centre as the examples are."""
    members, centres = teacher.scorer.clusters.members, teacher.scorer.clusters.centres
    offsets = np.concatenate([rows - centres[intent] for intent, rows in enumerate(members)])
    usual = np.linalg.norm(offsets, axis=1)
    if usual.max() < 1e-3:  # one example each says nothing of how wide an intent is
        return np.ones(len(labels), dtype=bool)
    distances = np.linalg.norm(vectors - centres[labels], axis=1)
    return np.asarray((usual.min() / 2 <= distances) & (distances <= 2 * usual.max()))
