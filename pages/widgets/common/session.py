"""What a tab is working on, and how its actions reach the workspace."""

from collections.abc import Callable, Iterable
from itertools import chain
from pathlib import Path
from typing import Any

import streamlit as st

from core.errors import TenshotError
from core.examples.example import Example
from core.figures.style import Colours, intent_colours
from core.jobs.manager import Arguments, JobManager, Task
from core.jobs.worker import Job, Result
from core.workspace.database import default_home
from core.workspace.entries import Edit
from core.workspace.project import Project
from core.workspace.projects import create_project, list_projects
from core.workspace.runs import Run, Status, list_runs

from . import text


def jobs() -> JobManager:
    return _jobs(default_home())


@st.cache_resource(show_spinner=False, on_release=JobManager.close)
def _jobs(home: Path) -> JobManager:
    return JobManager(home)


def preview(
    task: Task[Arguments, Result], *args: Arguments.args, **kwargs: Arguments.kwargs
) -> Job[Result]:
    """Run a task on the device that this tab's project has chosen."""
    return jobs().preview(project().device(), task, *args, **kwargs)


def project() -> Project:
    """This tab's project. It is in the address, so that a reload keeps it."""
    database = jobs().database
    projects = list_projects(database) or [create_project(database)]
    wanted = st.session_state.get("project") or st.query_params.get("project")
    current = next((one for one in projects if str(one.id) == wanted), projects[0])
    st.session_state["project"] = str(current.id)
    return current


def switch_to(chosen: Project) -> None:
    st.session_state["project"] = str(chosen.id)


def train(current: Project) -> None:
    jobs().train(current)
    st.session_state.pop("run", None)  # so that the new run opens when it has finished


def open_run(current: Project) -> Run | None:
    """The run whose model is shown: the one that was reopened, or else the latest to finish."""
    finished = [run for run in list_runs(current) if run.status == Status.DONE]
    reopened = (run for run in finished if run.key == st.session_state.get("run"))
    return next(reopened, finished[0] if finished else None)


def colours(first: Iterable[Example], *others: Iterable[Example]) -> Colours:
    """Each intent's colour, which is the same on every page if the project's examples come first."""
    everything = chain(first, project().descriptions(), *others)
    return intent_colours(example.intent for example in everything)


def action(change: Callable[[], object], done: str | None = None) -> Callable[[], None]:
    """A widget callback whose outcome appears under the page's title."""

    def attempt() -> None:
        try:
            change()
        except TenshotError as error:
            st.session_state["problem"] = str(error)
        else:
            st.session_state["outcome"] = done

    return attempt


def editing(current: Project, plan: Callable[[], Edit], done: str) -> Callable[[], None]:
    """A callback that saves an edit, planned against the rows that this tab has on screen."""
    return action(lambda: current.apply(plan()), done)


def show_outcome() -> None:
    with st.container():  # always there, so that a message does not rebuild the widgets below
        if problem := st.session_state.pop("problem", None):
            text.error(problem)
        if outcome := st.session_state.pop("outcome", None):
            st.toast(text.as_markdown(outcome), icon=":material/check_circle:")


def setting(current: Project, name: str, value: object) -> dict[str, Any]:
    """Arguments that tie a widget to one of the project's settings."""
    key = f"setting_{name}"
    st.session_state[key] = value

    def save() -> None:
        chosen = st.session_state[key]
        if isinstance(chosen, str):
            chosen = chosen.strip() or None
        current.change_settings(**{name: chosen})

    return {"key": key, "on_change": action(save)}
