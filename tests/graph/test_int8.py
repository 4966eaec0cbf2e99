import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from core import load, read_examples
from core.examples.samples import SAMPLES
from core.graph.int8 import ACTIVATION_RANGES
from core.graph.trained import TrainedEncoder
from core.model.reader import is_close_call


@pytest.fixture(scope="module")
def texts(coffee_log):
    tests = [row.text for row in read_examples(SAMPLES["coffee_shop"].test_file)]
    return [*tests, *coffee_log, *tests[:60]]  # more than one block


@pytest.fixture(scope="module")
def answers(classifier, texts):
    return classifier.predict(texts)


def test_int8_is_the_default_and_gives_the_answers_of_float32(classifier, texts, answers):
    network = classifier.encoder.network
    stored = {name: part for name, part in network.stored.items() if name != ACTIVATION_RANGES}
    exact = TrainedEncoder(network._replace(stored=stored), classifier.encoder.tokens, None)
    expected = replace(classifier, encoder=exact).predict(texts)
    assert [answer.intent for answer in answers] == [answer.intent for answer in expected]
    moves = [abs(a.trust - b.trust) for a, b in zip(answers, expected, strict=True)]
    assert 0 < np.median(moves) < 0.005


def test_fixed_scales_hold_for_texts_unlike_those_that_they_were_measured_on(classifier):
    odd = ["", "!!! ??? ...", "好的 谢谢", "4815162342 " * 20, "ZZZZ qqq", "a latte and " * 50]
    rough, exact = classifier.encoder.in_int8()(odd), classifier.encoder.encode(odd)
    assert (rough * exact).sum(axis=1).min() > 0.98


def test_an_answer_does_not_depend_on_its_batch(classifier, texts, answers):
    for text, answer in list(zip(texts, answers, strict=True))[::20]:
        [alone] = classifier.predict(text)
        assert (alone.text, alone.trust) == (answer.text, pytest.approx(answer.trust, abs=1e-4))


def test_close_calls_are_near_a_refusal_or_a_tie():
    confidences = np.array([[0.9, 0.05], [0.52, 0.01], [0.5, 0.45], [0.02, 0.02], [0.46, 0.01]])
    assert np.flatnonzero(is_close_call(confidences)).tolist() == [1, 2, 4]


def test_a_trained_model_answers_and_exports_without_torch(saved_model, tmp_path):
    script = f"""
import sys
sys.modules["torch"] = sys.modules["transformers"] = None
from core import export, load
export(load({str(saved_model)!r}), {str(tmp_path)!r})
"""
    subprocess.run([sys.executable, "-c", script], check=True)
    assert load(tmp_path).predict("one tea") == load(saved_model).predict("one tea")
