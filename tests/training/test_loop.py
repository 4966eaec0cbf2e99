from itertools import islice

import numpy as np
import pytest
import torch

from core import Example, TenshotError
from core.augment.corpus import build_corpus
from core.augment.variant import Variant
from core.training.curriculum import ORIGINALS, PLUS_EDA, PLUS_MIXEMB, Group, batches
from core.training.loop import batch_vectors, run_curriculum
from core.training.loss import triplet_loss
from core.training.recipe import Recipe


@pytest.fixture
def corpus():
    examples = [Example(f"{intent}{n}", intent) for intent in "abcd" for n in range(5)]
    examples.append(Example("alone", "e"))
    variants = [
        Variant(e.text, f"{e.text}-{n}", e.intent, "swap") for e in examples for n in range(2)
    ]
    return build_corpus(examples, variants, Recipe())


def drawn(corpus, stage):
    stream = batches(corpus, stage, Recipe(), np.random.default_rng(0))
    groups = [group for batch in islice(stream, 60) for group in batch]
    assert all(len({corpus.intents[text] for text in group.texts}) == 1 for group in groups)
    return {t for group in groups for t in group.texts}, {
        m for group in groups for m in group.mixes
    }


def train_table(corpus, fits=lambda rows: True):
    table = torch.randn(len(corpus.texts), 8, generator=torch.Generator().manual_seed(0))
    table.requires_grad_()

    def embed(rows):
        if not fits(rows):
            raise torch.OutOfMemoryError
        return table[rows]

    steps = []
    run_curriculum(
        corpus, Recipe(learning_rate=0.3, min_steps=90, margin=0.4), embed, [table], steps.append
    )
    return steps


def test_each_stage_adds_data_and_sees_none_from_later(corpus):
    everything = set(range(len(corpus.texts)))
    assert drawn(corpus, ORIGINALS) == (set(range(corpus.originals)), set())
    assert drawn(corpus, PLUS_EDA) == (everything, set())
    assert drawn(corpus, PLUS_MIXEMB) == (everything, set(corpus.mixes))


def test_the_loss_is_a_margin_on_cosine_distance():
    vectors = torch.tensor([[2.0, 0], [0, 3.0], [1.0, 0]])
    objective, plotted = triplet_loss(vectors, torch.tensor([0, 0, 1]), margin=0.4)
    assert objective.item() == plotted.item() == pytest.approx((1.4 + 0.4) / 2)
    solved = torch.tensor([[1.0, 0], [1.0, 0.1], [0, 1.0]])
    assert triplet_loss(solved, torch.tensor([0, 0, 1]), margin=0.4)[0].item() == 0


def test_a_mix_lies_between_its_parents_and_keeps_their_label(corpus):
    mix = corpus.mixes[0]._replace(first=0, second=1, weight=0.25)
    vectors, labels = batch_vectors(
        [Group([2], []), Group([0, 1], [mix])], lambda r: torch.eye(3)[r]
    )
    assert vectors[-1].tolist() == [0.25, 0.75, 0]
    assert labels.tolist() == [0, 1, 1, 1]


def test_the_loop_learns_in_three_equal_stages(corpus):
    steps = train_table(corpus)
    assert [step.stage for step in steps] == [0] * 30 + [1] * 30 + [2] * 30
    assert [step.done for step in steps if step.ends_stage] == [30, 60, 90]
    assert steps[-1].loss < steps[0].loss / 5


def test_running_out_of_memory_shrinks_the_batch(corpus):
    assert len(train_table(corpus, fits=lambda rows: len(rows) <= 8)) == 90


def test_no_batch_fitting_is_a_clear_error(corpus):
    with pytest.raises(TenshotError, match="out of memory"):
        train_table(corpus, fits=lambda rows: False)
