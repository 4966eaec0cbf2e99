"""Show a stored experiment, while it runs and afterwards."""

from datetime import datetime
from functools import partial

import streamlit as st

from core.figures.experiments import figures_of, standings_html
from core.jobs.job import ThreadJob
from core.lab.cost import in_words, seconds_for
from core.lab.experiment import Experiment
from core.lab.outcome import Checkpoint, Curve, Outcome
from core.lab.results import Standing, results_csv, standings, verdict
from core.progress import Progress
from core.workspace.experiments import StoredExperiment, list_experiments
from core.workspace.project import Project
from core.workspace.runs import Status

from ..common import controls, session, text, waiting
from . import charts

INVITATIONS = {
    "replay": "Record a run, then scrub through it: the map, the data admitted so far, the loss, "
    "and the hardest triplet of each step shown.",
    "race": "A race trains each method on the same splits, with the same seeds and number of "
    "steps, and says whether the differences are more than luck.",
    "sweep": "A sweep turns one setting, and measures the gain over no augmentation at each value.",
}
NOTES = {
    "replay": "The green line joins the anchor to its positive, and the red one to its negative. "
    "A triplet has a loss until its negative is past the grey margin. Its distances are those that "
    "training saw, dropout included. A large project’s map shows a part of it.",
    "race": "Figures are means over the seeds, and each tick is one run. Ranges are 95% "
    "intervals that allow for the seeds, the "
    "test messages and the number of comparisons; a gain whose range includes zero may be luck.",
}


def choice_key(project: Project, kind: str) -> str:
    return f"experiment_{project.id}_{kind}"


def show(project: Project, kind: str) -> None:
    stored = {row.id: row for row in list_experiments(project) if row.kind == kind}
    if not stored:
        st.info(INVITATIONS[kind], icon=":material/science:")
        return
    jobs = session.jobs()
    numbers = {key: len(stored) - n for n, key in enumerate(stored)}

    def label(key: int) -> str:
        when = datetime.fromtimestamp(stored[key].started)
        return f"{kind.title()} {numbers[key]}: {stored[key].title} · {when:%d %b, %H:%M}"

    row = controls.row()
    key = row.selectbox(
        kind, stored, format_func=label, label_visibility="collapsed", key=choice_key(project, kind)
    )
    chosen = stored[key]
    if chosen.status == Status.ACTIVE and not jobs.find(("experiment", key)):
        jobs.continue_experiment(project, chosen)  # as on the first page after a restart
    if isinstance(job := jobs.find(("experiment", key)), ThreadJob) and not job.ended.is_set():
        _running(chosen, job)
        return
    plan, outcomes = chosen.plan(), chosen.outcomes()
    table = standings(plan, outcomes)
    if len(outcomes) < len(plan.queue):
        with row:
            controls.button("Resume", partial(jobs.run_experiment, project, chosen), key)
        if chosen.status == Status.FAILED:
            text.error(chosen.error or "")
        st.info(f"Stopped after {len(outcomes)} of {len(plan.queue)} runs. Resume does the rest.")
    elif words := verdict(plan, table):
        st.success(text.as_markdown(words), icon=":material/flag:")
    if table:
        with row:
            controls.download("CSV", partial(results_csv, plan, table), f"tenshot-{kind}.csv")
        _draw(plan, table)
    with row.popover("Delete", icon=":material/delete:", key=f"experiment_menu_{key}"):
        done = f"Deleted {kind} {numbers[key]}."
        controls.button(f"Delete this {kind} for good", chosen.delete, key, done=done)


def _running(stored: StoredExperiment, job: ThreadJob) -> None:
    plan = stored.plan()
    outcomes: dict[str, Outcome] = {}
    curve: tuple[str, Curve] | None = None  # of the trial that is under way

    def status(_: Progress) -> tuple[float, str]:
        nonlocal outcomes, curve
        outcomes, curve, total = stored.outcomes(), None, len(plan.queue)
        left = [trial for trial in plan.queue if trial.key not in outcomes]
        if not (left and job.step):
            return len(outcomes) / total, "Waiting for its turn." if left else ""
        event, label = job.step.progress, f"**Run {len(outcomes) + 1} of {total}** · "
        if job.step.is_queued:
            return len(outcomes) / total, f"{label}waiting for a training run"
        if not isinstance(event, Checkpoint) or job.step.ended.is_set():
            return len(outcomes) / total, label + waiting.describe(event)
        owners = zip(plan.contenders, plan.trials, strict=True)
        title = next(method.title for method, trials in owners if left[0] in trials)
        curve = title, event.accuracies
        label += f"{text.as_markdown(title)} · {in_words(seconds_for(left))} left"
        return (len(outcomes) + event.fraction) / total, label

    def details() -> None:
        _draw(plan, standings(plan, outcomes), curve, is_live=True)

    waiting.show_progress(
        job, status, details, partial(session.jobs().cancel_experiment, stored), seconds=1
    )


def _draw(
    plan: Experiment,
    table: list[Standing],
    running: tuple[str, Curve] | None = None,
    *,
    is_live: bool = False,
) -> None:
    by_intent = session.colours(plan.data.examples) if plan.kind == "replay" else None
    figures = figures_of(plan, table, running, by_intent)
    places = {}
    if plan.kind == "race":
        places["curves"], places["gains"] = st.columns([3, 2])
    for name, figure in figures.items():
        with places.get(name) or st.container():
            charts.show(figure, name, downloads=not is_live)
    if table and plan.kind != "replay":
        st.html(standings_html(plan, table))
    if table:
        st.caption(NOTES.get(plan.kind, NOTES["race"]))
