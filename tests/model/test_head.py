import numpy as np

from core.model import head


def test_every_row_counts_when_the_support_is_capped(coffee, encoder, monkeypatch):
    monkeypatch.setattr(head, "MAX_SUPPORT", 30)
    monkeypatch.setattr(head, "ROWS_PER_BLOCK", 16)
    texts = [example.text for example in coffee]
    vectors = encoder.encode(texts)
    fitted = head.fit_head(coffee, vectors)
    assert len(fitted.support) == 30
    assert np.mean(fitted.scores(texts, vectors)[0].argmax(axis=1) == np.arange(60) // 10) > 0.9
