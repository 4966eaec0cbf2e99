"""What a tab is working on, and how its actions reach the workspace."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

import streamlit as st

from core.errors import TenshotError
from core.examples.example import Example
from core.figures.style import Colours, intent_colours
from core.jobs.manager import Arguments, JobManager, Task
from core.jobs.worker import Job, Result
from core.workspace.colours import kept_colours
from core.workspace.database import RepeatError, default_home
from core.workspace.entries import Edit
from core.workspace.project import Project
from core.workspace.projects import latest_project, list_projects
from core.workspace.runs import Run, finished_runs

from . import text

UNCHANGED = "Nothing changed: it was so already."


class DeletedProjectError(TenshotError):
    def __init__(self) -> None:
        super().__init__("The project that this tab had open has been deleted.")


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
    if "project" not in st.session_state:
        st.session_state["run"] = st.query_params.get("run")
        wanted = st.query_params.get("project") or str(latest_project(database).id)
        st.session_state["project"] = wanted
    for one in list_projects(database):
        if str(one.id) == st.session_state["project"]:
            return one
    raise DeletedProjectError


def write_address() -> None:
    """Put the project and the reopened run in the address, which a change of page empties."""
    for name, value in {"project": str(project().id), "run": st.session_state.get("run")}.items():
        if not value:
            st.query_params.pop(name, None)
        elif st.query_params.get(name) != value:
            st.query_params[name] = value


def in_address(name: str, choices: Sequence[str]) -> str:
    """Return the state of this name, which starts from the address and is kept there."""
    chosen: str = st.session_state.get(name) or st.query_params.get(name, "")
    chosen = st.session_state[name] = chosen if chosen in choices else choices[0]
    if st.query_params.get(name) != chosen:
        st.query_params[name] = chosen
    return chosen


def switch_to(chosen: Project) -> None:
    st.session_state["project"] = str(chosen.id)
    st.session_state.pop("examples", None)  # the Lab starts on the new project's
    st.query_params.pop("examples", None)
    reopen(None)


def reopen(run: Run | None) -> None:
    """Show this run's model or, for None, whichever is the latest."""
    st.session_state["run"] = run and run.key


def train(current: Project) -> None:
    reopen(None)
    jobs().train(current)


def open_run(current: Project) -> Run | None:
    """The run whose model is shown: the one that was reopened, or else the latest to finish."""
    finished = finished_runs(current)
    reopened = (run for run in finished if run.key == st.session_state.get("run"))
    return current.entries().taught(next(reopened, finished[0])) if finished else None


def colours(*groups: Iterable[Example]) -> Colours:
    """Return the colours of these examples' intents, and of all the project's."""
    current = project()
    kept = kept_colours(current)
    return intent_colours([*(example.intent for example in chain(*groups)), *kept], kept)


def action(change: Callable[[], object], done: str | None = None) -> Callable[[], None]:
    """A widget callback whose outcome appears under the page's title."""

    def attempt() -> None:
        try:
            change()
        except RepeatError as error:
            announce(str(error), icon="info")
        except TenshotError as error:
            st.session_state["problem"] = str(error)
        else:
            announce(done)

    return attempt


def action_far_down(change: Callable[[], object]) -> Callable[[], None]:
    """Like `action`, with a problem in a toast, as the top of the page may be out of sight."""

    def attempt() -> None:
        action(change)()
        announce(st.session_state.pop("problem", None), "error")

    return attempt


def submit(change: Callable[[], object]) -> None:
    """Act on a form, and run the page again; or show the problem here, with the form as it is."""
    try:
        change()
    except RepeatError as error:
        announce(str(error), icon="info")
    except TenshotError as error:
        text.error(str(error))
        return
    st.rerun()


def key_for(name: str, *targets: Hashable) -> str:
    """The key of a button that acts on these. A late click cannot reach the one that replaces it."""
    return f"{name}_{hash(targets)}"


def save(current: Project, edit: Edit, done: str, unchanged: str = UNCHANGED) -> None:
    """Save an edit that was planned against the rows on screen, and say what came of it."""
    current.apply(edit)
    announce_edit(edit, done, unchanged)


def announce_edit(edit: Edit, done: str, unchanged: str) -> None:
    if edit.is_empty:
        announce(unchanged, icon="info")
    else:
        announce(f"{done} {edit.note}")


def editing(current: Project, plan: Callable[[], Edit], done: str) -> Callable[[], None]:
    return action(lambda: save(current, plan(), done))


def sources_key(name: str) -> str:
    """A key that is new after each import."""
    return f"{name}_{st.session_state.get('imports', 0)}"


def reset_sources() -> None:
    """Empty and fold away the panel that adds examples, whose keys hold this count."""
    st.session_state["imports"] = st.session_state.get("imports", 0) + 1


def announce(outcome: str | None, icon: str = "check_circle") -> None:
    if outcome:
        st.session_state["outcome"] = outcome, icon


def show_outcome() -> None:
    with st.container():  # always there, so that a message does not rebuild the widgets below
        if problem := st.session_state.pop("problem", None):
            text.error(problem)
        if outcome := st.session_state.pop("outcome", None):
            words, icon = outcome
            seconds = 4 + len(words) // 25
            st.toast(text.as_markdown(words), icon=f":material/{icon}:", duration=seconds)


def setting(current: Project, name: str, value: object) -> dict[str, Any]:
    """Arguments that tie a widget to one of the project's settings."""
    key = f"setting_{name}"
    st.session_state[key] = value

    def store() -> None:
        chosen = st.session_state[key]
        if isinstance(chosen, str):
            chosen = chosen.strip() or None
        current.change_settings(**{name: chosen})

    return {"key": key, "on_change": action(store)}
