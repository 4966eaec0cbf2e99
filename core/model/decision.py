"""Decide a message's answer from the confidences of its requests."""

from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from ..vectors import Vectors
from .part_features import Flags
from .prediction import NOT_ALLOWED, UNSURE, Parts, Prediction, Request, trust_of
from .reader import Outline, Requests
from .scorer import Scored
from .traffic import TrafficHead

LABELLED_CONFIDENCE = 0.99
# Where the dialogue rules an intent out, its words may still be meant for an allowed one: “yes” is.
RULED_OUT_WEIGHT = 0.15


def decide(
    texts: Sequence[str],
    requests: Requests,
    intents: Sequence[str],
    traffic: TrafficHead | None,
    allowed: Flags | None,
) -> Iterator[Prediction]:
    """Yield each message's answer, at the default strictness and with no reply or entities."""
    main, further = (confidences_of(rows, traffic) for rows in (requests.main, requests.further))
    labels = [traffic.label_of(text) if traffic else None for text in texts]
    for row, label in enumerate(labels):
        if label:  # the user's word on this very message stands
            main[row] *= 1 - LABELLED_CONFIDENCE
            main[row] += LABELLED_CONFIDENCE * (np.array(intents, object) == label)
    reasons = requests.main.reasons.copy()
    if allowed is not None:
        reasons[main @ ~allowed > 0.5] = NOT_ALLOWED
        main, further = _among(main, allowed), further * allowed
    reasons[main.sum(axis=1) > 0.5] = UNSURE
    others = iter(further)
    rows = zip(texts, main.tolist(), trust_of(main).tolist(), requests.outlines, strict=True)
    for row, (text, confidences, trust, outline) in enumerate(rows):
        also: list[Request] = []
        if outline.further:
            chances = list(islice(others, len(outline.further)))
            also = _further_requests(text, outline, chances, intents, int(main[row].argmax()))
        parts = Parts(outline.main, [] if labels[row] else also, outline.declined)
        yield Prediction(
            text, intents, confidences, trust, parts=parts, reason_if_refused=reasons[row]
        )


def confidences_of(scored: Scored, traffic: TrafficHead | None) -> Vectors:
    """Return each text's chance of each intent, corrected by any labelled messages."""
    return traffic.confidences(scored) if traffic else scored.confidences


def _among(confidences: Vectors, allowed: Flags) -> Vectors:
    """Return the confidences, given that the dialogue allows only some intents."""
    lost = (1 - RULED_OUT_WEIGHT) * (confidences @ ~allowed)
    return np.asarray(confidences * allowed / (1 - lost[:, None]), dtype=np.float32)


def _further_requests(
    text: str, outline: Outline, confidences: list[Vectors], intents: Sequence[str], main: int
) -> list[Request]:
    requests: dict[int, Request] = {}
    for ((start, end), is_separate), row in zip(outline.further, confidences, strict=True):
        best = int(row.argmax())
        chance = min(is_separate, float(row[best]))
        if best != main and chance:
            requests.setdefault(
                best, Request(intents[best], chance, text[start:end], chance, start)
            )
    return list(requests.values())
