import numpy as np
import pytest

from core import Example, TenshotError, evaluate, load, read_examples, train
from core.augment.corpus import build_corpus
from core.encoder.adapters import FOLDER, find_adapter
from core.encoder.encoder import load_encoder
from core.encoder.roles import RoleTagger, pseudo_name
from core.examples.example import intents_of, name_as_words
from core.examples.samples import SAMPLES
from core.recipe import Recipe

COFFEE_TEST = SAMPLES["coffee_shop"].test_file


def test_the_adapter_draws_a_message_nearer_to_its_intents_name(encoder):
    rows = read_examples(SAMPLES["online_store"].test_file)
    intents = intents_of(rows)

    def zero_shot(reader):
        scores = (
            reader.encode([row.text for row in rows])
            @ reader.encode(list(map(name_as_words, intents))).T
        )
        return np.mean(
            [intents[n] == row.intent for n, row in zip(scores.argmax(1), rows, strict=True)]
        )

    assert zero_shot(encoder) > zero_shot(load_encoder(Recipe.encoder, intent_aware=False)) + 0.03


def test_adapters_are_small_and_fit_only_their_own_encoder(small_encoder):
    assert all(path.stat().st_size < 10_000_000 for path in FOLDER.iterdir())
    assert find_adapter(load_encoder(small_encoder).network, "intents") is None


def test_the_tagger_makes_pseudo_names():
    texts = ["Could you please book a table for me?", "Thanks!", "", "🙂"]
    names = list(map(pseudo_name, texts, RoleTagger.shipped().spans(texts)))
    assert names == ["book table", None, None, None]


@pytest.mark.parametrize(
    "name", ["card_lost", "CardLost", "faq/card-lost", "CARD_LOST", "card.lost"]
)
def test_a_name_reads_as_words(name):
    assert name_as_words(name) == "card lost"


def test_names_alone_make_a_model_that_saves_and_loads(coffee, tmp_path):
    train([], descriptions=dict.fromkeys(intents_of(coffee))).save(tmp_path)
    scores = evaluate(load(tmp_path), COFFEE_TEST)
    assert scores.accuracy > 0.7
    assert scores.refused < 0.6


def test_a_described_intent_works_beside_those_with_examples(coffee):
    classifier = train(coffee[:30], descriptions={"Q3_B": "asks for the wifi password"})
    assert classifier.predict("how do I get on your wi-fi?")[0].intent == "Q3_B"


def test_names_and_descriptions_are_never_augmented_or_mixed(coffee):
    recipe = Recipe(
        descriptions=(Example("wants a drink", coffee[0].intent), Example("", "wifi_help"))
    )
    corpus = build_corpus(coffee[:10], [], recipe)
    assert {"wants a drink", "wifi help"} < {name.text for name in corpus.names}
    assert max(row for mix in corpus.mixes for row in mix[:2]) < len(corpus.texts)


def test_an_intent_with_nothing_to_go_on_is_named(coffee):
    with pytest.raises(TenshotError, match="“17” has no example"):
        train(coffee, descriptions={"17": ""})
