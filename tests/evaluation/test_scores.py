import pytest
from sklearn.metrics import f1_score

from core import OUT_OF_SCOPE, Example, evaluate
from core.evaluation.scores import score
from core.model.prediction import Prediction


def test_accuracy_scores_the_top_intent_and_reports_refusals_beside_it():
    expected = ["a", "a", "b", "new", OUT_OF_SCOPE, OUT_OF_SCOPE, ""]
    top = ["a", "b", "b", "a", "a", "b", "a"]
    refused = [True, False, False, False, True, False, False]
    answers = [Prediction("", [t], [1], 1 - r) for t, r in zip(top, refused, strict=True)]
    scores = score(
        [Example("", intent) for intent in expected],
        answers,
        [Example("x", "a"), Example("y", "b")],
    )
    assert (scores.accuracy, scores.examples, scores.refused) == (0.5, 4, 0.25)
    assert (scores.handled, scores.wrong) == (2 / 6, 0.5)  # a refused “a” is not handled right
    assert scores.macro_f1 == pytest.approx(f1_score(expected[:4], top[:4], average="macro"))
    assert (scores.out_of_scope_refused, scores.unknown_intents) == (0.5, ["new"])
    assert (scores.intents["b"].precision, scores.intents["b"].recall) == (0.5, 1)


def test_a_models_human_examples_count_only_when_there_is_nothing_else(classifier, coffee):
    mixed = evaluate(classifier, [*coffee, ("when do you open", "find_store")])
    assert (mixed.examples, mixed.learned, mixed.accuracy) == (1, 60, 0)
    own = evaluate(classifier, coffee)
    assert (own.examples, own.learned, own.accuracy) == (60, 60, 1)


def test_a_file_of_off_topic_rows_gets_a_score(classifier):
    scores = evaluate(classifier, [("explain gravity", OUT_OF_SCOPE), ("a latte", OUT_OF_SCOPE)])
    assert (scores.handled, scores.accuracy, scores.mistakes) == (
        0.5,
        None,
        {"Off-topic answered": 0.5},
    )
