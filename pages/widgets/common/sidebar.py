"""Choose and manage projects."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from core.errors import TenshotError
from core.workspace.archive import SUFFIX, duplicate_project, import_project
from core.workspace.project import MAX_NAME_LENGTH, Project
from core.workspace.projects import create_project, delete_project, latest_project, list_projects
from core.workspace.runs import finished_runs

from . import controls, session, text
from .steps import EXAMPLES

MAX_PROJECT_MEGABYTES = 4000  # each trained model adds 90 to 450


def show() -> None:
    current = session.project()
    projects = {project.id: project for project in list_projects(current.database)}
    ids = sorted(projects, key=lambda number: projects[number].name.casefold())
    key = session.key_for("project_choice", current.id, *projects.values())

    def switch() -> None:
        # A late click brings along an earlier box's own value, which is no choice.
        if (chosen := st.session_state.get(key)) in projects and chosen != current.id:
            session.switch_to(projects[chosen])

    with st.sidebar:
        st.selectbox(
            "Project",
            ids,
            ids.index(current.id),
            format_func=lambda number: projects[number].name,
            key=key,
            on_change=switch,
        )
        new, manage = st.columns(2)
        if new.button("New", icon=":material/add:", width="stretch"):
            _new_dialog(current, max(projects))
        if manage.button("Manage", icon=":material/settings:", width="stretch"):
            _manage_dialog(current, max(projects))
        st.caption(
            "Changes save at once. Texts stay on this computer unless you send them to an AI."
        )


def offer_another(reason: str) -> None:
    """Show this in place of a page whose project is gone, as its buttons would act on another."""
    st.session_state.pop("problem", None)
    st.title("No project is open", anchor=False)
    st.warning(reason, icon=":material/folder_off:")
    database = session.jobs().database
    label = "Open another project"
    controls.button(label, lambda: session.switch_to(latest_project(database)), type="primary")


@st.dialog("New project")
def _new_dialog(current: Project, newest: int) -> None:
    with st.form("new_project", border=False):
        name = st.text_input("Name", max_chars=MAX_NAME_LENGTH)
        if st.form_submit_button("Create", type="primary"):
            _apply_and_close(partial(create_project, current.database, name, newest))
    label = f"Or import a {SUFFIX} file that was downloaded on Ship"
    if upload := st.file_uploader(label, max_upload_size=MAX_PROJECT_MEGABYTES):
        _apply_and_close(partial(import_project, current.database, upload, newest_seen=newest))


@st.dialog("Manage this project")
def _manage_dialog(current: Project, newest: int) -> None:
    with st.form("rename_project", border=False):
        row = st.container(horizontal=True, vertical_alignment="bottom")
        name = row.text_input("Name", current.name, max_chars=MAX_NAME_LENGTH)
        if row.form_submit_button("Rename"):
            _apply_and_close(partial(current.rename, name))

    with controls.row():
        duplicating = st.button("Duplicate", icon=":material/content_copy:")
        st.caption("To download it as one file, go to **Ship**.")
    if duplicating:
        _apply_and_close(partial(duplicate_project, current, newest))

    with st.expander("Delete this project", icon=":material/delete:"):
        lost = text.counted(len(current.entries().examples), "example")
        models = text.trained_models(finished_runs(current))
        st.markdown(f"This deletes {lost} and {models}. It cannot be undone.")
        if st.button("Yes, delete it for good", type="primary", key=f"delete_project_{current.id}"):
            _apply_and_close(partial(_delete, current))


def _delete(current: Project) -> Project:
    delete_project(current)
    session.announce(f"Deleted the project “{current.name}”.")
    return latest_project(current.database)


def _apply_and_close(change: Callable[[], Project | None]) -> None:
    """Make the change, close the dialog, and go to the project that it returns, if any."""
    try:
        with st.spinner("Working…"):
            if made := change():
                session.switch_to(made)
    except TenshotError as error:
        text.error(str(error))
        return
    if made:
        st.switch_page(EXAMPLES.file)
    st.rerun()
