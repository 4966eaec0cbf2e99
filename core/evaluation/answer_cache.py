"""Keep a model's answers in its folder, so that it reads no test message or log twice.

They hold no strictness, so they serve at any. Texts are kept as digests: a message that is deleted
from the project does not live on here.
"""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from hashlib import blake2b
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..model.classifier import Classifier
from ..model.decision import decide
from ..model.prediction import Entity, Parts, Prediction, Request
from ..model.traffic import Label
from ..progress import Report, blocks

FILE = "answers-3.sqlite"  # the number changes when a release answers differently with one model
EARLIER_FILES = ("answers.json", "log-2.safetensors", "heard-1.safetensors", "answers-2.sqlite")
_TABLE = """CREATE TABLE IF NOT EXISTS answers
(key BLOB, labels TEXT, has_entities INTEGER, answer TEXT, vector BLOB, PRIMARY KEY (labels, key))"""
# The answers under a few sets of labels are kept, such as the pinned version's and the latest.
_PRUNE = """DELETE FROM answers WHERE labels IN
(SELECT labels FROM answers GROUP BY labels ORDER BY max(rowid) DESC LIMIT -1 OFFSET 4)"""

Vector = NDArray[np.float16]  # of a message's main request, in half the memory


def stored_answers(
    folder: Path, texts: Iterable[str], labels: Sequence[Label] = ()
) -> dict[str, Prediction]:
    """Return the answers to those of the texts that the model has read with these labels."""
    stored = _stored(folder, labels_digest(labels), texts, with_entities=True)
    return {text: answer for text, (answer, _) in stored.items()}


def answers_and_vectors(
    model: Classifier,
    folder: Path | None,
    texts: Sequence[str],
    report: Report,
    *,
    with_entities: bool = True,
) -> list[tuple[Prediction, Vector]]:
    """Return `predict`'s answers in brief, and read only what is not stored. Cancelling loses none."""
    digest = labels_digest(model.labels)
    with_entities = with_entities or not model.recipe.annotations
    known = _stored(folder, digest, texts, with_entities) if folder else {}
    new = [text for text in dict.fromkeys(texts) if text not in known]
    for block in blocks(new, report, "Reading the messages"):
        requests = model.read(block)
        if with_entities:
            answers = model.answers_to(block, requests)
        else:
            answers = list(decide(block, requests, model.intents, model.traffic, None))
        vectors = requests.main.vectors.astype(np.float16)
        read = list(zip(map(Prediction.briefly, answers), vectors, strict=True))
        known |= zip(block, read, strict=True)
        if folder:
            _store(folder, digest, with_entities, read)
    return [(known[text][0].at(model.recipe.strictness), known[text][1]) for text in texts]


def labels_digest(labels: Sequence[Label]) -> str:
    """Return a short text that is the same only for the same labels, in the same order."""
    return blake2b(json.dumps(labels).encode(), digest_size=8).hexdigest()


def clear_answers(folder: Path) -> None:
    for name in (FILE, *EARLIER_FILES):
        (folder / name).unlink(missing_ok=True)


@contextmanager
def _opened(folder: Path) -> Iterator[sqlite3.Connection]:
    with closing(sqlite3.connect(folder / FILE, timeout=30)) as connection, connection:
        connection.execute("PRAGMA synchronous = OFF")  # a damaged file is only made again
        connection.execute(_TABLE)
        yield connection


def _stored(
    folder: Path, digest: str, texts: Iterable[str], with_entities: bool
) -> dict[str, tuple[Prediction, Vector]]:
    query = "SELECT answer, vector FROM answers WHERE key = ? AND labels = ? AND has_entities >= ?"
    found = {}
    with suppress(sqlite3.Error), _opened(folder) as connection:
        for text in texts:
            for row, vector in connection.execute(query, [_key(text), digest, with_entities]):
                found[text] = _from_row(text, *json.loads(row)), np.frombuffer(vector, np.float16)
    return found


def _store(
    folder: Path, digest: str, has_entities: bool, read: list[tuple[Prediction, Vector]]
) -> None:
    rows = [
        (_key(answer.text), digest, has_entities, json.dumps(_to_row(answer)), vector.tobytes())
        for answer, vector in read
    ]
    try:
        with _opened(folder) as connection:
            connection.executemany("INSERT OR REPLACE INTO answers VALUES (?, ?, ?, ?, ?)", rows)
            connection.execute(_PRUNE)
    except sqlite3.Error:  # a full disk or a damaged file: they are read again next time
        with suppress(OSError):
            clear_answers(folder)


def _key(text: str) -> bytes:
    return blake2b(text.encode(errors="surrogatepass"), digest_size=12).digest()


def _to_row(answer: Prediction) -> list[Any]:
    main, further, negated = answer.parts
    requests = [(r.intent, r.confidence, r.trust, r.start, r.start + len(r.text)) for r in further]
    # A value that is the message's own words is not kept.
    entities = [
        e._replace(value="") if e.value == answer.text[e.start : e.end] else e
        for e in answer.entities
    ]
    ranking = answer.intents, answer.confidences, answer.trust
    return [ranking, answer.truncated, answer.reason_if_refused, main, requests, negated, entities]


def _from_row(text: str, *row: Any) -> Prediction:
    (intents, confidences, trust), truncated, reason, main, requests, negated, found = row
    further = [
        Request(intent, confidence, text[start:end], request_trust, start)
        for intent, confidence, request_trust, start, end in requests
    ]
    entities = [Entity(*entity) for entity in found]
    return Prediction(
        text,
        intents,
        confidences,
        trust,
        truncated=truncated,
        parts=Parts(tuple(main), further, list(map(tuple, negated))),
        entities=[e._replace(value=e.value or text[e.start : e.end]) for e in entities] or (),
        reason_if_refused=reason,
    )
