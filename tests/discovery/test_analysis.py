from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core import TenshotError, discover
from core.discovery import missing
from core.discovery.findings import answer_table
from core.discovery.naming import propose_name, unique_name
from core.examples.log import most_frequent, tally
from core.text.sameness import normalise, wording
from core.vectors import unit


@pytest.fixture(scope="module")
def found(classifier, coffee_log):
    return discover(classifier, [*coffee_log, classifier.examples[0].text.upper()])


def test_coverage_is_what_predict_would_answer(found, classifier, coffee_log):
    answers = Counter(answer.intent for answer in classifier.predict(coffee_log))
    answers[classifier.examples[0].intent] += 1
    assert found.distinct < found.messages == answers.total()
    assert found.refused == pytest.approx(answers.pop(None) / found.messages)
    assert found.coverage == pytest.approx({k: n / found.messages for k, n in answers.items()})


def test_the_table_of_answers_has_every_message(found):
    _, rows = answer_table(found)
    assert (len(rows), sum(int(row[1]) for row in rows)) == (found.distinct, found.messages)
    refused = sum(int(count) for _, count, intent, _ in rows if intent == "out_of_scope")
    assert refused / found.messages == pytest.approx(found.refused)
    assert "answers" not in found.to_dict()


def test_nothing_proposed_is_an_example_already(found, classifier):
    known = {normalise(example.text) for example in classifier.examples}
    texts = [normalise(message.text) for message in found.queue]
    assert len(set(texts) - known) == len(texts) > 20


def test_the_queue_holds_only_doubtful_messages_and_starts_with_unsure_ones(found, classifier):
    for answer in classifier.predict([message.text for message in found.queue]):
        assert max(answer.confidence, 1 - sum(answer.confidences)) < 0.8 + 1e-3
    assert np.median([message.ranking[0].confidence for message in found.queue[:10]]) < 0.7


def test_missing_intents_are_found_and_named(found):
    sizes = [group.size for group in found.missing]
    assert sizes == sorted(sizes, reverse=True)
    names = " ".join(group.name for group in found.missing[:5])
    assert "wifi" in names and "park" in names


@pytest.mark.parametrize("messages", [["?"], ["a latte please"], ["quantum physics"] * 30])
def test_a_log_of_one_message_is_surveyed(classifier, messages):
    found = discover(classifier, messages)
    assert (found.messages, found.distinct) == (len(messages), 1)
    assert [group.size for group in found.missing] == [30] * (len(messages) == 30)


def test_an_empty_log_is_refused(classifier):
    with pytest.raises(TenshotError, match="no messages"):
        discover(classifier, ["", "  "])


def test_messages_beyond_the_sample_join_their_group(monkeypatch):
    monkeypatch.setattr(missing, "MAX_CLUSTERED", 30)
    random = np.random.default_rng(0)
    kinds = random.permutation([0] * 120 + [1] * 80)
    vectors = unit(np.eye(16)[kinds] + random.normal(0, 0.05, (200, 16)))
    first, second = missing.cluster(vectors, np.ones(200), np.zeros((1, 16)), intents=60)
    assert (kinds[first].tolist(), kinds[second].tolist()) == ([0] * 120, [1] * 80)


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("{}", "new_intent"),
        ("#ORD{} 🙂", "new_intent"),
        ("invoice {}", "invoice"),
        ("2fa {}", "2fa"),
    ],
)
def test_a_proposed_name_holds_no_reference_number(classifier, message, expected):
    texts = [message.format(number) for number in (851133, 851134, 990211)]
    centre = classifier.encoder.encode(texts).mean(axis=0)
    assert propose_name(classifier, texts, centre) == expected


def test_a_proposed_name_never_merges_into_an_intent():
    assert unique_name("opening_hours", ["OpeningHours", "opening_hours_2"]) == "opening_hours_3"
    assert unique_name("out_of_scope", []) == "out_of_scope_2"


@given(st.lists(st.text("aAb !\n", max_size=4)), st.randoms())
def test_repeats_are_counted_once_in_any_order(texts, random):
    log, other = tally(texts), tally(random.sample(texts, len(texts)))
    assert sum(log.values()) == sum(bool(text.strip()) for text in texts)
    assert len(set(map(wording, log))) == len(log)
    assert list(map(wording, most_frequent(log, 3))) == list(map(wording, most_frequent(other, 3)))
