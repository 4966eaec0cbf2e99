from dataclasses import replace
from itertools import product

import numpy as np
import pytest
import torch
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from core import TenshotError
from core.augment.mixemb import Mix
from core.encoder.readout import Readout
from core.recipe import CHOICES, Recipe
from core.training import loop
from core.training.loop import row_vectors, run_curriculum


class Table:
    """A learner whose vectors are its weights."""

    device, readout = "cpu", Readout()

    def __init__(self, corpus, fits=lambda rows: True):
        generator = torch.Generator().manual_seed(0)
        self.vectors = torch.randn(len(corpus.readable), 8, generator=generator).requires_grad_()
        self.optimizer = torch.optim.Adam([self.vectors], 0.1)
        self.fits = fits

    def read(self, rows):
        if not self.fits(rows):
            raise torch.OutOfMemoryError
        return self.vectors[rows]

    def descend(self, objective, step):
        if objective is not None:
            self.optimizer.zero_grad()
            objective.backward()
            self.optimizer.step()

    def finish(self):
        pass


def train_table(corpus, steps=90, fits=lambda rows: True, **settings):
    events = []
    run_curriculum(
        corpus, Recipe(margin=0.4, **settings), Table(corpus, fits), steps, events.append
    )
    return events


@pytest.mark.parametrize("negatives", CHOICES["negatives"])
@pytest.mark.parametrize(
    ("schedule", "kinds"),
    [
        ("stages", [{0}, {0, 1}, {0, 1, 2}]),
        ("reversed", [{2}, {1, 2}, {0, 1, 2}]),
        ("at-once", [{0, 1, 2}] * 3),
    ],
)
def test_no_stage_sees_later_data(corpus, monkeypatch, negatives, schedule, kinds):
    seen = []

    def spy(corpus, rows, learner):
        seen.append(set(corpus.stages[rows].tolist()))
        return row_vectors(corpus, rows, learner)

    monkeypatch.setattr(loop, "row_vectors", spy)
    train_table(corpus, 30, schedule=schedule, negatives=negatives)
    assert [set().union(*seen[start : start + 10]) for start in (0, 10, 20)] == kinds


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.floats(0, 1))
def test_a_mix_lies_on_the_segment_between_its_parents(corpus, weight):
    corpus = replace(corpus, mixes=[Mix(0, 1, weight)])
    row = len(corpus.readable)
    first, second, mix = row_vectors(corpus, np.array([0, 1, row]), Table(corpus)).detach()
    assert float(mix.dist(second) / first.dist(second)) == pytest.approx(weight, abs=1e-5)
    assert float(mix.dist(first) / first.dist(second)) == pytest.approx(1 - weight, abs=1e-5)
    assert corpus.row_intents[row] == corpus.intents[0]


@pytest.mark.parametrize(
    ("ratio", "lengths"),
    [((1, 1, 1), [30, 30, 30]), ((4, 1, 1), [60, 15, 15]), ((0, 2, 1), [0, 60, 30])],
)
def test_the_loop_learns_in_stages_of_any_ratio(corpus, ratio, lengths):
    events = train_table(corpus, stage_ratio=ratio)
    assert [event.stage for event in events] == np.repeat([0, 1, 2], lengths).tolist()
    assert {event.done for event in events if event.ends_stage} == set(np.cumsum(lengths)) - {0}
    assert events[-1].losses[0] < events[0].losses[0] / 5


@pytest.mark.parametrize(
    ("schedule", "negatives"), list(product(CHOICES["schedule"][3:], ["in-batch", "semi-hard"]))
)
def test_competence_admits_more_as_it_goes(corpus, schedule, negatives):
    events = train_table(corpus, schedule=schedule, negatives=negatives)
    assert events[0].admitted == 10  # the two easiest rows of each intent
    assert events[-1].admitted > len(corpus.labels) / 2


def test_a_long_run_reports_less_often_but_loses_no_loss(corpus):
    events = train_table(corpus, 1300, negatives="dynamic", batch_size=4)
    assert len(events) < 600
    assert sum(len(event.losses) for event in events) == 1300


def test_the_reported_triplet_is_a_real_one(corpus):
    [event] = train_table(corpus, 1, schedule="at-once")
    anchor, positive, negative, near, far = event.triplet
    assert corpus.labels[anchor] == corpus.labels[positive] != corpus.labels[negative]
    a, *others = row_vectors(corpus, np.array([anchor, positive, negative]), Table(corpus)).detach()
    distances = [1 - float(torch.cosine_similarity(a, other, dim=0)) for other in others]
    assert distances == pytest.approx([near, far], abs=1e-5)


def test_running_out_of_memory_shrinks_the_batch(corpus):
    assert len(train_table(corpus, fits=lambda rows: len(rows) <= 8)) == 90


def test_no_batch_fitting_is_a_clear_error(corpus):
    with pytest.raises(TenshotError, match="out of memory"):
        train_table(corpus, fits=lambda rows: False)
