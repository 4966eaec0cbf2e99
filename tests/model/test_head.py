import numpy as np

from core import Example
from core.model import ridge
from core.model.head import NearestHead


def test_every_row_counts_when_the_support_is_capped(coffee, encoder, monkeypatch):
    monkeypatch.setattr(ridge, "MAX_SUPPORT", 30)
    monkeypatch.setattr(ridge, "ROWS_PER_BLOCK", 16)
    texts = [example.text for example in coffee]
    vectors = encoder.encode(texts)
    fitted = ridge.RidgeHead.fit(coffee, vectors)
    assert len(fitted.support) == 30
    assert np.mean(fitted.scores(texts, vectors)[0].argmax(axis=1) == np.arange(60) // 10) > 0.9


def test_the_nearest_example_decides_however_many_a_rival_has():
    examples = [Example("", intent) for intent in "abab"]
    vectors = np.array([[1, 0], [0.6, 0.8], [0, 1], [0.8, 0.6]], dtype=np.float32)
    scores, _ = NearestHead.fit(examples, vectors).scores([""], vectors[:1])
    assert np.allclose(scores, [[1, 0.8]])


def test_shared_letters_do_not_outweigh_meaning_among_names_alone():
    names = [Example("car rental", "car"), Example("payment", "pay")]
    head = ridge.RidgeHead.fit(names, np.eye(2, dtype=np.float32))
    nearer_to_payment = np.array([[0.6, 0.72]], dtype=np.float32)
    assert head.scores(["card rental"], nearer_to_payment)[0].argmax() == 1
