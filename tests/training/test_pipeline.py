from dataclasses import replace

import numpy as np
import pytest

from core import OUT_OF_SCOPE, Example, TenshotError, evaluate, list_variants, read_examples, train
from core.encoder.encoder import load_encoder
from core.examples.example import names_as_examples
from core.examples.samples import SAMPLES
from core.progress import TrainingStep
from core.recipe import Recipe
from core.training.pipeline import fit


def test_a_sample_project_is_learned(classifier):
    assert evaluate(classifier, SAMPLES["coffee_shop"].test_file).accuracy > 0.9


def test_training_moves_unseen_messages_of_different_intents_apart(classifier, encoder):
    texts, intents = zip(*read_examples(SAMPLES["coffee_shop"].test_file), strict=True)
    intents = np.array(intents)
    is_same, in_scope = intents[:, None] == intents, intents != OUT_OF_SCOPE

    def separation(vectors):
        cosines, pairs = vectors @ vectors.T, np.triu(np.outer(in_scope, in_scope), 1)
        return cosines[pairs & is_same].mean() - cosines[pairs & ~is_same].mean()

    before, after = separation(encoder.encode(texts)), separation(classifier.encoder.encode(texts))
    assert after > before + 0.15


def test_the_seed_decides_the_model(coffee, small_encoder, tmp_path):
    manifests = []  # each holds the checksum of every other file
    for number, seed in enumerate([0, 0, 1]):
        train(coffee, encoder=small_encoder, seed=seed).save(tmp_path / str(number))
        manifests.append((tmp_path / str(number) / "tenshot.json").read_bytes())
    assert manifests[0] == manifests[1] != manifests[2]


def test_training_sees_the_listed_variants_and_no_others(coffee, small_encoder, texts_read):
    settings = {"variants": 6, "operations": ("swap", "deletion", "typo", "chat", "context")}
    listed = list_variants(coffee, encoder=small_encoder, **settings)

    def forget_until_training(event):
        if isinstance(event, TrainingStep) and event.done == 1:  # which reads only originals
            texts_read.clear()

    rejected = frozenset([listed[0][:2]])
    fit(
        load_encoder(small_encoder),
        coffee,
        Recipe(steps=30, **settings),
        forget_until_training,
        rejected=rejected,
    )
    variants_seen = set(filter(None, texts_read)) - {
        example.text for example in [*coffee, *names_as_examples(coffee)]
    }
    assert variants_seen <= {variant.text for variant in listed[1:]}
    assert len(variants_seen) > 0.75 * len(listed)


def test_mixed_precision_trains(coffee, small_encoder):
    encoder = load_encoder(small_encoder, "cpu")
    encoder.device = replace(encoder.device, bfloat16=True)
    classifier = fit(encoder, coffee[:20], Recipe(min_steps=3, variants=0)).classifier
    assert evaluate(classifier, coffee[:20]).accuracy == 1


def test_one_example_per_intent_trains(small_encoder):
    classifier = train([("hello", "0"), ("goodbye", "10")], encoder=small_encoder)
    assert [one.intent for one in classifier.predict(["hello", "goodbye"])] == ["0", "10"]


def test_out_of_scope_examples_are_refused_and_never_ranked(coffee, small_encoder):
    jokes = [("tell me a joke", OUT_OF_SCOPE), ("know any good jokes?", OUT_OF_SCOPE)]
    [answer] = train([*jokes, *coffee], encoder=small_encoder).predict("tell me a joke")
    assert answer.intent is None
    assert {ranked.intent for ranked in answer.ranking} == {example.intent for example in coffee}


@pytest.mark.parametrize(
    ("examples", "settings", "cause"),
    [
        ([], {}, "no examples"),
        ([("hi", "greet"), ("what", OUT_OF_SCOPE)], {}, "only one intent"),
        ([("hi", "greet"), (" ", "bye")], {}, "Example 2"),
        ([("hi", "a"), ("bye", "b")], {"seed": -1}, "seed is -1"),
        ([("hi", "a"), ("bye", "b")], {"preset": "best"}, "no preset"),
        ([("hi", "a"), ("bye", "b")], {"device": "cuda:99"}, "no device|NVIDIA"),
    ],
)
def test_bad_input_names_its_cause(examples, settings, cause):
    with pytest.raises(TenshotError, match=cause):
        train(examples, **settings)


def test_only_names_that_read_as_words_count_as_examples():
    names = ["card_lost", "TopUp", "17", "Q3_B", "intent_1", "intent_2", OUT_OF_SCOPE]
    found = names_as_examples([Example("hello", name) for name in names])
    assert found == [("card lost", "card_lost"), ("top up", "TopUp")]
