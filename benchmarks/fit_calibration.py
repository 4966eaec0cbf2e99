"""Refit assets/calibration.json on validation episodes. Run it after any change to training."""

import json
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax
from sklearn.linear_model import LogisticRegression

from core.model.calibration import CALIBRATION_FILE, FEATURES
from core.recipe import MULTILINGUAL, PRESETS, Recipe, with_settings

from .episodes import Episode, episodes, foreign_episodes
from .models import data_parser, on_every_core, trained

# The traffic that a bot is assumed to get until its labels say otherwise: in scope, near and far.
SHARES = np.array([0.67, 0.27, 0.06])
NEAR, FAR = -1, -2
# The numbers of the English episodes that the slower encoders are fitted on.
SHORT_LISTS = {
    "paper": (0, 4, 5, 10, 14, 19),
    "accurate": (0, 4, 5, 7, 10, 15, 17, 19, 20, 23, 27, 31, 33, 35, 37, 39, 41, 42, 47),
    "multilingual": (0, 5, 10, 15, 20, 33, 35, 39),
}
PULL = 1.0  # towards the default encoder's weights, which far more episodes support
CREDIT = (
    "Fitted by benchmarks/fit_calibration.py on non-test rows of BANKING77, CLINC150, HWU64, SNIPS, "
    "HINT3, MultiDoGO, TREC, MASSIVE, xSID and AutoFAQ's Russian HWU64, and on the model-written "
    "samples. docs/benchmarks.md credits each."
)


class Observed(NamedTuple):
    features: np.ndarray
    scores: np.ndarray
    labels: np.ndarray  # an intent's column, NEAR or FAR


def observe(episode: Episode, recipe: Recipe, keep: Path | None) -> Observed:
    named = dict.fromkeys(episode.name_only, "")
    classifier, _ = trained(episode.examples, with_settings(recipe, descriptions=named), keep)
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


def sample_weights(labels: np.ndarray) -> np.ndarray:
    """Return the weights that give an episode the assumed shares of traffic."""
    kinds = -np.minimum(labels, 0)
    return np.asarray(SHARES[kinds] / np.bincount(kinds)[kinds])


def fit_scope(observed: list[Observed]) -> np.ndarray:
    """Return the weights of a logistic model of “this message has an intent”."""
    model = LogisticRegression(C=1000, fit_intercept=False, solver="newton-cholesky").fit(
        np.concatenate([episode.features for episode in observed]).astype(float),
        np.concatenate([episode.labels >= 0 for episode in observed]),
        np.concatenate([sample_weights(episode.labels) for episode in observed]),
    )
    return np.asarray(model.coef_[0])


def adapt_scope(observed: list[Observed], default: np.ndarray) -> np.ndarray:
    """Return the same model's weights for another encoder, kept near those of the default one."""

    def loss(weights: np.ndarray) -> float:
        total = PULL * float(np.square(weights - default)[1:].sum())
        for features, _, labels in observed:
            margins = np.where(labels >= 0, 1, -1) * (features @ weights)
            total += sample_weights(labels) @ np.logaddexp(0, -margins)
        return total

    return np.asarray(minimize(loss, default).x)


def write_weights(recipe: Recipe, observed: list[Observed]) -> None:
    content = json.loads(CALIBRATION_FILE.read_bytes()) | {"source": CREDIT, "features": FEATURES}
    head = content[recipe.head]
    if recipe in (PRESETS["fast"], PRESETS["paper"]):
        head["sharpness"] = fit_sharpness(observed).round(4).tolist()
        head["trust"] = fit_scope(observed).round(4).tolist()
    else:  # a sharpness for each encoder did worse on held-out episodes
        trust = adapt_scope(observed, np.array(head["trust"]))
        head.setdefault("by encoder", {})[recipe.encoder] = {"trust": trust.round(4).tolist()}
    CALIBRATION_FILE.write_text(json.dumps(content, indent=1) + "\n")


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--preset", choices=PRESETS, default="fast", help="fit fast first")
    parser.add_argument("--multilingual", action="store_true", help="of fast or accurate")
    options = parser.parse_args()
    recipe, drawn = PRESETS[options.preset], episodes(options.data)
    if numbers := SHORT_LISTS.get("multilingual" if options.multilingual else options.preset):
        drawn = [drawn[number] for number in numbers]
    if options.multilingual:
        recipe = replace(recipe, encoder=MULTILINGUAL[recipe.encoder], repairs_typos=False)
        drawn += foreign_episodes(options.data)
    write_weights(recipe, on_every_core(observe, ((row, recipe, options.keep) for row in drawn)))


if __name__ == "__main__":
    main()
