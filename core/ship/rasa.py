"""Answers in the shape that Rasa expects of an NLU server."""

import re
from collections.abc import Container
from typing import Any

from pydantic import BaseModel, TypeAdapter, ValidationError

from ..model.prediction import Prediction

FALLBACK, RANKED = "nlu_fallback", 10
EXTRACTOR = "Tenshot"
PAYLOAD = re.compile(r"/(?P<intent>[^{@]+)(?:@(?P<confidence>[0-9.]+))?(?P<entities>\{.+\})?")
ENTITIES = TypeAdapter(dict[str, Any])


class RasaIntent(BaseModel):
    name: str
    confidence: float


class RasaParse(BaseModel):
    text: str
    intent: RasaIntent
    entities: list[dict[str, Any]]
    intent_ranking: list[RasaIntent]


def from_prediction(answer: Prediction) -> RasaParse:
    # Like Rasa's own fallback, a refusal leads the ranking with the threshold as its confidence.
    ranked = [(FALLBACK, answer.strictness)] * (answer.intent is None)
    ranked += answer.ranking[:RANKED]
    ranking = [RasaIntent(name=name, confidence=share) for name, share in ranked]
    entities = [one._asdict() | {"extractor": EXTRACTOR} for one in answer.entities]
    return RasaParse(text=answer.text, intent=ranking[0], entities=entities, intent_ranking=ranking)


def from_payload(text: str, intents: Container[str]) -> RasaParse | None:
    """What a button's `/intent@0.9{"entity": "value"}` says, which Rasa leaves to the server."""
    text = text.strip()
    if not (match := PAYLOAD.match(text)):
        return None
    # A button's intent, such as /restart, need not be the model's; but a sentence is no name.
    name = match["intent"].strip()
    if name not in intents and len(name.split()) != 1:
        return None
    intent = RasaIntent(name=name, confidence=_confidence(match["confidence"]))
    return RasaParse(text=text, intent=intent, entities=_entities(match), intent_ranking=[intent])


def _confidence(written: str | None) -> float:
    try:
        return min(float(written or 1), 1)
    except ValueError:
        return 0


def _entities(match: re.Match[str]) -> list[dict[str, Any]]:
    try:
        given = ENTITIES.validate_json(match["entities"] or "{}")
    except ValidationError:  # Rasa too goes on without them
        return []
    start, end = match.span("entities")
    return [
        {"entity": entity, "value": value, "start": start, "end": end}
        for entity, values in given.items()
        for value in (values if isinstance(values, list) else [values])
    ]
