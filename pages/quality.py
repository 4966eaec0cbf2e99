from collections.abc import Callable

import streamlit as st

from core.workspace.checks import stored_check
from core.workspace.entries import TRAINING
from pages.widgets.common import session, steps
from pages.widgets.quality import comparison, estimate, refusals, test_set, todos

project = steps.begin(steps.QUALITY)
everything = steps.ready_examples(project, names_suffice=True)
entries = project.entries()
examples = entries.own_examples
run = session.open_run(project)
stored = stored_check(project, run.strictness() if run else project.recipe().strictness)
check = stored.check if stored else None

estimate.headline(project, examples, stored)
if left_out := len(everything) - len(examples):
    st.caption(f"The check leaves out the examples that the model labelled: {left_out:,}.")
if stored and (
    drafted := entries.count_model_written((row.example for row in stored.check.rows), TRAINING)
):
    st.caption(f"Model-written examples in the check, which may flatter it: {drafted:,}.")
tabs = st.tabs(
    ["What to fix", "Intent by intent", "Refusals", "Test set", "Compare runs"],
    key="quality_tab",
    on_change="rerun",
)
views: list[Callable[[], None]] = [
    lambda: todos.show(project, check),
    lambda: estimate.details(check, session.colours(everything)),
    lambda: refusals.show(project, run, check),
    lambda: test_set.show(project, run),
    lambda: comparison.show(project),
]
for tab, show in zip(tabs, views, strict=True):
    if tab.open:
        with tab:
            show()
