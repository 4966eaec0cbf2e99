"""Two runs on the same test set: what got better, what got worse, and whether it is noise."""

import pandas as pd
import streamlit as st

from core.evaluation.scores import compare, score, split_overlap
from core.examples.example import OUT_OF_SCOPE
from core.workspace.project import Project
from core.workspace.runs import Status, list_runs

from ..common import model_written, scoreboard, waiting


def show(project: Project) -> None:
    runs = {run.number: run for run in list_runs(project) if run.status == Status.DONE}
    if len(runs) < 2:
        st.info("Train twice, say before and after a fix, and compare the two runs here.")
        return
    left, right = st.columns(2, gap="large")
    first = runs[left.selectbox("Before", runs, index=1, format_func="Run {}".format)]
    second = runs[right.selectbox("After", runs, format_func="Run {}".format)]
    rows, overlap = split_overlap(project.entries().test_set, [*first.learned(), *second.learned()])
    if not rows:
        st.info(
            "A comparison needs messages that neither run learned from. Add some to the test set."
        )
        return
    before, after = (waiting.answers(run, rows) for run in (first, second))
    result = compare(rows, before, after)
    for column, run, answers in [(left, first, before), (right, second, after)]:
        if scores := score(rows, answers):
            with column:
                scoreboard.show(scores)
                st.caption(f"At a strictness of {run.strictness():.0%}.")
    changed = (
        f"{len(result.fixed)} fixed and {len(result.broken)} broken, of {len(rows):,} messages"
    )
    if result.is_noise:
        st.info(f"**The difference is within noise:** {changed}. Chance alone could do that.")
    else:
        winner = second if len(result.fixed) > len(result.broken) else first
        st.success(f"**Run {winner.number} is better**, by more than chance explains: {changed}.")
    model_written.caption(rows)
    if overlap:
        st.caption(f"Left out, because a run learned from them: {len(overlap):,}.")
    for title, changes in [("Fixed", result.fixed), ("Broken", result.broken)]:
        if changes:
            st.markdown(f"**{title}**")
            cells = [
                (*rows[n], *(run[n].intent or OUT_OF_SCOPE for run in (before, after)))
                for n in changes
            ]
            columns = ["Message", "Right intent", "Before", "After"]
            st.dataframe(pd.DataFrame(cells, columns=columns), hide_index=True)
