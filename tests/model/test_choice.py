"""The choice among a message's parts, on scores that are given by hand."""

import numpy as np
import pytest

from core.model import classifier as classifier_module
from core.model.part_features import PartTable, choice_features
from core.model.parts import Part
from core.model.reader import OUTPUTS, choose_requests, shipped_weights
from core.model.scorer import Scored
from core.progress import TEXTS_PER_BLOCK
from core.text.segments import Segment


def segment(start, **fields):
    return Part("words", start, segment=Segment(start, start + 5, 1, 1.0, **fields))


def scored_as(intents, in_scope=3.0):
    rows = len(intents)
    scores, blank = np.eye(4, dtype=np.float32)[intents], np.full(rows, "", object)
    sharpness, log_odds = np.full(rows, 9.0), np.broadcast_to(in_scope, rows)
    return Scored(blank, scores, scores, sharpness, log_odds, blank, np.zeros(rows, bool))


FIRST, SECOND, WHOLE = segment(0), segment(10), Part("the whole of it")


@pytest.mark.parametrize(
    ("intents", "logits", "chances", "main", "further"),
    [
        ([0, 1, 0], [1, 2, 0], [0.1, 0.1, 0], SECOND, []),
        ([0, 1, 0], [1, 2, 0], [0.9, 0.9, 0], SECOND, [FIRST]),
        ([0, 0, 0], [2, 1, 0], [0.9, 0.9, 0], FIRST, []),  # one intent is one request
        (
            [0, 1, 0],
            [1, 0, 2],
            [0.9, 0.9, 0],
            FIRST,
            [SECOND],
        ),  # the whole gives way to its segment
        ([0, 1, 0], [1, 0, 2], [0.9, 0.1, 0], WHOLE, []),
        ([0, 1, 2], [1, 0, 2], [0.9, 0.9, 0], WHOLE, []),  # the segments are its details
    ],
)
def test_the_likeliest_part_leads_and_other_intents_follow(intents, logits, chances, main, further):
    table = PartTable([[segment(0)], [FIRST, SECOND, WHOLE]])
    requests = choose_requests(table, scored_as([2, *intents]), [9, *logits], [1, *chances])
    outline = requests.outlines[1]
    assert outline.main == main.span
    assert [span for span, _ in outline.further] == [part.span for part in further]
    assert requests.main.best.tolist() == [2, intents[[FIRST, SECOND, WHOLE].index(main)]]
    assert len(requests.further.best) == len(further)


def test_a_list_stays_whole_unless_its_items_ask_for_different_things():
    table = PartTable([[segment(0, within=(0, 15)), segment(10, within=(0, 15))]])
    same, different = (
        choose_requests(table, scored_as(intents), [1, 0], [0.9, 0.9]).outlines[0].main
        for intents in ([0, 0], [0, 1])
    )
    assert (same, different) == ((0, 15), (0, 5))


def test_a_part_is_compared_only_with_those_of_its_own_message():
    table = PartTable([[FIRST, SECOND], [FIRST, SECOND], [Part("plain", is_cut=False)]])
    scored = scored_as([0, 0, 0, 1, 2], [1.0, 4.0, 1.0, 9.0, 9.0])
    features = choice_features(table, scored, np.zeros(5, bool), np.zeros(5))
    assert features["a surer part agrees"].tolist() == [3, 0, 0, 0, 0]
    assert (features["another intent fits"] > 0).tolist() == [False, False, True, True, False]
    assert not any(column[-1] for column in features.values())


def test_the_shipped_weights_are_for_the_features_that_are_computed(classifier):
    table = PartTable(classifier.reader.split(["Hi. I don't want a latte. When do you open?"]))
    _, features = classifier.reader.score_parts(table, exact=False)
    assert all(shipped_weights()[output].keys() == features.keys() for output in OUTPUTS)


def test_blocks_that_are_read_at_once_give_their_answers_in_order(classifier, monkeypatch):
    texts = (["a latte", "bye", "when do you open"] * TEXTS_PER_BLOCK)[: TEXTS_PER_BLOCK + 50]
    monkeypatch.setattr(classifier_module, "usable_cores", lambda: 2)
    events, intents = [], {text: classifier.predict(text)[0].intent for text in texts[:3]}
    answers = classifier.predict(texts, events.append)
    assert [(a.text, a.intent) for a in answers] == [(text, intents[text]) for text in texts]
    assert [event.done for event in events] == [0, TEXTS_PER_BLOCK]
