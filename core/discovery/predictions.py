"""What a model made of each message, kept so that it reads none twice."""

from collections.abc import Sequence
from contextlib import suppress
from hashlib import blake2b
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.numpy import load_file, save

from ..disk import write_whole
from ..model.classifier import Classifier
from ..progress import Report, blocks
from ..vectors import Rows, Vectors

CHOICES = 5


class LogPredictions(NamedTuple):
    """A row for each message."""

    halves: NDArray[np.float16]  # the vectors, in half the memory
    choices: Rows  # (messages, CHOICES): the likeliest intents, best first
    confidences: Vectors  # (messages, CHOICES)
    trust: Vectors
    is_mixed: NDArray[np.bool_]  # it holds a further or a declined request

    def vectors(self, rows: Rows) -> Vectors:
        return self.halves[rows].astype(np.float32)

    def take(self, rows: Rows) -> "LogPredictions":
        return LogPredictions._make(column[rows] for column in self)


def predict_log(
    model: Classifier, texts: Sequence[str], report: Report, cache: Path | None
) -> LogPredictions:
    """Predict the texts that `cache`, a file of this model's, lacks. Cancelling loses none."""
    keys = list(map(_key, texts))
    known, parts = _cached(cache)
    present, cached = set(known), len(known)
    new = [text for text, key in zip(texts, keys, strict=True) if key not in present]
    try:
        for block in blocks(new, report, "Reading the messages"):
            vectors, confidences, trust, read = model.judge(block)
            choices = np.argsort(-confidences, axis=1, kind="stable")[:, :CHOICES].copy()
            shares = np.take_along_axis(confidences, choices, axis=1)
            mixed = np.array([bool(one.further or one.negated) for one in read])
            parts.append(LogPredictions(vectors.astype(np.float16), choices, shares, trust, mixed))
            known += map(_key, block)
    finally:
        everything = (
            LogPredictions(*map(np.concatenate, zip(*parts, strict=True))) if parts else None
        )
        if cache and everything and len(known) > cached:
            with suppress(OSError):  # on a full disk they are read again next time
                write_whole(cache, save(everything._asdict() | {"keys": np.array(known)}))
    assert everything
    row_of = dict(zip(known, range(len(known)), strict=True))
    return everything.take(np.array([row_of[key] for key in keys]))


def _cached(cache: Path | None) -> tuple[list[int], list[LogPredictions]]:
    with suppress(OSError, SafetensorError):
        if cache:
            stored = load_file(cache)
            return stored.pop("keys").tolist(), [LogPredictions(**stored)]
    return [], []


def _key(text: str) -> int:
    return int.from_bytes(blake2b(text.encode(errors="replace"), digest_size=7).digest())
