"""Compare two runs on the same test messages: what was fixed or broken, and if that is noise."""

from typing import NamedTuple

import streamlit as st

from core.errors import TenshotError
from core.evaluation.scores import TOO_SMALL, RunComparison, compare
from core.examples.example import OUT_OF_SCOPE, Example
from core.model.prediction import Prediction
from core.workspace.entries import Entries
from core.workspace.project import Project
from core.workspace.runs import finished_runs

from ..common import controls, text
from ..common.measuring import ScoredRun, score_run


class ScoreChange(NamedTuple):
    rows: list[Example]  # that neither run learned from
    before: list[Prediction]
    after: list[Prediction]
    result: RunComparison

    @property
    def points(self) -> str:
        gain = 100 * (len(self.result.fixed) - len(self.result.broken)) / len(self.rows)
        return f"{gain:+.1f} points".replace("-", "−") if gain else "no change"


def change(before: ScoredRun, after: ScoredRun) -> ScoreChange | None:
    """Compare two runs at the strictness of `after`, so that only training makes a difference."""
    shared = set(before.fair)
    if not (rows := [row for row in after.fair if row in shared]):
        return None
    strictness = after.run.strictness()
    answers = [answer.at(strictness) for answer in before.answers_to(rows)], after.answers_to(rows)
    return ScoreChange(rows, *answers, compare(rows, *answers))


def with_previous(project: Project, entries: Entries, after: ScoredRun) -> None:
    """Say what a run changed, if one finished before it."""
    previous = next((run for run in finished_runs(project) if run.number < after.run.number), None)
    if not (previous and entries.test_set):
        return
    try:
        show(score_run(previous, entries), after, "with_previous")
    except TenshotError as error:  # an earlier run's damage must not take this page with it
        st.caption(text.as_markdown(f"It cannot be compared with run {previous.number}. {error}"))


def show(before: ScoredRun, after: ScoredRun, key: str) -> None:
    if not (found := change(before, after)):
        st.caption("A comparison needs test messages that neither run learned from.")
        return
    with controls.row(wrap=False):
        st.markdown(_sentence(before, after, found), width="stretch")
        if found.result.fixed or found.result.broken:
            with st.popover("Which ones?", key=f"which_{key}"):
                _changed_table(found)


def _sentence(before: ScoredRun, after: ScoredRun, found: ScoreChange) -> str:
    first, second = before.run, after.run
    fixed, broken = map(len, found.result)
    messages = text.counted(len(found.rows), "test message")
    if not (fixed or broken):
        sentence = f"**Run {second.number} fixed nothing and broke nothing** of {messages}"
        sentence, notes = f"{sentence}, against run {first.number}.", []
    else:
        sentence = (
            f"**Run {second.number} fixed {fixed:,} and broke {broken:,}** of {messages}, "
            f"against run {first.number}: {found.points}."
        )
        verdict = f"It is clearly {'better' if fixed > broken else 'worse'}."
        notes = [TOO_SMALL if found.result.is_noise else verdict]
    if first.strictness() != second.strictness():
        notes.append(f"Both are judged at a strictness of {second.strictness():.0%}.")
    if left_out := len({*before.fair, *after.fair} - set(found.rows)):
        notes.append(f"Left out, as one of the two learned from them: {left_out:,}.")
    return f"{sentence}  \n:gray[{' '.join(notes)}]" if notes else sentence


def _changed_table(found: ScoreChange) -> None:
    kinds = (
        ("Broken", found.result.broken, found.after),
        ("Fixed", found.result.fixed, found.before),
    )
    cells = [
        (kind, *found.rows[n], wrong[n].intent or OUT_OF_SCOPE)
        for kind, changed, wrong in kinds
        for n in changed
    ]
    name = text.name_width(intent for cell in cells for intent in cell[2:])
    widths = {"Change": 65, "Message": 280, "Right intent": name, "Wrong answer": name}
    controls.table(
        cells,
        list(widths),
        width=660,
        height=280 if len(cells) > 6 else "content",
        column_config={name: st.column_config.TextColumn(width=w) for name, w in widths.items()},
    )
