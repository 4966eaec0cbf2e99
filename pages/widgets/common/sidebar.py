"""Choose and manage projects."""

import io
from collections.abc import Callable
from functools import partial

import streamlit as st

from core.errors import TenshotError
from core.workspace.archive import SUFFIX, duplicate_project, export_project, import_project
from core.workspace.project import MAX_NAME_LENGTH, Project
from core.workspace.projects import create_project, delete_project, list_projects
from core.workspace.runs import Status, list_runs

from . import session, text
from .steps import EXAMPLES

MAX_PROJECT_MEGABYTES = 4000  # each trained model adds 90 to 450


def show() -> None:
    current = session.project()
    if st.query_params.get("project") != str(current.id):
        st.query_params["project"] = str(current.id)
    projects = {one.id: one for one in list_projects(current.database)}
    with st.sidebar:
        st.session_state["project_choice"] = current.id
        st.selectbox(
            "Project",
            sorted(projects, key=lambda key: projects[key].name.casefold()),
            format_func=lambda key: projects[key].name,
            key="project_choice",
            on_change=lambda: session.switch_to(projects[st.session_state["project_choice"]]),
        )
        new, manage = st.columns(2)
        if new.button("New", icon=":material/add:", width="stretch"):
            _new(current)
        if manage.button("Manage", icon=":material/settings:", width="stretch"):
            _manage(current)
        st.caption("Every change is saved at once. Your texts never leave this computer.")


@st.dialog("New project")
def _new(current: Project) -> None:
    with st.form("new_project", border=False):
        name = st.text_input("Name", max_chars=MAX_NAME_LENGTH)
        if st.form_submit_button("Create", type="primary"):
            _open(partial(create_project, current.database, name))
    label = f"Or import a {SUFFIX} file that was exported from Tenshot"
    if upload := st.file_uploader(label, max_upload_size=MAX_PROJECT_MEGABYTES):
        _open(partial(import_project, current.database, upload))


@st.dialog("Manage this project")
def _manage(current: Project) -> None:
    with st.form("rename_project", border=False):
        row = st.container(horizontal=True, vertical_alignment="bottom")
        name = row.text_input("Name", current.name, max_chars=MAX_NAME_LENGTH)
        if row.form_submit_button("Rename"):
            _open(partial(current.rename, name))

    runs = [run for run in list_runs(current) if run.status == Status.DONE]
    models = f"{text.counted(len(runs), 'trained model')} ({text.megabytes(runs)})"
    with_runs = bool(runs) and st.checkbox(f"Include {models} in the export", value=True)

    def exported() -> bytes:
        buffer = io.BytesIO()
        export_project(current, buffer, with_runs=with_runs)
        return buffer.getvalue()

    with st.container(horizontal=True):
        st.download_button(
            "Export to one file",
            exported,
            text.file_name(current.name, SUFFIX),
            icon=":material/download:",
            on_click="ignore",
        )
        duplicating = st.button("Duplicate", icon=":material/content_copy:")
    if duplicating:
        _open(partial(duplicate_project, current))

    with st.expander("Delete this project", icon=":material/delete:"):
        lost = text.counted(len(current.entries().examples), "example")
        st.markdown(f"This deletes {lost} and {models}. It cannot be undone.")
        if st.button("Yes, delete it for good", type="primary"):
            _open(partial(delete_project, current))


def _open(change: Callable[[], Project | None]) -> None:
    """Close the dialog, and go to the project that the change made, if it made one."""
    try:
        with st.spinner("Working…"):
            made = change()
    except TenshotError as error:
        text.error(str(error))
        return
    if made:
        session.switch_to(made)
        st.switch_page(EXAMPLES.file)
    st.rerun()
