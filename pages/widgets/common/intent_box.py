"""Show a box to choose an intent in, or to type a new one. Nothing is chosen at first."""

from collections.abc import Callable, Iterable
from typing import Any

import streamlit as st

from core.workspace.entries import TRAINING, Entries

from . import session, text


def show(label: str, choices: Iterable[str], key: str, **options: Any) -> None:
    options.setdefault("placeholder", "An intent, or a new one")
    st.selectbox(label, list(choices), index=None, accept_new_options=True, key=key, **options)


def warn_if_new(entries: Entries, key: str, part: str = TRAINING) -> None:
    """Say what a typed name will become, before it is saved."""
    if note := entries.names_without((), part).note([st.session_state.get(key) or ""]):
        st.info(text.as_markdown(note), icon=":material/new_label:")


def saving(key: str, save: Callable[[str], None]) -> Callable[[], None]:
    """Return a button's callback, which passes the box's intent to `save`, or asks for one."""

    def save_chosen() -> None:
        if name := (st.session_state.get(key) or "").strip():
            save(name)
        else:  # a toast, as the top of the page may be out of sight
            session.announce("No intent is chosen; pick one, or type one and press Enter.", "error")

    return session.action(save_chosen)
