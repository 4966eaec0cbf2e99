"""Add to the project's test set, read it with a run's answers, and edit it."""

from functools import partial

import streamlit as st

from core.evaluation.results import results_table
from core.evaluation.scores import split_overlap
from core.examples.example import Example
from core.workspace.entries import TEST, Change, Edit, Entries
from core.workspace.project import OF_TEST_SET, Project
from core.workspace.runs import Run

from ..common import controls, scoreboard, session, steps, text, undo
from ..common.measuring import ScoredRun, score_run
from ..examples import editor, entity_panel, importing, marking

ALL, MISTAKES, EDIT = "All answers", "Mistakes", "Edit"


def show(project: Project, run: Run | None) -> None:
    entries = session.entries(project)
    if not entries.test_set:
        st.markdown(
            "Add real messages with their right intents, and some off-topic ones as "
            "`out_of_scope`. They are never trained on, so every run is scored on them."
        )
        _offer_sources(project, entries)
        with st.container(horizontal=True):
            _undo_buttons(project)
        return
    with st.container():
        scored = score_run(run, entries) if run else None
        if scored and scored.scores:
            scoreboard.show_scores(scored.scores)
            scoreboard.warn_of_unknown_intents(scored.scores)
            scoreboard.note_model_written(entries, scored.fair)
        elif not scored:
            count = text.counted(len(entries.test_set), "test message")
            st.info(f"{count} so far. Train a classifier to see its score on them.")
        _list_overlap(
            split_overlap(entries.test_set, scored.learned if scored else entries.examples)[1]
        )
        _list_picked(project, entries)
    key = session.sources_key("add_tests")
    with st.expander("Add test messages", icon=":material/add:", key=key, on_change="rerun"):
        _offer_sources(project, entries)
    view = EDIT
    with controls.row():
        if scored:
            view = controls.view_switch("Show", [ALL, MISTAKES, EDIT], "test_set_view")
        if view != EDIT:  # the editor has its own
            _undo_buttons(project)
    with st.container():
        if scored and view != EDIT:
            _answer_table(scored, entries.test_set, only_mistakes=view == MISTAKES)
        else:
            entity_panel.show_for_test_set(project, entries, editor.show(project, entries, TEST))


def link_to_marking() -> None:
    if st.button("Mark test messages", type="primary", icon=":material/ink_highlighter:"):
        _go_to_test_set({"test_set_view": EDIT, marking.panel_key(TEST): True})


def link_to_mistakes(label: str) -> None:
    if st.button(label, type="tertiary", icon=":material/rule:"):
        _go_to_test_set({"test_set_view": MISTAKES})


def _go_to_test_set(state: dict[str, object]) -> None:
    st.session_state.update(state)
    st.switch_page(steps.TEST.file, query_params={"test_tab": "Test set"})


def _offer_sources(project: Project, entries: Entries) -> None:
    label = "Messages without intents? Label them on Improve, one key each"
    st.page_link(steps.IMPROVE.file, label=label, icon=steps.IMPROVE.icon)
    importing.sources(project, entries, TEST)


def _undo_buttons(project: Project) -> None:
    undo.buttons(project, lambda label: label.endswith(OF_TEST_SET), "tertiary")


def _list_overlap(rows: list[Example]) -> None:
    if rows:
        label = (
            f"Left out of the score, as they are also among the examples or labels: {len(rows):,}"
        )
        with st.expander(label, type="compact"):
            text.lines(text.typed(row.text) for row in rows[:100])


def _list_picked(project: Project, entries: Entries) -> None:
    if not (rows := {key: e for key, e in entries.by_id.items() if e.part == TEST and e.is_picked}):
        return
    label = f"Left out of the score, as they may have been picked for their answers: {len(rows):,}"
    with st.expander(label, type="compact"):
        st.caption("An earlier release added flags, corrections and messages of the log here.")
        changes = {key: Change(row, row._replace(is_picked=False)) for key, row in rows.items()}
        label, plan = "They are a fair sample: score them", partial(Edit, "scoring them", changes)
        controls.edit_button(project, label, plan, "They count now.")
        text.lines(text.typed(row.text) for row in list(rows.values())[:100])


def _answer_table(scored: ScoredRun, rows: list[Example], *, only_mistakes: bool) -> None:
    answers = scored.answers_to(rows)
    columns, cells = results_table(rows, answers, scored.learned)
    table = controls.frame(cells, columns, object)
    if only_mistakes:
        table = table[table["right"].eq(False)].drop(columns="right")
    if table.empty:
        st.success(f"Run {scored.run.number} makes no mistake on these messages.")
        return
    text_width = 240 if {"entities", "also"} & set(table) else 330
    name_width = text.name_width(table["expected"], 125)
    st.dataframe(
        table,
        hide_index=True,
        placeholder="",
        column_order=["text", "expected", "intent", "also", "confidence", "right", "entities"],
        column_config={
            "text": st.column_config.TextColumn("Message", width=text_width),
            "expected": st.column_config.TextColumn("Right intent", width=name_width),
            "intent": st.column_config.TextColumn("Answer", width=name_width),
            "also": st.column_config.TextColumn("Further requests", width=120),
            "confidence": text.share_column("Confidence", 110 if "entities" in table else None),
            "right": st.column_config.CheckboxColumn("Right", width=55),
            "entities": st.column_config.TextColumn("Entities found", width=260),
        },
    )
    if cut := sum(answer.truncated for answer in answers):
        st.caption(f"A part was too long to be read to its end in {text.counted(cut, 'message')}.")
