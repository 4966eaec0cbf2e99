"""Choose and manage projects."""

import streamlit as st

from core.workspace.projects import list_projects

from . import session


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
        st.caption("Every change is saved at once. Your texts never leave this computer.")
