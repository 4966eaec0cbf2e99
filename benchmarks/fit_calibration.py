"""Refit assets/calibration.json on validation episodes. Run it after any change to training."""

import json
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax
from sklearn.linear_model import LogisticRegression

from core.model.calibration import CALIBRATION_FILE, FEATURES
from core.recipe import PRESETS, make_recipe

from .episodes import Episode, episodes
from .models import data_parser, on_every_core, trained

# The traffic that a bot is assumed to get until its labels say otherwise: in scope, near and far.
SHARES = np.array([0.67, 0.27, 0.06])
NEAR, FAR = -1, -2
CREDIT = (
    "Fitted by benchmarks/fit_calibration.py on non-test rows of BANKING77, CLINC150, HWU64, SNIPS, "
    "HINT3, MultiDoGO and TREC, and on the model-written samples. docs/benchmarks.md credits each."
)


class Observed(NamedTuple):
    features: np.ndarray
    scores: np.ndarray
    labels: np.ndarray  # an intent's column, NEAR or FAR


def observe(episode: Episode, preset: str, keep: Path | None) -> Observed:
    named = dict.fromkeys(episode.name_only, "")
    classifier, _ = trained(episode.examples, make_recipe(preset, descriptions=named), keep)
    texts = [*(query.text for query in episode.answerable), *episode.near, *episode.far]
    *_, scores, features = classifier.scorer.features(texts)
    labels = [classifier.intents.index(query.intent) for query in episode.answerable]
    labels += [NEAR] * len(episode.near) + [FAR] * len(episode.far)
    return Observed(features, scores[:, : len(classifier.intents)], np.array(labels))


def fit_sharpness(observed: list[Observed]) -> np.ndarray:
    """Return the weights with the least log loss on in-scope messages. Episodes count equally."""

    def loss(weights: np.ndarray) -> float:
        total = 0.003 * float(weights[1:] @ weights[1:])
        for features, scores, labels in observed:
            inside = labels >= 0
            logits = scores[inside] * np.exp(features[inside] @ weights)[:, None]
            total -= log_softmax(logits, axis=1)[np.arange(inside.sum()), labels[inside]].mean()
        return total

    return np.asarray(minimize(loss, np.eye(len(FEATURES))[0] * 2.5).x)


def fit_scope(observed: list[Observed]) -> np.ndarray:
    """Return the weights of a logistic model of “this message has an intent”."""
    weights = []
    for *_, labels in observed:
        kinds = -np.minimum(labels, 0)
        weights.append(SHARES[kinds] / np.bincount(kinds)[kinds])
    model = LogisticRegression(C=1000, fit_intercept=False, solver="newton-cholesky").fit(
        np.concatenate([episode.features for episode in observed]).astype(float),
        np.concatenate([episode.labels >= 0 for episode in observed]),
        np.concatenate(weights),
    )
    return np.asarray(model.coef_[0])


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--preset", default="fast", help="paper fits its own head's weights")
    parser.add_argument("--episodes", type=int, nargs="+", help="use only those with these numbers")
    options = parser.parse_args()
    drawn = list(episodes(options.data))
    drawn = [drawn[number] for number in options.episodes or range(len(drawn))]
    observed = on_every_core(observe, ((row, options.preset, options.keep) for row in drawn))
    sharpness, trust = fit_sharpness(observed), fit_scope(observed)
    weights = {"sharpness": sharpness.round(4).tolist(), "trust": trust.round(4).tolist()}
    content = json.loads(CALIBRATION_FILE.read_bytes())
    content |= {"source": CREDIT, "features": FEATURES, PRESETS[options.preset].head: weights}
    CALIBRATION_FILE.write_text(json.dumps(content, indent=1) + "\n")


if __name__ == "__main__":
    main()
