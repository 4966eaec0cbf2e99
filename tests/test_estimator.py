import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from core import IntentClassifier


def test_it_works_in_a_cross_validated_pipeline(coffee, small_encoder):
    table = pd.DataFrame(coffee)
    estimator = IntentClassifier(encoder=small_encoder, settings={"variants": 0})
    pipeline = make_pipeline(FunctionTransformer(lambda rows: rows[["text"]].squeeze()), estimator)
    assert cross_val_score(pipeline, table, table["intent"], cv=2, error_score="raise").mean() > 0.7


def test_labels_keep_their_type_and_columns_their_order(coffee, small_encoder):
    texts, labels = [row.text for row in coffee[:30]], [10] * 10 + [9] * 10 + [2] * 10
    estimator = IntentClassifier(encoder=small_encoder)
    with pytest.raises(NotFittedError):
        estimator.predict(texts)
    assert estimator.fit(texts, labels).predict(texts).tolist() == labels
    [answer] = estimator.model_.predict("a small mocha")
    expected = [dict(answer.ranking)[name] / answer.in_scope for name in ("2", "9", "10")]
    np.testing.assert_allclose(estimator.predict_proba(["a small mocha"])[0], expected, atol=1e-5)


def test_it_refuses_where_out_of_scope_is_a_class(coffee, small_encoder):
    texts, labels = zip(*coffee[:20], ("tell me a joke", "out_of_scope"), strict=True)
    estimator = IntentClassifier(encoder=small_encoder).fit(texts, labels)
    assert estimator.predict(["quantum gravity", texts[0]]).tolist() == ["out_of_scope", labels[0]]


def test_it_survives_pickling_with_numpy_settings(coffee, small_encoder):
    texts, labels = [row.text for row in coffee[:20]], np.repeat([1, 2], 10).astype(object)
    settings = {"variants": np.int64(0), "steps": 3}
    estimator = IntentClassifier(encoder=small_encoder, seed=np.int64(3), settings=settings)
    copy = pickle.loads(pickle.dumps(pickle.loads(pickle.dumps(estimator)).fit(texts, labels)))
    expected = estimator.fit(texts, labels).predict_proba(["a small mocha"])
    np.testing.assert_array_equal(copy.predict_proba(["a small mocha"]), expected)
    assert copy.model_.recipe.seed == 3


def test_continuous_labels_are_refused():
    with pytest.raises(ValueError, match="continuous"):
        IntentClassifier().fit(["a", "b", "c", "d"], [0.5, 0.5, 1.2, 1.2])
