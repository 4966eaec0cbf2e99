import numpy as np
import pytest

from core import Example
from core.api import run_training
from core.augment.augmenters import make_variants
from core.augment.corpus import build_corpus
from core.figures.augmentation import augmentation_figure
from core.figures.mixing import mix_figure
from core.figures.style import intent_colours
from core.figures.training import training_figure
from core.maps import layout as maps
from core.maps.mix_path import mix_path
from core.maps.recorder import AddedPoint, Addition, MapRecorder
from core.progress import silent
from core.recipe import Recipe


def lay_out(examples, encoder):
    corpus = build_corpus(examples, make_variants(examples, Recipe(), encoder.encode), Recipe())
    return maps.map_augmentation(corpus, encoder.encode(corpus.readable))


def places(figure, frame, name):
    index = [trace.name for trace in figure.data].index(name)
    return np.array([figure.frames[frame].data[index].x, figure.frames[frame].data[index].y]).T


@pytest.fixture(scope="module")
def layout(coffee, encoder):
    return lay_out(coffee, encoder)


def test_eda_widens_the_clusters_and_mixemb_fills_them_in(layout):
    originals, with_eda, with_mixes = (shape.spread for shape in layout.shapes)
    assert originals < with_eda > with_mixes


def test_originals_stay_put_while_variants_leave_their_parents(layout):
    figure = augmentation_figure(layout, intent_colours(layout.corpus.intents))
    originals = places(figure, 0, "original")
    assert all((places(figure, frame, "original") == originals).all() for frame in (1, 2))
    parents = originals[layout.corpus.origins[layout.corpus.originals :]]
    assert (places(figure, 0, "variant") == parents).all()
    assert (places(figure, 1, "variant") != parents).any(axis=1).all()


def test_focus_shows_only_those_intents(layout):
    figure = augmentation_figure(layout, intent_colours(layout.corpus.intents), ["find_store"])
    assert {row[1] for trace in figure.data for row in trace.customdata or []} == {"find_store"}


def test_the_smallest_project_draws_and_its_text_stays_text(encoder):
    examples = [Example("<b>hi</b>", "<i>a</i>"), Example("<b>hi</b>", "b")]
    colours = intent_colours(example.intent for example in examples)
    places = maps.tsne_places(encoder.encode([e.text for e in examples]), "ab")
    trained = maps.TrainingMap(examples, [places] * 4, [])
    added = [Addition(2, []), Addition(1, [], 1, [AddedPoint("<i>variant</i>", "b", 0, 0)])]
    for figure in (
        augmentation_figure(lay_out(examples, encoder), colours),
        training_figure(trained, colours),
        training_figure(trained, colours, additions=added),
        mix_figure(mix_path(tuple(examples), examples, encoder.encode), colours),
    ):
        assert "&lt;b&gt;hi" in str(figure.to_dict())
        assert "<i>" not in str(figure.to_dict())


def test_a_large_project_is_sampled_evenly(monkeypatch):
    monkeypatch.setattr(maps, "MAX_MAPPED_EXAMPLES", 5)
    examples = [Example(str(n), "big") for n in range(50)] + [Example("x", "small")]
    assert maps.mapped_examples(examples) == [*examples[:4], examples[-1]]


def test_150_intents_get_150_colours():
    assert len(set(intent_colours(map(str, range(150))).values())) == 151  # and out_of_scope's


def test_a_mix_is_nearest_to_what_its_larger_parent_is_like(encoder):
    parents = Example("a large latte", "order"), Example("a cheese sandwich", "order")
    others = [Example("a small latte", "order"), Example("a ham sandwich", "food")]
    path = mix_path(parents, [*parents, *others], encoder.encode)
    assert [path.nearest[0], path.nearest[-1]] == others
    assert path.siblings == others[:1] and path.places[0, 0] < 0.5


def test_a_run_reports_each_frame_of_its_map_as_it_trains(coffee, small_encoder):
    events = []
    recorder = MapRecorder(coffee[:20], lambda event: events.append(len(recorder.map.positions)))
    run_training(coffee[:20], Recipe(small_encoder), "cpu", silent, on_stage=recorder.record)
    assert sorted(set(events)) == [0, 1, 2, 3, 4]
    assert [bool(added.points) for added in recorder.additions] == [False, True, True]
