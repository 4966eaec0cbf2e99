import json

import numpy as np
import pytest

from core import Example
from core.model.calibration import (
    CALIBRATION_FILE,
    FEATURES,
    Calibration,
    Clusters,
    shipped_calibration,
)
from core.model.head import HEADS
from core.recipe import EVERYDAY_ENCODERS, Recipe

EXAMPLES = [Example(text, intent) for text, intent in zip("abcd", "xxyy", strict=True)]
VECTORS = np.array([[1, 0, 0], [0.6, 0.8, 0], [0, 0, 1], [0, 0, 1]], np.float32)


def features_of(vector, scores):
    vectors, scores = np.array([vector], np.float32), np.array([scores], np.float32)
    return Clusters(EXAMPLES, VECTORS).features(vectors, scores, scores / 10), scores


def test_the_features_describe_the_best_intent_and_the_project():
    [features], _ = features_of([1, 0, 0], [0.9, 0.2])
    assert dict(zip(FEATURES, features.tolist(), strict=True)) == pytest.approx(
        {
            "constant": 1,
            "score": 0.9,
            "spelling score": 0.09,
            "nearest example": 1,
            "log examples": np.log(2),
            "tightness": np.sqrt(0.8),
            "crowding": 0,
            "log intents": np.log(2),
            "second score": 0.2,
            "centre": np.sqrt(0.8),
            "usual likeness": (0.6 + 1 + 5 * 0.5) / 7,
        },
        abs=1e-6,
    )


def test_each_everyday_encoder_has_its_weights_and_any_other_has_the_defaults():
    trusts = [tuple(shipped_calibration("ridge", name).trust) for name in EVERYDAY_ENCODERS]
    assert len(set(trusts)) == len(EVERYDAY_ENCODERS)
    assert shipped_calibration("ridge", "another") == shipped_calibration("ridge", Recipe.encoder)


@pytest.mark.parametrize("encoder", EVERYDAY_ENCODERS)
@pytest.mark.parametrize("head", HEADS)
def test_a_near_text_is_in_scope_and_a_far_one_is_not(head, encoder):
    calibration = shipped_calibration(head, encoder)
    assert json.loads(CALIBRATION_FILE.read_bytes())["features"] == list(FEATURES)
    near, far = features_of([1, 0, 0], [0.95, 0]), features_of([0, -1, 0], [0.05, 0])
    log_odds = [calibration.apply(scores, features, 2)[1][0] for features, scores in (near, far)]
    assert log_odds[0] > 0 > log_odds[1]


def test_out_of_scope_examples_take_their_share_of_the_chance():
    calibration = Calibration.from_dict({"sharpness": [np.log(10)], "trust": [20.0]})
    features, scores = features_of([1, 0, 0], [0.9, -5, 0.9])
    sharpness, log_odds = calibration.apply(scores, features, intents=2)
    assert (sharpness[0], log_odds[0]) == pytest.approx((10, 0), abs=1e-3)
