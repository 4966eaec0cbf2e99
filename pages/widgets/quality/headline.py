"""The top of the Quality page: the score, training again, and the quality check."""

import streamlit as st

from core.evaluation.check import FOLDS, TOO_FEW, can_estimate
from core.evaluation.gain import MIN_TEST_MESSAGES
from core.workspace.checks import StoredCheck
from core.workspace.entries import TRAINING, Entries
from core.workspace.project import Project
from core.workspace.runs import Status, fingerprint, list_runs

from ..common import model_written, scoreboard, session, steps, text, waiting
from ..common.scored_run import ScoredRun
from ..train import comparison, run_views
from .evidence import Evidence

METHOD = (
    f"The check trains {FOLDS} times, and each time tests on examples that it left out. "
    "Real traffic is usually harder than examples that one person wrote."
)


def show(
    project: Project,
    entries: Entries,
    scored: ScoredRun | None,
    stored: StoredCheck | None,
    evidence: Evidence | None,
) -> None:
    runs, job = list_runs(project), session.jobs().find(("check", project.id))
    active = [run for run in runs if run.status == Status.ACTIVE]
    is_checking = job is not None and not job.ended.is_set()
    is_outdated = scored is not None and not steps.is_current(scored.run, entries.examples)
    on_test_set = evidence is not None and evidence.is_test_set
    is_checkable = can_estimate(entries.own_examples)
    with st.container(border=True, gap="small"):
        score, actions = st.columns([4, 1.25], vertical_alignment="center")
        with score.container(gap="xsmall"):
            if scored and on_test_set:
                _test_score(scored)
            elif is_checkable:
                _estimate(entries, scored, stored)
            elif entries.test_set and not scored:
                st.markdown("**Train to get a score on your test set.**")
            else:
                steps.offer_examples(project, TOO_FEW)
        with actions:
            if is_outdated or (entries.test_set and not scored):
                st.button(
                    "Train again" if scored else "Train",
                    type="primary",
                    icon=":material/play_arrow:",
                    disabled=bool(active),
                    on_click=session.action(lambda: session.train(project)),
                    width="stretch",
                )
            if is_checkable:
                st.button(
                    "Check again" if stored else "Check the quality",
                    type="secondary" if evidence or entries.test_set or is_outdated else "primary",
                    icon=":material/fact_check:",
                    help="Looks for wrong labels, overlaps and accidental clues in your examples.",
                    disabled=is_checking,
                    on_click=lambda: session.jobs().check(project),
                    width="stretch",
                )
        if active:
            run_views.live(active[-1], with_details=False)
        elif runs:
            run_views.explain_unfinished(runs[0])
            if scored and is_outdated:
                number = scored.run.number
                st.caption(f":orange[Run {number} lacks your latest changes. Train again.]")
            elif scored:
                comparison.with_previous(project, entries, scored)
        if job and is_checking:
            waiting.live(
                job, lambda: (job.progress.fraction, text.as_markdown(f"{job.progress.task}…"))
            )
        elif job and job.error and not job.cancelled:
            text.error(job.error)
        elif stored and is_checkable and not on_test_set:
            _caveats(project, entries, stored)


def _test_score(scored: ScoredRun) -> None:
    assert scored.scores
    scoreboard.headline(scored.scores, "test message", f", by run {scored.run.number}")
    scoreboard.unknown_intents(scored.scores)
    model_written.caption(scored.fair)


def _estimate(entries: Entries, scored: ScoredRun | None, stored: StoredCheck | None) -> None:
    if not stored:
        lead = "Estimate how many messages it handles right, with no test set."
        if entries.test_set and not scored:
            lead = "Train to get a score on your test set, or estimate one from the examples."
        st.markdown(f"**{lead}**  \n:gray[{METHOD}]")
        return
    scores, (low, high) = stored.check.scores, stored.check.handled_interval
    with st.container(horizontal=True, wrap=False, vertical_alignment="center", gap="medium"):
        meaning = scoreboard.MEANINGS[scoreboard.HANDLED]
        st.metric(scoreboard.HANDLED, f"{scores.handled:.0%}", help=meaning, width="content")
        lead = f"An estimate: probably between {low:.0%} and {high:.0%}."
        st.markdown(f"**{lead}**  \n:gray[{METHOD}]", width="stretch")
    scoreboard.mistakes(scores)
    if scored and scored.scores:
        st.caption(
            f"On the test set, run {scored.run.number} handles {scored.scores.right} of "
            f"{scored.scores.rows} right. From {MIN_TEST_MESSAGES} messages on, that score leads."
        )


def _caveats(project: Project, entries: Entries, stored: StoredCheck) -> None:
    examples = fingerprint(entries.own_examples)
    if not stored.is_of(examples, project.recipe()):
        changed = "entities or settings" if entries.annotations else "settings"
        changed = changed if stored.fingerprint == examples else "examples"
        st.caption(f":orange[Your {changed} have changed since this check. Check again.]")
    if left_out := len(entries.model_labelled):
        st.caption(f"The check leaves out the examples that the model labelled: {left_out:,}.")
    if drafted := entries.count_model_written((row.example for row in stored.check.rows), TRAINING):
        st.caption(f"Model-written examples in the check, which may flatter it: {drafted:,}.")
