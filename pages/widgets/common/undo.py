"""Show Undo and Redo, which say what they will do."""

from collections.abc import Callable
from functools import partial
from typing import Literal

import streamlit as st

from core.workspace.project import Project

from . import session, text


def buttons(
    project: Project,
    belongs_here: Callable[[str], bool] = lambda label: True,
    kind: Literal["secondary", "tertiary"] = "secondary",
    shortcut: str | None = None,
) -> None:
    """Show Undo and Redo for the steps whose labels belong here, as only those show an effect."""
    undo, redo = (step if step and belongs_here(step.label) else None for step in project.history())
    if not (undo or redo):
        return
    st.button(
        text.as_markdown(f"Undo {undo.label}") if undo else "Undo",
        key=f"{session.key_for('undo', undo)}_key_{shortcut}",  # clicks.js looks for its end
        icon=":material/undo:",
        type=kind,
        disabled=not undo,
        shortcut=shortcut,
        on_click=undo and session.action(partial(project.undo, undo), f"Undid {undo.label}."),
    )
    st.button(
        "Redo",
        key=session.key_for("redo", redo),
        icon=":material/redo:",
        type=kind,
        disabled=not redo,
        help=redo and text.as_markdown(f"Redo {redo.label}"),
        on_click=redo and session.action(partial(project.redo, redo), f"Redid {redo.label}."),
    )
