"""Train the benchmarks' models, a process to each core, and share them between benchmarks."""

import argparse
import hashlib
import json
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from joblib import Parallel, delayed

from core import Example, load
from core.api import run_training
from core.evaluation.scores import score
from core.model.calibration import shipped_calibration
from core.model.classifier import Classifier
from core.model.encoders import TextEncoder
from core.progress import silent
from core.recipe import Recipe
from core.text.sameness import normalise
from core.vectors import Vectors

Result = TypeVar("Result")


def data_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path)
    parser.add_argument("--keep", type=Path, help="a folder for finished runs, to resume from")
    return parser


def on_every_core(work: Callable[..., Result], jobs: Iterable[tuple[Any, ...]]) -> list[Result]:
    """Run the jobs in processes, which use the cores better than one model's threads do."""
    return list(Parallel(n_jobs=-1, batch_size=1)(delayed(work)(*job) for job in jobs))


def trained(examples: list[Example], recipe: Recipe, keep: Path | None) -> tuple[Classifier, float]:
    """Return a model, and the seconds that it took from a loaded encoder."""
    key = hashlib.sha256(json.dumps([examples, asdict(recipe)]).encode()).hexdigest()[:20]
    if keep and (keep / key / "seconds").exists():
        calibration = shipped_calibration(recipe.head, recipe.encoder)
        model = replace(load(keep / key), calibration=calibration)
        return model, float((keep / key / "seconds").read_text())
    classifier, _, seconds, *_ = run_training(examples, recipe, "auto", silent)
    if keep:
        classifier.save(keep / key)
        (keep / key / "seconds").write_text(str(seconds))
    return classifier, seconds


def accuracy_on(model: Classifier, rows: list[Example]) -> float:
    """Return the top-ranked intent's accuracy on every row, as published results count it."""
    scores = score(rows, model.predict_lazily([row.text for row in rows]))
    assert scores and scores.accuracy is not None
    return scores.accuracy


class CachedVectors:
    """It stands in for a model's encoder, and encodes each text only once, in float32."""

    def __init__(self, encoder: TextEncoder) -> None:
        self.kind, self.tokens, self.save = encoder.kind, encoder.tokens, encoder.save
        self._encoder = encoder
        self._known: dict[str, Vectors] = {}

    def in_int8(self) -> None:
        return None

    def encode(self, texts: Sequence[str]) -> Vectors:
        texts = list(map(normalise, texts))
        new = [text for text in texts if text not in self._known]
        self._known.update(zip(new, vectors := self._encoder.encode(new), strict=True))
        return np.array([self._known[text] for text in texts]) if texts else vectors
