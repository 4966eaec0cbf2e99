"""Give answers in the shape that Rasa expects of an NLU server."""

import re
from collections import defaultdict
from collections.abc import Container
from typing import Any

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from ..model.prediction import Entity, Prediction, Ranked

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
    response_selector: dict[str, Any] | None = Field(
        None, description="Present if the model has retrieval intents, such as faq/hours."
    )


def from_prediction(answer: Prediction) -> RasaParse:
    """Return the answer with each retrieval intent, such as `faq/hours`, under its base name."""
    members: dict[str, list[Ranked]] = defaultdict(list)
    for ranked in answer.ranking:
        members[_base_name(ranked.intent)].append(ranked)
    # Like Rasa's own fallback, a refusal leads the ranking with the threshold as its confidence.
    ranking = [RasaIntent(name=FALLBACK, confidence=answer.strictness)] * (answer.intent is None)
    ranking += [
        RasaIntent(name=name, confidence=group[0].confidence)
        for name, group in list(members.items())[:RANKED]
    ]
    groups = {name: group for name, group in members.items() if group[0].intent != name}
    return RasaParse(
        text=answer.text,
        intent=ranking[0],
        entities=[_rasa_entity(entity) for entity in answer.entities],
        intent_ranking=ranking,
        response_selector=_response_selector(groups),
    )


def from_payload(text: str, intents: Container[str]) -> RasaParse | None:
    """Return what a button's `/intent@0.9{"entity": "value"}` says, as Rasa leaves it to us."""
    text = text.strip()
    if not (match := PAYLOAD.match(text)):
        return None
    # A button's intent, such as /restart, need not be the model's; but a sentence is no name.
    name = match["intent"].strip()
    if name not in intents and len(name.split()) != 1:
        return None
    intent = RasaIntent(name=_base_name(name), confidence=_confidence(match["confidence"]))
    groups = {intent.name: [Ranked(name, intent.confidence)]} if intent.name != name else {}
    return RasaParse(
        text=text,
        intent=intent,
        entities=_entities(match),
        intent_ranking=[intent],
        response_selector=_response_selector(groups),
    )


def _rasa_entity(entity: Entity) -> dict[str, Any]:
    fields = entity._asdict() | {"extractor": EXTRACTOR}
    if entity.role is None:  # Rasa leaves the key out
        del fields["role"]
    return fields


def _base_name(intent: str) -> str:
    base, _, key = intent.partition("/")
    return base if base and key and "/" not in key else intent


def _response_selector(groups: dict[str, list[Ranked]]) -> dict[str, Any] | None:
    """Return what Rasa's ResponseSelector would: the response that each base name's rule gives."""
    selected = {
        name: {
            "response": {
                "intent_response_key": group[0].intent,
                "utter_action": f"utter_{group[0].intent}",
                "confidence": group[0].confidence,
            },
            "ranking": [
                {"intent_response_key": intent, "confidence": confidence}
                for intent, confidence in group[:RANKED]
            ],
        }
        for name, group in groups.items()
    }
    return {"all_retrieval_intents": list(groups), **selected} if groups else None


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
