"""Serve a model over HTTP. It keeps no state, so any number of replicas can share the traffic."""

import socket
from collections.abc import Callable, Hashable, Sequence
from typing import Annotated, Literal

import uvicorn
from fastapi import Depends, FastAPI, HTTPException, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, Response
from fastapi.security import HTTPBearer
from fastapi_offline import FastAPIOffline
from pydantic import BaseModel, Field
from pydantic_core import to_json

from ..errors import TenshotError
from ..examples.limits import MAX_INTENTS, MAX_TEXT_LENGTH
from ..model.classifier import Classifier
from ..model.prediction import Prediction
from ..model.values.moment import parse_moment
from . import rasa
from .access import RASA_PATH, AccessCheck, is_loopback
from .batching import Batcher
from .connection import TimedConnection

MAX_TEXTS = 1000
MIN_TOKEN_LENGTH = 16

Text = Annotated[str, Field(max_length=MAX_TEXT_LENGTH, examples=["where is my parcel?"])]


class DialogueTurn(BaseModel):
    among: list[Text] | None = Field(
        None, max_length=MAX_INTENTS, description="The only intents that the dialogue allows now."
    )
    now: str | None = Field(
        None,
        max_length=100,
        description="What “tomorrow” counts from: a moment in ISO 8601, or a time zone's name.",
        examples=["2027-05-03T17:30+02:00"],
    )


class TextRequest(DialogueTurn):
    text: Text


class BatchRequest(DialogueTurn):
    texts: list[Text] = Field(max_length=MAX_TEXTS, fail_fast=True)


class RankedIntent(BaseModel):
    intent: str
    confidence: float


class FurtherRequest(RankedIntent):
    text: str


class FoundEntity(BaseModel):
    entity: str
    value: str = Field(description="The listed or normalised value, or else the words themselves.")
    start: int = Field(description="In Unicode characters of the text as it was sent.")
    end: int = Field(description="Exclusive.")
    role: str | None = Field(description="The value's part in the sentence, such as from or to.")


class Answer(BaseModel):
    text: str
    intent: str | None = Field(description="Null when the text is refused.")
    confidence: float = Field(description="The chance that the likeliest intent is right.")
    action: Literal["answer", "ask", "hand_over"]
    choices: list[str] = Field(description="The intents to offer when the action is to ask.")
    reason: str | None = Field(description="Why the text was refused, such as off_topic.")
    trust: float = Field(description="The highest strictness at which the text is answered.")
    reply: str | None = Field(description="The reply to this intent or refusal, if it has one.")
    ranking: list[RankedIntent]
    also: list[FurtherRequest] = Field(description="Further requests in the same message.")
    entities: list[FoundEntity]
    note: str | None = Field(None, description="Present if the text was cut.")


class Answers(BaseModel):
    answers: list[Answer]


def make_app(model: Classifier, address: str, hosts: Sequence[str], token: str | None) -> FastAPI:
    app = FastAPIOffline(title="Tenshot", redoc_url=None)  # its docs page needs no other site
    app.add_middleware(AccessCheck, address, hosts, token)
    app.exception_handler(RequestValidationError)(_name_the_cause)
    batcher = Batcher(model)
    # This only tells the docs page of the token, which `AccessCheck` checks.
    documented = [Depends(HTTPBearer(auto_error=False))] if token else []

    async def answer_texts(texts: list[str], turn: DialogueTurn) -> list[Prediction]:
        options: dict[str, Hashable] = {}
        try:
            if turn.among is not None:
                model.allowed_intents(turn.among)
                options["among"] = frozenset(turn.among)
            if turn.now is not None:
                # To the minute, as times are, so that requests can still share a batch.
                options["now"] = parse_moment(turn.now).replace(second=0, microsecond=0)
        except TenshotError as error:
            raise HTTPException(422, str(error)) from error
        return await batcher.predict(texts, **options)

    @app.get("/health")
    async def health() -> dict[str, str]:
        return {"status": "ok"}

    @app.post("/predict", response_model=Answer, dependencies=documented)
    async def predict(message: TextRequest) -> Response:
        [answer] = await answer_texts([message.text], message)
        return _json_response(answer.to_dict())

    @app.post("/predict/batch", response_model=Answers, dependencies=documented)
    async def predict_batch(messages: BatchRequest) -> Response:
        answers = await answer_texts(messages.texts, messages)
        return _json_response({"answers": [answer.to_dict() for answer in answers]})

    @app.post(RASA_PATH, dependencies=documented, response_model_exclude_defaults=True)
    async def parse_as_rasa(message: TextRequest) -> rasa.RasaParse:
        if payload := rasa.from_payload(message.text, model.intents):
            return payload
        [answer] = await answer_texts([message.text], message)
        return rasa.from_prediction(answer)

    return app


def check_token(address: str, token: str | None) -> None:
    if not is_loopback(address) and len(token or "") < MIN_TOKEN_LENGTH:
        raise TenshotError(
            f"Other computers could reach “{address}”; set TENSHOT_TOKEN to a secret of at least "
            f"{MIN_TOKEN_LENGTH} characters, which clients must then send."
        )


def run(app: FastAPI, address: str, port: int, announce: Callable[[int], None]) -> None:
    family = socket.AF_INET6 if ":" in address else socket.AF_INET
    try:
        listener = socket.create_server((address, port), family=family, backlog=2048)
    except (OSError, OverflowError) as error:
        raise TenshotError(
            f"Tenshot cannot listen on “{address}”, port {port} ({error}); choose another."
        ) from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each reply waits 40 ms
    announce(listener.getsockname()[1])
    # No access log, which would hold any token that a client puts in the address.
    config = uvicorn.Config(
        app, http=TimedConnection, log_level="warning", access_log=False, ws="none"
    )
    uvicorn.Server(config).run([listener])


def _json_response(content: object) -> Response:
    return Response(to_json(content), media_type="application/json")  # faster than `json`


async def _name_the_cause(request: Request, error: RequestValidationError) -> JSONResponse:
    """Return the cause in one sentence, which unlike the usual list does not echo the input."""
    problem = error.errors()[0]
    if problem["type"] == "json_invalid":
        cause = f"The body is not valid JSON, at character {problem['loc'][-1]}"
    elif len(problem["loc"]) == 1:
        cause = "The body must be a JSON object, sent with “Content-Type: application/json”"
    else:
        cause = f"“{'.'.join(map(str, problem['loc'][1:]))}”: {problem['msg']}"
    return JSONResponse({"detail": f"{cause}."}, 422)
