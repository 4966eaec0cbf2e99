"""Download the imported file with the project's changes in it, after showing what they are."""

from functools import partial
from pathlib import PurePath

import streamlit as st

from core.formats.into.content import Content
from core.workspace import originals
from core.workspace.entries import Entries
from core.workspace.originals import KeptFile
from core.workspace.project import Project

from ..common import controls, session, text

COLUMNS = ["Change", "Intent", "Before", "After"]
ROW_HEIGHT, ROWS_SHOWN = 35, 4.5  # half a row shows that there are more


def title(file: KeptFile) -> str:
    return f"Your {file.format} file, with your changes: {file.name}"


def show(project: Project, file: KeptFile, entries: Entries, content: Content) -> None:
    with st.spinner("Comparing with your file…"):
        updated = originals.write_back(project, file, entries, content)
    rest = "All else stays as it was." if updated.changes else "It is as you imported it."
    st.markdown(f"**{updated.summary}** {rest}")
    if updated.changes:
        height = int(ROW_HEIGHT * (1 + min(len(updated.changes), ROWS_SHOWN))) + 3
        controls.table(updated.changes, COLUMNS, height=height)
    if updated.warnings:
        warn_of("Before you upload it:", updated.warnings)
    path = PurePath(file.name)
    with st.container(horizontal=True, horizontal_alignment="distribute"):
        name = text.file_name(path.stem, path.suffix)
        controls.download("Download the file", updated.data, name, type="primary")
        forget_button(project, file)


def warn_of(heading: str, sentences: list[str]) -> None:
    listed = "".join(f"\n- {text.as_markdown(sentence)}" for sentence in sentences)
    st.warning(f"**{heading}**\n{listed}")


def forget_button(project: Project, file: KeptFile) -> None:
    with st.popover("Forget this file", type="tertiary"):
        st.markdown("Your examples stay, but they can no longer be written into this file.")
        if st.button("Forget it", key=session.key_for("forget_original", file)):
            session.submit(partial(originals.forget, project, file))
