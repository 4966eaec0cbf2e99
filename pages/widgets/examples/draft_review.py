"""Read, change and tick drafts. Only the ticked ones enter the project."""

from typing import Any, NamedTuple

import streamlit as st

from core.drafting.collecting import Collected
from core.drafting.request import DraftKind
from core.drafting.review import NOT_COMPARED, Draft, review
from core.errors import TenshotError
from core.evaluation.renaming import Renames, names_since, renamed_examples
from core.examples.example import OUT_OF_SCOPE, Example, intents_of
from core.jobs.task_names import tasks
from core.workspace import example_edits
from core.workspace.entries import TEST, TRAINING, Edit, Entries
from core.workspace.project import Project

from ..common import controls, session, steps, text, waiting

NOUNS = {DraftKind.INTENTS: "intent", DraftKind.TEST: "test message"}
TWO_LINES = 65  # pixels; the table wraps no text in a lower row


class PendingDrafts(NamedTuple):
    """The job ("draft", project.id) holds these as its result, so that a reload loses nothing."""

    collected: Collected
    renames: Renames  # the project's, when the drafts were asked for


def show(project: Project, entries: Entries, pending: PendingDrafts) -> None:
    """Show the drafts under the intents' current names, and add the ticked ones on a click."""
    collected, earlier = pending
    # The table keeps its ticks and edits for as long as its key, so no change to the project is in it.
    kind, key = collected.kind, session.key_for("drafts", project.id, *collected.rows)
    names = names_since(intents_of(collected.rows), earlier, entries.renames)
    collected = collected._replace(rows=renamed_examples(collected.rows, names))
    for problem in collected.problems[-3:]:
        st.warning(text.as_markdown(problem))
    present = [Example(e.text, e.intent) for e in entries.by_id.values() if e.intent]
    drafts = review(collected, present, _better_intents(project, entries, collected))
    unticked = sum(not draft.is_advised(kind) for draft in drafts)
    note = f" Tenshot unticked {unticked:,}: see the notes." * bool(unticked)
    st.markdown(
        f"**{text.counted(len(drafts), 'drafted ' + NOUNS.get(kind, 'example'))}.** "
        f"Untick the wrong ones, or double-click to edit.{note}"
    )
    with st.form(f"{key}_form", border=False):
        table = _draft_table(drafts, kind, entries, key)
        with controls.row():
            adding = st.form_submit_button("Add the ticked", type="primary", key=f"{key}_add")
            discarding = st.form_submit_button("Discard all", key=f"{key}_discard")
            st.caption("They stay marked as model-written.")
    if adding:
        ticked = table[table["add"]].fillna("")[["text", "intent"]].to_numpy()
        rows = [Example(words.strip(), name.strip()) for words, name in ticked]
        session.submit(lambda: _add_ticked(project, entries, kind, rows))
    elif discarding:
        session.submit(lambda: session.jobs().forget(("draft", project.id)))


def _better_intents(project: Project, entries: Entries, collected: Collected) -> list[str | None]:
    if collected.kind == DraftKind.INTENTS:
        return []
    recipe = session.recipe(project)
    try:
        waiting.for_encoder(recipe)
        return waiting.result_of(tasks.draft_fits, collected.rows, entries.examples, recipe)
    except TenshotError as error:
        st.warning(text.as_markdown(f"{NOT_COMPARED} {error}"))
        return []


def _draft_table(drafts: list[Draft], kind: DraftKind, entries: Entries, key: str) -> Any:
    rows = [
        (draft.is_advised(kind), draft.text, draft.intent or None, draft.note) for draft in drafts
    ]
    choices = dict.fromkeys([*entries.intents, *(draft.intent for draft in drafts), OUT_OF_SCOPE])
    is_long = any(len(draft.text) > 55 or len(draft.note) > 35 for draft in drafts)
    column = st.column_config
    named: dict[str, Any]
    if kind == DraftKind.INTENTS:
        named = {"intent": column.TextColumn("Intent"), "text": "What the person wants"}
    else:
        intent = column.SelectboxColumn(
            "Intent", options=list(filter(None, choices)), width=text.name_width(choices)
        )
        named = {"text": column.TextColumn("What someone says", width=350), "intent": intent}
    return st.data_editor(
        controls.frame(rows, ["add", "text", "intent", "note"]),
        key=key,
        hide_index=True,
        row_height=TWO_LINES if is_long else None,
        height=283 if len(rows) > (3 if is_long else 7) else "content",
        placeholder="",
        disabled=["note"],
        column_order=["add", *named, "note"],
        column_config={
            "add": column.CheckboxColumn("Add", width=50),
            "note": column.TextColumn("Note", width=220),
            **named,
        },
    )


def _add_ticked(project: Project, entries: Entries, kind: DraftKind, rows: list[Example]) -> None:
    if not rows:
        raise TenshotError("No draft is ticked; tick some, or discard them all.")
    if lacking := [row.text for row in rows if not row.intent]:
        raise TenshotError(f"{text.excerpt(lacking[0])} has no intent; choose one, or untick it.")
    if kind == DraftKind.INTENTS:
        edit = example_edits.describing(entries, Edit("adding drafts"), rows, only=False)
    else:
        edit = example_edits.adding(
            entries, "adding drafts", rows, TEST if kind == DraftKind.TEST else TRAINING
        )
    added = text.counted(len(edit.added), f"model-written {NOUNS.get(kind, 'example')}")
    place = " to the test set, on the Test page" * (kind == DraftKind.TEST)
    session.save(project, edit.as_model_written(), f"Added {added}{place}.")
    session.jobs().forget(("draft", project.id))
    if kind == DraftKind.INTENTS:  # their examples come next
        steps.want_drafts(DraftKind.EXAMPLES)
    else:
        session.reset_sources()
