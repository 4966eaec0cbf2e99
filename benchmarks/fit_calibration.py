"""Refit assets/calibration.json on validation episodes. Run it after any change to training."""

import json
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import brentq, minimize
from scipy.special import log_softmax
from sklearn.linear_model import LogisticRegression

from core.model.calibration import CALIBRATION_FILE, SIGNS
from core.recipe import PRESETS, make_recipe

from .episodes import Episode, episodes
from .models import data_parser, on_every_core, trained

# The default is as strict as it can be while answering this share of clean in-scope messages.
ANSWERED_BY_DEFAULT = 0.94
# Refusing a message that would get the wrong intent is better, but still does not handle it.
WRONG_WEIGHT = 0.15
NEAR, FAR = -1, -2
CREDIT = (
    "Fitted by benchmarks/fit_calibration.py on non-test rows of BANKING77, CLINC150, HWU64, SNIPS, "
    "HINT3, MultiDoGO and TREC, and on the model-written samples. docs/benchmarks.md credits each."
)


class Observed(NamedTuple):
    signs: np.ndarray
    scores: np.ndarray
    labels: np.ndarray  # an intent's column, NEAR or FAR


def observe(episode: Episode, preset: str, keep: Path | None) -> Observed:
    named = dict.fromkeys(episode.name_only, "")
    classifier, _ = trained(episode.examples, make_recipe(preset, descriptions=named), keep)
    texts = [*(query.text for query in episode.answerable), *episode.near, *episode.far]
    _, scores, signs = classifier.evidence(texts)
    labels = [classifier.intents.index(query.intent) for query in episode.answerable]
    labels += [NEAR] * len(episode.near) + [FAR] * len(episode.far)
    return Observed(signs, scores[:, : len(classifier.intents)], np.array(labels))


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
        outside = 0.2 * (10 / scores.shape[1]) ** 0.3
        inside = 0.6 * np.where(scores.argmax(axis=1) == labels, 1, WRONG_WEIGHT)
        weights.append(np.where(kinds == 0, inside, outside) / np.bincount(-kinds)[-kinds])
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
    parser = data_parser(__doc__)
    parser.add_argument("--preset", default="fast", help="paper fits its own head's weights")
    parser.add_argument("--episodes", type=int, nargs="+", help="use only those with these numbers")
    options = parser.parse_args()
    drawn = list(episodes(options.data))
    drawn = [drawn[number] for number in options.episodes or range(len(drawn))]
    observed = on_every_core(observe, ((one, options.preset, options.keep) for one in drawn))
    clean = [
        one
        for one, episode in zip(observed, drawn, strict=True)
        if "clinc" in episode.name and not episode.name_only
    ]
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
