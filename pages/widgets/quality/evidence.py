"""What the Quality page measures on: the test set or, until that is large enough, the check."""

from typing import NamedTuple

from core.evaluation.check import Check
from core.evaluation.gain import MIN_TEST_MESSAGES
from core.evaluation.scores import Scores
from core.examples.example import Example
from core.model.prediction import Prediction

from ..common import text
from ..common.scored_run import ScoredRun

NONE_YET = "This needs a test set and a trained model, or the quality check above."


class Evidence(NamedTuple):
    """Answers to texts that their model never saw."""

    rows: list[Example]
    answers: list[Prediction]
    scores: Scores
    is_test_set: bool

    @property
    def source(self) -> str:
        if self.is_test_set:
            return text.counted(len(self.rows), "test message")
        return f"the {len(self.rows):,} examples that the check left out in turn"


def best_of(scored: ScoredRun | None, check: Check | None) -> Evidence | None:
    if scored and scored.scores and (len(scored.fair) >= MIN_TEST_MESSAGES or not check):
        return Evidence(scored.fair, scored.answers_to(scored.fair), scored.scores, True)
    if check:
        answers = [row.prediction.at(check.strictness) for row in check.rows]
        return Evidence([row.example for row in check.rows], answers, check.scores, False)
    return None
