"""Edit one entity's list of values, and its patterns."""

from functools import partial

import streamlit as st

from core.errors import TenshotError
from core.examples.entities import Annotations, EntityPattern, ListedValue
from core.model.patterns import check_pattern, find_patterns
from core.workspace import example_edits
from core.workspace.entity_edits import defining
from core.workspace.entries import LISTED_VALUE, PATTERN, Edit, Entries, Entry
from core.workspace.project import Project

from ..common import controls, session, text

MATCHES_SHOWN = 5


def value_list(project: Project, entries: Entries, name: str) -> None:
    # By its cells, so that a row which is not touched keeps a synonym that has a comma.
    saved = {
        (listed.value, ", ".join(listed.synonyms)): listed
        for listed in entries.annotations.values
        if listed.entity == name
    }
    key = session.key_for("value_list", project.id, name, *saved)
    with st.form(f"{key}_form", border=False):
        st.markdown("**Values to look for**")
        table = st.data_editor(
            controls.frame(list(saved), ["value", "synonyms"], "str"),
            num_rows="dynamic",
            hide_index=True,
            placeholder="",
            height=215 if len(saved) > 4 else "auto",
            column_config={"value": "Value", "synonyms": "Other ways to say it, with commas"},
            key=key,
        )
        if not st.form_submit_button("Save the list", key=f"{key}_save"):
            return

    def save() -> None:
        cells = table.fillna("").itertuples(index=False, name=None)
        values = tuple(
            saved.get(row) or _typed_value(name, *row) for row in cells if "".join(row).strip()
        )
        edit = Edit("editing a list of values")
        edit = defining(entries, edit, Annotations(values=values), partial(_is_listed, name))
        session.save(project, edit, f"Saved the values of “{name}”.")

    session.submit(save)


def _typed_value(name: str, value: str, synonyms: str) -> ListedValue:
    if not value.strip():
        raise TenshotError(f"The row with {text.excerpt(synonyms)} has no value; fill that in.")
    return ListedValue(name, value.strip(), tuple(words.strip() for words in synonyms.split(",")))


def _is_listed(name: str, entry: Entry) -> bool:
    return entry.part == LISTED_VALUE and entry.spans[0].entity == name


def patterns(project: Project, entries: Entries, name: str) -> None:
    st.markdown("**Patterns**")
    saved = {
        key: entry.text
        for key, entry in entries.by_id.items()
        if entry.part == PATTERN and entry.spans[0].entity == name
    }
    for row, pattern in saved.items():
        with controls.row():
            st.code(pattern, language=None, wrap_lines=True)
            remove = partial(example_edits.deleting, entries, "removing a pattern", [row])
            done = "Removed the pattern."
            controls.edit_button(project, "Remove", remove, done, row, type="tertiary")
        _show_matches(entries, EntityPattern(name, pattern), shown=0)
    key = session.key_for("pattern", project.id, name, *saved)
    typed = st.text_input(
        "For values that all have one shape, type a pattern and press Enter",
        placeholder=r"[A-Z]{2}-\d{5}",
        key=key,
    ).strip()
    if not typed:
        st.caption(
            r"It is a regular expression. `\d{5}` means five digits and `[A-Z]{2}` two letters, "
            r"so `[A-Z]{2}-\d{5}` finds AB-12345."
        )
    elif _show_matches(entries, new := EntityPattern(name, typed), MATCHES_SHOWN):
        add = partial(defining, entries, Edit("adding a pattern"), Annotations(patterns=(new,)))
        done = f"Added the pattern to “{name}”."
        controls.edit_button(project, "Add the pattern", add, done, key, typed, type="primary")


def _show_matches(entries: Entries, pattern: EntityPattern, shown: int) -> bool:
    """Say what a pattern finds in the examples, or why it is invalid. Return whether it is valid."""
    try:
        check_pattern(pattern.pattern)
    except TenshotError as error:
        text.error(str(error))
        return False
    found = [(row.text, find_patterns(row.text, [pattern])) for row in entries.examples]
    found = [(words, spans) for words, spans in found if spans]
    st.caption(f"It matches in {text.counted(len(found), 'example')}.")
    if first := found[:shown]:
        text.lines(text.marked(*match) for match in first)
    return True
