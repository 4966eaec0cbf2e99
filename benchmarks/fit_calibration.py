"""Refit assets/calibration.json on validation episodes. Run it after any change to training."""

import argparse
import json
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
from scipy.optimize import brentq, minimize
from scipy.special import log_softmax
from sklearn.linear_model import LogisticRegression

from core import train
from core.examples.example import intents_of, names_as_examples
from core.model.calibration import CALIBRATION_FILE, SIGNS, Clusters
from core.model.head import HEADS
from core.training.recipe import PRESETS

from .episodes import Episode, episodes

# The default is as strict as it can be while answering this share of clean in-scope messages.
ANSWERED_BY_DEFAULT = 0.93
NEAR, FAR = -1, -2
CREDIT = (
    "Fitted by benchmarks/fit_calibration.py on non-test rows of BANKING77, CLINC150, HWU64, SNIPS, "
    "HINT3 and TREC, and on the model-written samples. docs/benchmarks.md credits each."
)


class Observed(NamedTuple):
    signs: np.ndarray
    scores: np.ndarray
    labels: np.ndarray  # an intent's column, NEAR or FAR


def observe(episode: Episode, preset: str, cache: Path) -> Observed:
    examples = list(dict.fromkeys(episode.examples))
    recipe = PRESETS[preset]
    rows = [*examples, *(names_as_examples(examples) if recipe.names else [])]
    texts = [*(query.text for query in episode.answerable), *episode.near, *episode.far]
    if not cache.exists():
        encode = train(examples, preset).encoder.encode
        np.savez(cache, rows=encode([row.text for row in rows]), texts=encode(texts))
    vectors = np.load(cache)
    scores, spelling = HEADS[recipe.head].fit(rows, vectors["rows"]).scores(texts, vectors["texts"])
    signs = Clusters(examples, vectors["rows"]).signs(vectors["texts"], scores, spelling)
    intents = intents_of(examples)
    labels = [intents.index(query.intent) for query in episode.answerable]
    labels += [NEAR] * len(episode.near) + [FAR] * len(episode.far)
    return Observed(signs, scores[:, : len(intents)], np.array(labels))


def fit_sharpness(observed: list[Observed]) -> np.ndarray:
    """Least log loss on the in-scope messages, with every episode counting equally."""

    def loss(weights: np.ndarray) -> float:
        total = 0.003 * float(weights[1:] @ weights[1:])
        for signs, scores, labels in observed:
            inside = labels >= 0
            logits = scores[inside] * np.exp(signs[inside] @ weights)[:, None]
            total -= log_softmax(logits, axis=1)[np.arange(inside.sum()), labels[inside]].mean()
        return total

    return np.asarray(minimize(loss, np.eye(len(SIGNS))[0] * 2.5).x)


def fit_trust(observed: list[Observed], clean: list[Observed]) -> np.ndarray:
    """A logistic model of “the best intent is right”, shifted so that one half is the default."""
    weights = []
    for _, scores, labels in observed:
        kinds = np.minimum(labels, 0)
        # The more intents a bot has, the less of its traffic falls outside them.
        outside = 0.2 * (10 / scores.shape[1]) ** 0.2
        weights.append(np.where(kinds == 0, 0.6, outside) / np.bincount(-kinds)[-kinds])
    model = LogisticRegression(C=10_000, fit_intercept=False, solver="newton-cholesky").fit(
        np.concatenate([one.signs for one in observed]).astype(float),
        np.concatenate([one.scores.argmax(axis=1) == one.labels for one in observed]),
        np.concatenate(weights),
    )
    trust = model.coef_[0]

    def surplus(shift: float) -> float:
        answered = [(one.signs[one.labels >= 0] @ trust + shift > 0).mean() for one in clean]
        return float(np.mean(answered)) - ANSWERED_BY_DEFAULT

    trust[0] += brentq(surplus, -5, 5)
    return np.asarray(trust)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--cache", type=Path, help="keeps the trained vectors between fittings")
    parser.add_argument("--preset", default="fast", help="paper fits its own head's weights")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="use every Nth episode")
    options = parser.parse_args()
    drawn = list(episodes(options.data))[:: options.every]
    with TemporaryDirectory() as scratch:
        cache = options.cache or Path(scratch)
        observed = [
            observe(one, options.preset, cache / f"{number}.npz")
            for number, one in enumerate(drawn)
        ]
    clean = [one for one, episode in zip(observed, drawn, strict=True) if "clinc" in episode.name]
    sharpness, trust = fit_sharpness(observed), fit_trust(observed, clean)
    weights = {"sharpness": sharpness.round(4).tolist(), "trust": trust.round(4).tolist()}
    content = json.loads(CALIBRATION_FILE.read_bytes())
    content |= {"source": CREDIT, "signs": SIGNS, PRESETS[options.preset].head: weights}
    CALIBRATION_FILE.write_text(json.dumps(content, indent=1) + "\n")
    print("Episode: in scope answered, near refused, far refused")
    for episode, (signs, _, labels) in zip(drawn, observed, strict=True):
        answered = signs @ trust > 0
        parts = answered[labels >= 0], ~answered[labels == NEAR], ~answered[labels == FAR]
        print(f"{episode.name}:", *(f"{part.mean():.0%}" if len(part) else "–" for part in parts))


if __name__ == "__main__":
    main()
