"""Show buttons, switches and tables in the way that all the pages do."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.workspace.entries import Edit
from core.workspace.project import Project

from . import session

DOWNLOAD_ICON = ":material/download:"


def row(**options: Any) -> DeltaGenerator:
    """Return a container whose widgets stand side by side, centred on one line."""
    return st.container(horizontal=True, vertical_alignment="center", **options)


def button(
    label: str, change: Callable[[], object], *targets: Hashable, done: str = "", **options: Any
) -> None:
    """Show a button that makes a change to these targets, and then announces `done`.

    Its key holds the targets, so a late click misses the button that has taken its place.
    """
    options.setdefault("key", session.key_for("button", label, *targets))
    st.button(label, on_click=session.action(change, done), **options)


def edit_button(
    project: Project,
    label: str,
    plan: Callable[[], Edit],
    done: str,
    *targets: Hashable,
    **options: Any,
) -> None:
    """Show a button that saves the edit which `plan` returns."""
    button(label, lambda: session.save(project, plan(), done), *targets, **options)


def state_button(label: str, state: Mapping[str, object], **options: Any) -> None:
    """Show a button that changes only what this tab shows."""
    st.button(label, on_click=st.session_state.update, args=[state], **options)


def search_box(placeholder: str, key: str | None = None) -> str:
    options: dict[str, Any] = {"icon": ":material/search:", "label_visibility": "collapsed"}
    return st.text_input("Search", key=key, placeholder=placeholder, **options) or ""


def view_switch(label: str, views: Iterable[str], key: str | None = None, **options: Any) -> str:
    """Show a row of views, which starts on the first, and return the chosen one."""
    names = list(views)
    options |= {"key": key, "label_visibility": "collapsed"}
    return str(st.segmented_control(label, names, default=names[0], required=True, **options))


def download(label: str, data: bytes | Callable[[], bytes], name: str, **options: Any) -> None:
    st.download_button(label, data, name, icon=DOWNLOAD_ICON, on_click="ignore", **options)


def frame(rows: Iterable[Any], columns: Sequence[str] | None = None, dtype: Any = None) -> Any:
    """Return the rows as a DataFrame. pandas loads only here, as it would delay the first screen."""
    import pandas as pd

    return pd.DataFrame(rows, columns=columns, dtype=dtype)


def table(rows: Iterable[Any], columns: Sequence[str], **options: Any) -> Any:
    """Show the rows as a table that cannot be edited, and return any selection in it."""
    return st.dataframe(frame(rows, columns), hide_index=True, **options)
