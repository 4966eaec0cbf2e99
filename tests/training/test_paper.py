import numpy as np
import pytest
import torch

from core import evaluate, load, train
from core.encoder.encoder import load_encoder
from core.encoder.readout import Readout
from core.examples.samples import SAMPLES
from core.recipe import make_recipe
from core.training.pipeline import fit
from core.vectors import softmax


def test_the_network_is_the_published_one():
    readout = Readout(width=768)
    assert [tuple(p.shape) for p in readout.parameters()] == [(200, 768), (200,), (30, 200), (30,)]
    readout.projection[1] = torch.nn.Identity()
    vectors = torch.ones(50, 768)
    clean, noisy = readout.project(vectors), readout.project(vectors, noisy=True)
    assert torch.equal(clean, readout.projection[0](vectors).tanh())
    assert float((noisy == 0).float().mean()) == pytest.approx(0.4, abs=0.02)
    assert torch.allclose(noisy[noisy != 0], clean[noisy != 0] / 0.6)


def test_a_frozen_encoder_reads_each_variant_once_and_never_changes(
    coffee, small_encoder, texts_read
):
    encoder = load_encoder(small_encoder)
    before = encoder.pooled(["hello"])
    fit(encoder, coffee, make_recipe("paper", steps=30))
    variants = [text for text in texts_read if text not in dict(coffee)]
    assert len(variants) == len(set(variants)) > 150
    assert np.array_equal(encoder.pooled(["hello"]), before)


@pytest.mark.parametrize(
    ("preset", "settings"),
    [
        ("paper", {"steps": 150, "learning_rate": 1e-3}),
        ("paper", {"steps": 150, "learning_rate": 1e-3, "pooling": "all-layers"}),
        ("fast", {"steps": 6, "pooling": "all-layers", "negatives": "semi-hard"}),
    ],
)
def test_the_saved_model_is_the_one_that_was_tested(
    coffee, small_encoder, tmp_path, preset, settings
):
    trained = train(coffee, preset, encoder=small_encoder, **settings)
    assert evaluate(trained, SAMPLES["coffee_shop"].test_file).accuracy > 0.6
    trained.save(tmp_path)
    loaded = load(tmp_path)
    assert loaded.predict(["one tea", "zzz"]) == trained.predict(["one tea", "zzz"])
    if "pooling" in settings:
        weights = softmax(loaded.encoder.network.stored["layer_logits"][None])[0].tolist()
        assert sum(weights) == pytest.approx(1)
        assert weights != pytest.approx([0.5, 0.5], abs=0.01)
