"""Show the panel in which entities are marked, listed, renamed and deleted."""

from collections import Counter

import streamlit as st

from core.examples.entities import Annotations
from core.examples.marked_values import entity_name, marked_values
from core.workspace.entity_edits import defining, renaming_entity
from core.workspace.entries import BUILT_IN_KIND, TEST, TRAINING, Edit, Entries
from core.workspace.project import Project

from ..common import controls, session
from . import entity_lists, marking

KINDS = {
    "number": "Numbers",
    "amount": "Amounts of money",
    "date": "Dates",
    "time": "Times",
    "duration": "Durations",
    "ordinal": "Ordinals",
    "email": "E-mail addresses",
}
VALUES_SHOWN = 12


def show(project: Project, entries: Entries, ids: list[int]) -> None:
    """Show the panel. `ids` are the rows that the table shows."""
    label = "Entities: pick values out of a message, such as a date or an order number"
    key = marking.panel_key(TRAINING)
    panel = st.expander(label, icon=":material/ink_highlighter:", key=key, on_change="rerun")
    if not panel.open:
        return
    words, listed = panel.tabs(
        ["Mark words", "Lists, patterns, dates and numbers"], key="entity_tab", on_change="rerun"
    )
    if not listed.open:
        with words:
            marking.show(project, entries, ids, TRAINING)
            st.caption(
                "Mark a kind of value in all its examples, and the model learns to find new ones. "
                "You can also type it in an example: `a large [latte](drink)`. "
                "A slash gives a value a role: `from [York](city/from)`."
            )
        return
    with listed:
        _built_in(project, entries)
        tested = marked_values(entries.test_annotations)
        values = marked_values(entries.annotations)
        values |= {name: Counter[str]() for name in tested if name not in values}
        if values:
            _overview(entries.annotations, values)
        _edit_entity(project, entries, list(values))


def show_for_test_set(project: Project, entries: Entries, ids: list[int]) -> None:
    if not (entries.annotations or entries.test_annotations):
        return
    label, icon = "Mark the entities in test messages", ":material/ink_highlighter:"
    panel = st.expander(label, icon=icon, key=marking.panel_key(TEST), on_change="rerun")
    if panel.open:
        with panel:
            marking.show(project, entries, ids, TEST)


def _built_in(project: Project, entries: Entries) -> None:
    current = entries.annotations.built_in
    key = f"built_in_{project.id}"
    st.session_state[key] = list(current)

    def save() -> None:
        wanted = Annotations(built_in=tuple(st.session_state[key]))
        edit = Edit("choosing what to find")
        edit = defining(entries, edit, wanted, lambda entry: entry.part == BUILT_IN_KIND)
        session.save(project, edit, "Saved. It takes effect when you train.")

    st.pills(
        "Find these with no marking",
        list(KINDS),
        format_func=KINDS.__getitem__,
        selection_mode="multi",
        key=key,
        on_change=session.action_far_down(save),
    )


def _overview(annotations: Annotations, values: dict[str, Counter[str]]) -> None:
    found = {name: [words for words, _ in marks.most_common()] for name, marks in values.items()}
    for entity, words in [*(value[:2] for value in annotations.values), *annotations.patterns]:
        found.get(entity, []).append(words)
    listed = Counter(value.entity for value in annotations.values)
    rows = [
        (name, marks.total(), listed[name], ", ".join([*dict.fromkeys(found[name])][:VALUES_SHOWN]))
        for name, marks in values.items()
    ]
    controls.table(
        rows,
        ["Entity", "Marked in examples", "Listed values", "Values"],
        height=215 if len(rows) > 5 else "auto",
        column_config={"Values": st.column_config.TextColumn(width="large")},
    )


def _edit_entity(project: Project, entries: Entries, names: list[str]) -> None:
    box = f"entity_to_change_{project.id}"
    with st.container(horizontal=True, vertical_alignment="bottom"):
        typed = st.selectbox(
            "Change an entity, or add one by a list or a pattern",
            names,
            index=None,
            accept_new_options=True,
            placeholder="An entity, or a new one",
            key=box,
            width=340,
        )
        if not any(map(str.isalnum, typed or "")):
            return
        name = entity_name(typed or "", names)
        if name in names:
            _rename_or_delete(project, entries, name, names, box)
    left, right = st.columns(2, gap="large")
    with left:
        entity_lists.value_list(project, entries, name)
    with right:
        entity_lists.patterns(project, entries, name)


def _rename_or_delete(
    project: Project, entries: Entries, name: str, names: list[str], box: str
) -> None:
    key = session.key_for("entity", project.id, name)

    def rename() -> None:
        new = entity_name(st.session_state[f"{key}_name"], set(names) - {name})
        done = f"Merged “{name}” into “{new}”." if new in names else f"Renamed “{name}” to “{new}”."
        session.save(project, renaming_entity("renaming an entity", entries, name, new), done)
        st.session_state[box] = new

    def delete() -> None:
        edit = renaming_entity("deleting an entity", entries, name, None)
        session.save(project, edit, f"Deleted the entity “{name}”. The texts stay.")
        st.session_state[box] = None

    with (
        st.popover("Rename", key=f"{key}_popover", on_change="rerun"),
        st.form(f"{key}_form", border=False, width=300),
    ):
        st.text_input("New name", key=f"{key}_name", help="Another entity’s name merges the two.")
        st.form_submit_button("Rename", on_click=session.action_far_down(rename))
    deleting = session.action_far_down(delete)
    controls.button("Delete this entity", deleting, key, icon=":material/delete:", type="tertiary")
