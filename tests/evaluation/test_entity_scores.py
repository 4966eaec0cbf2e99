from core import Example
from core.evaluation.entity_scores import EntityScore, score_entities
from core.evaluation.results import results_table
from core.evaluation.scores import score
from core.examples.entities import Annotations, from_markup
from core.model.prediction import Entity, Prediction

MARKED = [from_markup("a [large](size) [flat white](drink)"), from_markup("2 [teas](drink)")]
ROWS = [Example(text, "order") for text, _ in MARKED]
FOUND = [
    [Entity("size", "large", 2, 7), Entity("drink", "white", 13, 18)],
    [Entity("number", "2", 0, 1), Entity("drink", "tea", 2, 6)],
]
ANSWERS = [
    Prediction(row.text, ["order"], [1], 1, entities=own)
    for row, own in zip(ROWS, FOUND, strict=True)
]


def test_only_exact_spans_of_marked_entities_count():
    scores = score_entities(ROWS, Annotations(tuple(MARKED)), ANSWERS)
    assert scores.entities == {
        "drink": EntityScore(0.5, 0.5, 0.5, 2, 2, 1),
        "size": EntityScore(1, 1, 1, 1, 1, 1),
    }
    assert scores.overall == EntityScore(2 / 3, 2 / 3, 2 / 3, 3, 3, 2)


def test_learned_rows_are_left_out_and_no_marks_give_no_score():
    assert score(ROWS, ANSWERS, ROWS[:1], Annotations(tuple(MARKED))).entities.overall.f1 == 1
    assert score_entities(ROWS, Annotations(), ANSWERS) is None


def test_the_results_table_lists_them():
    columns, rows = results_table(ROWS, ANSWERS)
    assert rows[1][columns.index("entities")] == "number: 2, drink: tea"
