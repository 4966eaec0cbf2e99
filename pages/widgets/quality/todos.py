"""The list of what to do next, with each fix in the list itself."""

from functools import partial

import streamlit as st

from core.advice.ranking import Advice, what_next
from core.evaluation.check import Check
from core.workspace.messages import MessageLog
from core.workspace.project import Project

from ..common import session, text, undo
from ..discover.open_findings import EDITS
from . import run_evidence, todo_card

SHOWN = 10
LAST_DISMISSED = "last_dismissed"


def show(project: Project, check: Check | None) -> None:
    entries, run = project.entries(), session.open_run(project)
    with st.container():  # always there, so that progress does not rebuild the list
        evidence, pending = run_evidence.gather(project, entries, run) if run else (None, None)
    found = what_next(
        entries.own_examples,
        entries.descriptions,
        check,
        evidence,
        pending.is_open if pending else lambda _: False,
        entries.model_labelled,
    )
    dismissed = set(_dismissed(project))
    listed = [one for one in found if one.item.key not in dismissed]
    lacking = {
        "train a model": not run,
        "add test messages": not entries.test_set,
        "add a log on Discover": not MessageLog(project).size().distinct,
        "check the quality": not check,
    }
    steps = [step for step, lacks in lacking.items() if lacks]
    with st.container(horizontal=True, vertical_alignment="center"):
        nothing = "Nothing so far." if steps else "Nothing to fix."
        things = text.counted(len(listed), "thing")
        st.caption(f"{things} to do, the most useful first." if listed else nothing)
        _ways_back(project, [one for one in found if one.item.key in dismissed])
        undo.buttons(project, lambda label: label.startswith((todo_card.FIX, *EDITS)))
    for advice in listed[:SHOWN]:
        todo_card.show(project, entries, pending, advice, partial(_dismiss, project, advice))
    if len(listed) > SHOWN:
        st.caption(f"{len(listed) - SHOWN:,} more will appear as you deal with these.")
    if steps:
        either = " or ".join(filter(None, [", ".join(steps[:-1]), steps[-1]]))
        st.caption(f"To find more, {either}.")


def _ways_back(project: Project, hidden: list[Advice]) -> None:
    last = st.session_state.get(LAST_DISMISSED)
    if hidden:
        restore = session.action(lambda: project.change_settings(dismissed=[]))
        st.button(f"Show {len(hidden)} dismissed", type="tertiary", on_click=restore)
    if any(one.item.key == last for one in hidden):
        st.button(
            "Undo dismissing",
            key=session.key_for("restore", last),
            icon=":material/undo:",
            on_click=session.action(partial(_restore, project, last), "It is back in the list."),
        )


def _dismissed(project: Project) -> list[str]:
    return list(project.settings().get("dismissed", []))


def _dismiss(project: Project, advice: Advice) -> None:
    project.change_settings(dismissed=list(dict.fromkeys([*_dismissed(project), advice.item.key])))
    st.session_state[LAST_DISMISSED] = advice.item.key


def _restore(project: Project, key: object) -> None:
    project.change_settings(dismissed=[one for one in _dismissed(project) if one != key])
