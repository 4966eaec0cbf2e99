import numpy as np
import pytest
import torch

from core.recipe import CHOICES, Recipe
from core.training.batches import Batch, Sampler
from core.training.loss import triplet_loss
from core.training.negatives import STRATEGIES

# The positive scores 0.80. The last row is of the anchor's own intent, so is no candidate.
SCORES = torch.tensor([[0.10, 0.70, 0.73, 0.745, 0.768, 0.79, 0.95, 0.99]])
POOL = torch.tensor([[True] * 7 + [False]])


@pytest.fixture
def sampler(corpus):
    sampler = Sampler(corpus, np.arange(len(corpus.labels)), np.random.default_rng(0))
    sampler.admit(len(corpus.labels))
    return sampler


def test_every_choice_has_a_strategy():
    assert tuple(STRATEGIES) == CHOICES["negatives"]


@pytest.mark.parametrize(
    ("name", "progress", "rows"),
    [
        ("minimum", 0, [0]),
        ("maximum", 0, [6]),
        ("semi-hard", 0, [2]),
        ("semi-hard", 1, [2]),
        ("decay-linear", 0, [1]),
        ("decay-linear", 0.5, [3]),
        ("decay-linear", 1, [5]),
        ("decay-exponential", 0, [1]),
        ("decay-exponential", 0.5, [4]),
        ("decay-exponential", 1, [5]),
        ("in-batch", 0, list(range(7))),
    ],
)
def test_each_strategy_picks_its_row(name, progress, rows):
    chosen = STRATEGIES[name].choose(POOL, SCORES, torch.tensor([[0.8]]), progress)
    assert chosen[0].nonzero().flatten().tolist() == rows


@pytest.mark.parametrize("name", CHOICES["negatives"])
def test_positives_share_the_anchors_intent_and_candidates_do_not(corpus, sampler, name):
    rows, anchors, positives, pools = STRATEGIES[name].draw(sampler, 64)
    labels = corpus.labels[rows]
    assert len(set(rows)) == len(rows)
    assert (labels[anchors] == labels[positives]).all()
    assert (anchors != positives).all()
    assert not (pools & (labels[anchors, None] == labels)).any()
    if name != "in-batch":
        assert pools.sum(axis=1).tolist() == [1 if name in ("static", "dynamic") else 10] * 64


@pytest.mark.parametrize(("name", "changes"), [("static", False), ("dynamic", True)])
def test_only_a_static_negative_stays_with_its_anchor(sampler, name, changes):
    pairs = set()
    for _ in range(20):
        rows, anchors, _, pools = STRATEGIES[name].draw(sampler, 64)
        pairs |= set(zip(rows[anchors], rows[pools.argmax(axis=1)], strict=True))
    assert (len(pairs) > len(dict(pairs))) == changes


@pytest.mark.parametrize(("negatives", "objective"), [("dynamic", 0.7), ("in-batch", 1.4)])
def test_the_loss_is_a_margin_on_cosine_distance(negatives, objective):
    vectors = torch.tensor([[2.0, 0], [0, 3.0], [1.0, 0], [0, -1.0]])
    # The first triplet has distances 1 and 0. The second, with 1 and 2, is solved.
    batch = Batch(np.arange(4), np.array([0, 1]), np.array([1, 0]), np.eye(4, dtype=bool)[2:])
    loss = triplet_loss(vectors, batch, Recipe(margin=0.4, negatives=negatives), 0)
    assert (loss.objective.item(), loss.mean.item()) == pytest.approx((objective, 0.7))
    assert loss.hardest(batch) == (0, 1, 2, 1, 0)
