"""A run's answers, kept in its folder, so that its model reads no test message twice.

They hold no strictness, so they serve at any. Texts are kept as digests: a message that is deleted
from the project does not live on here.
"""

import json
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from hashlib import blake2b
from pathlib import Path
from typing import Any

from ..disk import write_whole
from ..model.prediction import Entity, Parts, Prediction, Request

FILE = "answers.json"
VERSION = 1  # raise it too when a release answers differently with the same model


def stored_answers(folder: Path, texts: Iterable[str]) -> dict[str, Prediction]:
    """The answers to those of the texts that the model in `folder` has read."""
    rows = _rows(folder)
    return {text: _prediction(text, *row) for text in texts if (row := rows.get(_key(text)))}


def store_answers(folder: Path, answers: Iterable[Prediction]) -> None:
    with suppress(OSError):  # on a full disk they are asked for again
        rows = _rows(folder) | {_key(one.text): _row(one) for one in answers}
        write_whole(folder / FILE, json.dumps({"version": VERSION, "rows": rows}).encode())


def _rows(folder: Path) -> dict[str, list[Any]]:
    with suppress(OSError, ValueError, KeyError, TypeError):  # absent or damaged: ask again
        state = (folder / FILE).stat()
        return _read(folder / FILE, state.st_ino, state.st_mtime_ns, state.st_size)
    return {}


@lru_cache(maxsize=8)
def _read(file: Path, *state: int) -> dict[str, list[Any]]:
    stored = json.loads(file.read_bytes())
    return dict(stored["rows"]) if stored["version"] == VERSION else {}


def _key(text: str) -> str:
    return blake2b(text.encode(errors="replace"), digest_size=12).hexdigest()


def _row(answer: Prediction) -> list[Any]:
    main, further, negated = answer.parts
    requests = [(r.intent, r.confidence, r.trust, r.start, r.start + len(r.text)) for r in further]
    figures = answer.best, answer.confidence, answer.trust, answer.truncated
    # A value that is the message's own words is not kept.
    entities = [
        e._replace(value="") if e.value == answer.text[e.start : e.end] else e
        for e in answer.entities
    ]
    return [*figures, main, requests, negated, *entities]


def _prediction(text: str, *row: Any) -> Prediction:
    best, confidence, trust, truncated, main, requests, negated, *found = row
    further = [
        Request(intent, share, text[start:end], sure, start)
        for intent, share, sure, start, end in requests
    ]
    parts = Parts(tuple(main), further, list(map(tuple, negated)))
    entities = [
        Entity(name, value or text[start:end], start, end) for name, value, start, end in found
    ]
    return Prediction(
        text, [best], [confidence], trust, truncated=truncated, parts=parts, entities=entities or ()
    )
