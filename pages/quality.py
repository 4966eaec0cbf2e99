from collections.abc import Callable

import streamlit as st

from core.workspace.checks import stored_check
from pages.widgets.common import session, steps
from pages.widgets.common.scored_run import score_run
from pages.widgets.quality import confusions, evidence, found_entities, headline, refusals, todos

project = steps.begin(steps.QUALITY)
everything = steps.ready_examples(project, names_suffice=True)
entries = project.entries()
run = session.open_run(project)
stored = stored_check(project, run.strictness() if run else project.recipe().strictness)
check = stored.check if stored else None

with st.container():
    if run and st.session_state.get("run"):
        steps.name_run(project, run)
    scored = score_run(run, entries) if run else None
    measured = evidence.best_of(scored, check)
    headline.show(project, entries, scored, stored, measured)
views: dict[str, Callable[[], None]] = {
    "What to fix": lambda: todos.show(project, check),
    "Intent by intent": lambda: confusions.show(measured, session.colours(everything)),
    "Refusals": lambda: refusals.show(project, run, measured),
}
if entries.annotations:
    views["Entities"] = lambda: found_entities.show(entries, scored)
tabs = st.tabs(list(views), key="quality_tab", on_change="rerun")
for tab, show in zip(tabs, views.values(), strict=True):
    if tab.open:
        with tab:
            show()
