"""Keep track of what a tab is working on, and carry out its actions."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

import streamlit as st

from core.errors import TenshotError
from core.examples.example import Example
from core.figures.style import Colours, intent_colours
from core.jobs.job import Job, Result
from core.jobs.manager import Arguments, JobManager, Key, Task
from core.recipe import Recipe
from core.workspace.colours import kept_colours
from core.workspace.database import RepeatError, default_home
from core.workspace.entries import Edit, Entries
from core.workspace.project import Project
from core.workspace.projects import latest_project, list_projects
from core.workspace.runs import Run, finished_runs

from . import text

UNCHANGED = "Nothing changed: it was so already."
CACHE_SECONDS = 3600  # to read "1h", Streamlit would import pandas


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
    """Return the shared job for this call, on the device that this tab's project has chosen."""
    return jobs().preview(project().device(), task, *args, **kwargs)


def start(
    key: Key, task: Task[Arguments, Result], *args: Arguments.args, **kwargs: Arguments.kwargs
) -> Job[Result]:
    """Start a long task on the project's device, under a key by which any tab finds it again."""
    return jobs().start(key, project().device(), task, *args, **kwargs)


def project() -> Project:
    """Return this tab's project, which at first is the one in the address."""
    database = jobs().database
    if "project" not in st.session_state:
        st.session_state["run"] = st.query_params.get("run")
        wanted = st.query_params.get("project") or str(latest_project(database).id)
        st.session_state["project"] = wanted
    for candidate in list_projects(database):
        if str(candidate.id) == st.session_state["project"]:
            return candidate
    raise DeletedProjectError


def entries(current: Project) -> Entries:
    """Return the entries as this run of the page shows them. A callback should read its own."""
    return _read_once(("entries", current), current.entries)


def recipe(current: Project) -> Recipe:
    return _read_once(("recipe", current), lambda: current.recipe(entries(current)))


def forget_reads() -> None:
    """Have the project read afresh, as is needed when a page starts and after a write."""
    st.session_state["reads"] = {}


def _read_once(key: Hashable, read: Callable[[], Result]) -> Result:
    reads: dict[Hashable, Result] = st.session_state.setdefault("reads", {})
    if key not in reads:
        reads[key] = read()
    return reads[key]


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
    """Return the run whose model is shown: the one that was reopened, or else the latest."""
    finished = finished_runs(current)
    reopened = (run for run in finished if run.key == st.session_state.get("run"))
    return entries(current).taught(next(reopened, finished[0])) if finished else None


def colours(*groups: Iterable[Example]) -> Colours:
    """Return the colours of these examples' intents, and of all the project's."""
    current = project()
    kept = _read_once(("colours", current), lambda: kept_colours(current, entries(current).intents))
    return intent_colours([*(example.intent for example in chain(*groups)), *kept], kept)


def action(change: Callable[[], object], done: str | None = None) -> Callable[[], Any]:
    """Return a widget's callback, whose problem, if any, appears under the page's title."""
    return lambda: _attempt(change, lambda problem: st.session_state.update(problem=problem), done)


def action_far_down(change: Callable[[], object]) -> Callable[[], Any]:
    """Return a callback that shows a problem in a toast, as the title may be out of sight."""
    return lambda: _attempt(change, lambda problem: announce(problem, "error"))


def submit(change: Callable[[], object]) -> None:
    """Act on a form, and run the page again; or show the problem here, with the form as it is."""
    if _attempt(change, text.error):
        st.rerun()


def _attempt(
    change: Callable[[], object], show_problem: Callable[[str], None], done: str | None = None
) -> bool:
    """Make a change, and return whether it is in effect, which a repeated one already was."""
    try:
        change()
        announce(done)
    except RepeatError as error:
        announce(str(error), icon="info")
    except TenshotError as error:
        show_problem(str(error))
        return False
    finally:
        forget_reads()  # for a fragment, which runs again without the start of the page
    return True


def key_for(name: str, *targets: Hashable) -> str:
    """Return a key for a button on these targets, so that a late click misses its successor."""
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


def sources_key(name: str) -> str:
    """Return a widget key that is new after each import."""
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
    """Return the arguments that tie a widget to one of the project's settings."""
    key = f"setting_{name}"
    st.session_state[key] = value

    def store() -> None:
        chosen = st.session_state[key]
        if isinstance(chosen, str):
            chosen = chosen.strip() or None
        current.change_settings(**{name: chosen})

    return {"key": key, "on_change": action(store)}
