"""Show the Review tab: what labelling cannot fix, and the details behind the score."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from core.discovery.findings import MissingIntent
from core.drafting.request import DraftKind
from core.evaluation.check import Check
from core.evaluation.todo import Item, conflicts, overlaps, todo_list
from core.jobs.task_names import tasks
from core.model.traffic import MODEL, Label, as_examples
from core.workspace import example_edits, label_edits
from core.workspace.checks import stored_check
from core.workspace.entries import Edit, Entries
from core.workspace.messages import MessageLog
from core.workspace.project import Project
from core.workspace.runs import Run, fingerprint

from ..common import controls, measuring, session, steps, text, undo, waiting
from ..common.measuring import score_run
from ..test import batch
from . import confusions, found_entities, message_table, question

FIX, DISMISSAL = "a fix", "dismissing a group"
SHOWN, GROUPS_SHOWN = 6, 3
KINDS = {  # the title and its colour; labelling cures the kinds that are not here
    "conflict": ("One text, several intents", "red"),
    "wrong_label": ("Is this label right?", "orange"),
    "overlap": ("Intents overlap", "orange"),
    "accidental_word": ("Accidental clue", "violet"),
}


def show(project: Project, run: Run) -> None:
    entries, stored = session.entries(project), stored_check(project)
    with st.container():  # always there, so that progress does not rebuild the list
        log = MessageLog(project).version(entries)
        groups, answers = waiting.result_of(tasks.log_review, run.model, log)
        scored = score_run(run, entries)
    names = entries.new_names(run)
    answers = [(names.get(label, label), names.get(answer, answer)) for label, answer in answers]
    found = _items(entries, stored and stored.check, answers)
    dismissed = project.settings().get("dismissed", [])
    items, groups = [item for item in found if item.key not in dismissed], groups[:GROUPS_SHOWN]
    with controls.row():
        count = len(items) + len(groups)
        st.caption(
            f"{text.counted(count, 'thing')} that labels cannot fix."
            if count
            else "Nothing to fix so far."
        )
        if hidden := len(found) - len(items):
            restore = partial(project.change_settings, dismissed=[])
            controls.button(f"Show {hidden} dismissed", restore, type="tertiary")
        undo.buttons(project, lambda label: label in (FIX, DISMISSAL, *label_edits.STEPS))
    for item in items[:SHOWN]:
        _item(project, entries, item)
    if len(items) > SHOWN:
        st.caption(f"{len(items) - SHOWN:,} more will appear as you deal with these.")
    for group in groups:
        _group(project, entries, group)
    if not (stored and stored.is_of(fingerprint(entries.human_examples), session.recipe(project))):
        measuring.offer_check(
            project, entries, "Look for wrong labels and overlaps in the examples"
        )
    if scored.scores and (failed := scored.scores.rows - scored.scores.right):
        batch.link_to_mistakes(f"See the {text.counted(failed, 'test message')} that it gets wrong")

    details: dict[str, Callable[[], None]] = {
        "Which intents are mixed up": lambda: confusions.show(
            measuring.measure(project, entries, run), session.colours(run.learned())
        )
    }
    if entries.annotations:
        details["How well entities are found"] = partial(found_entities.show, entries, scored)
    if log.size.distinct or entries.labels:
        details["Search the log and your labels"] = partial(
            message_table.show, project, entries, run
        )
    for title, draw in details.items():
        if (panel := st.expander(title, key=title, on_change="rerun")).open:
            with panel:
                draw()


def _items(entries: Entries, check: Check | None, answers: list[tuple[str, str]]) -> list[Item]:
    labelled = as_examples(label for label in entries.labels if label.source != MODEL)
    items = [
        *conflicts(list(dict.fromkeys([*entries.human_examples, *labelled]))),
        *overlaps(answers, entries.examples),
        *todo_list(entries.human_examples, check),
    ]
    distinct = {item.key: item for item in items if item.kind in KINDS}
    return sorted(distinct.values(), key=lambda item: list(KINDS).index(item.kind))


def _item(project: Project, entries: Entries, item: Item) -> None:
    title, colour = KINDS[item.kind]

    def dismiss() -> None:
        project.change_settings(dismissed=[*project.settings().get("dismissed", []), item.key])

    with st.container(border=True, gap="xsmall"):
        st.badge(title, color=colour)  # type: ignore[arg-type]
        st.html(text.typed(item.message))
        with controls.row():
            for number, fix in enumerate(item.fixes):
                edit = partial(example_edits.revising, entries, FIX, fix.changes)
                if fix.merge:
                    edit = partial(example_edits.renaming, entries, FIX, *fix.merge)
                label, done = text.as_markdown(fix.label), f"Done: {fix.label}."
                controls.edit_button(project, label, edit, done, item.key, number)
            if item.kind == "overlap":
                key = session.key_for("draft", item.key)
                steps.link_to_drafts("Draft some", DraftKind.CONTRAST, item.intents, key=key)
            controls.button("Dismiss", dismiss, item.key, type="tertiary")


def _group(project: Project, entries: Entries, group: MissingIntent) -> None:
    shown = group.typical[: question.ALIKE]

    def plan(name: str) -> Edit:
        labels = [Label(message, name, MODEL) for message in shown]
        return label_edits.labelling(entries, label_edits.LABELLING, labels)

    dismissal = partial(Edit, DISMISSAL, dismissed=dict.fromkeys(group.members, True))
    with (
        st.container(border=True, gap="xsmall"),
        question.offer_intent(project, group, shown, plan),
    ):
        done = "Dismissed the group."
        controls.edit_button(project, "Dismiss", dismissal, done, *shown, type="tertiary")
