"""A run with its answers to the test set as it is now, at the strictness that it has now."""

from dataclasses import dataclass
from functools import cached_property

from core.evaluation.renaming import renamed, renamed_examples
from core.evaluation.scores import Scores, score, split_overlap
from core.examples.example import Example
from core.model.prediction import Prediction
from core.workspace.entries import Entries
from core.workspace.runs import Run

from . import waiting


@dataclass(frozen=True)
class ScoredRun:
    run: Run
    learned: list[Example]
    answers: dict[str, Prediction]  # by text
    fair: list[Example]  # the test rows that it did not learn from, and that were not picked

    def answers_to(self, rows: list[Example]) -> list[Prediction]:
        return [self.answers[row.text] for row in rows]

    @cached_property
    def scores(self) -> Scores | None:
        return score(self.fair, self.answers_to(self.fair), self.learned)


def score_run(run: Run, entries: Entries) -> ScoredRun:
    """Return the run with its answers to the test set, and wait for any that are not stored."""
    run = entries.taught(run)
    rows, learned = entries.test_set, run.learned()
    answers = waiting.answers(run, rows)
    if names := entries.new_names(run):
        answers = [renamed(answer, names) for answer in answers]
        learned = renamed_examples(learned, names)
    by_text = {answer.text: answer for answer in answers}
    return ScoredRun(run, learned, by_text, split_overlap(entries.fair_test_set, learned)[0])
