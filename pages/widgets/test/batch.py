"""The project's test set: add to it, read it with a run's answers, and edit it."""

import pandas as pd
import streamlit as st

from core.evaluation.results import results_table
from core.evaluation.scores import split_overlap
from core.examples.example import Example
from core.workspace.entries import TEST, Entries
from core.workspace.project import OF_TEST_SET, Project
from core.workspace.runs import Run

from ..common import model_written, scoreboard, session, steps, text, undo
from ..common.scored_run import ScoredRun, score_run
from ..examples import editor, entity_panel, importing, marking

ALL, MISTAKES, EDIT = "All answers", "Mistakes", "Edit"


def show(project: Project, run: Run | None) -> None:
    entries = project.entries()
    if not entries.test_set:
        st.markdown(
            "Add real messages with their right intents, and some off-topic ones as "
            "`out_of_scope`. They are never trained on, so every run is scored on them."
        )
        _add(project, entries)
        with st.container(horizontal=True):
            _undo(project)
        return
    with st.container():
        one = score_run(run, entries) if run else None
        if one and one.scores:
            scoreboard.show(one.scores)
            scoreboard.unknown_intents(one.scores)
            model_written.caption(one.fair)
        elif not one:
            count = text.counted(len(entries.test_set), "test message")
            st.info(f"{count} so far. Train a classifier to see its score on them.")
        _overlap(split_overlap(entries.test_set, one.learned if one else entries.examples)[1])
    with st.expander("Add test messages", icon=":material/add:", key=_panel(), on_change="rerun"):
        _add(project, entries)
    view = EDIT
    with st.container(horizontal=True, vertical_alignment="center"):
        if one:
            view = st.segmented_control(
                "Show",
                [ALL, MISTAKES, EDIT],
                default=ALL,
                required=True,
                label_visibility="collapsed",
                key="test_set_view",
            )
        if view != EDIT:  # the editor has its own
            _undo(project)
    with st.container():
        if one and view != EDIT:
            _answers(one, entries.test_set, only_mistakes=view == MISTAKES)
        else:
            entity_panel.show_for_test_set(project, entries, editor.show(project, entries, TEST))


def link_to_marking() -> None:
    if st.button("Mark test messages", type="primary", icon=":material/ink_highlighter:"):
        _open({"test_set_view": EDIT, marking.panel_key(TEST): True})


def _panel() -> str:
    return session.sources_key("add_tests")


def _open(state: dict[str, object]) -> None:
    st.session_state.update(state)
    st.switch_page(steps.TEST.file, query_params={"test_tab": "Test set"})


def _add(project: Project, entries: Entries) -> None:
    label = "Messages without intents? Add them on Discover, which shows what the model answers"
    st.page_link(steps.DISCOVER.file, label=label, icon=steps.DISCOVER.icon)
    importing.sources(project, entries, TEST)


def _undo(project: Project) -> None:
    undo.buttons(project, lambda label: label.endswith(OF_TEST_SET), "tertiary")


def _overlap(rows: list[Example]) -> None:
    if rows:
        label = f"Left out of the score, as they are also among the examples: {len(rows):,}"
        with st.expander(label, type="compact"):
            text.lines(text.typed(row.text) for row in rows[:100])


def _answers(one: ScoredRun, rows: list[Example], *, only_mistakes: bool) -> None:
    answers = one.answers_to(rows)
    columns, cells = results_table(rows, answers, one.learned)
    table = pd.DataFrame(cells, columns=columns, dtype=object)
    if only_mistakes:
        table = table[table["right"].eq(False)].drop(columns="right")
    if table.empty:
        st.success(f"Run {one.run.number} makes no mistake on these messages.")
        return
    widths = (230, 125) if "entities" in table else (250 if "also" in table else 330, 160)
    st.dataframe(
        table,
        hide_index=True,
        placeholder="",
        column_order=["text", "expected", "intent", "also", "confidence", "right", "entities"],
        column_config={
            "text": st.column_config.TextColumn("Message", width=widths[0]),
            "expected": st.column_config.TextColumn("Right intent", width=widths[1]),
            "intent": st.column_config.TextColumn("Answer", width=widths[1]),
            "also": st.column_config.TextColumn("Further requests", width=120),
            "confidence": text.share_column("Confidence", 110 if "entities" in table else None),
            "right": st.column_config.CheckboxColumn("Right", width=55),
            "entities": st.column_config.TextColumn("Entities found", width=260),
        },
    )
    if cut := sum(answer.truncated for answer in answers):
        st.caption(f"A part was too long to be read to its end in {text.counted(cut, 'message')}.")
