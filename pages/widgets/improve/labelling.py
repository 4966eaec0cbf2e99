"""Show the Label tab: one question at a time, beside what the answers have changed."""

import streamlit as st

from core.evaluation.scores import is_handled
from core.examples.example import OUT_OF_SCOPE
from core.figures.style import Colours
from core.jobs.task_names import tasks
from core.model.prediction import Prediction
from core.text.sameness import wording
from core.workspace.entries import CHECKED_FLAG, FLAG, Entries, Entry
from core.workspace.label_edits import STEPS
from core.workspace.messages import MessageLog
from core.workspace.project import Project
from core.workspace.runs import Run

from ..common import controls, session, text, undo, waiting
from . import language_model, log, progress, question

FLAGS_SHOWN = 5


def show(project: Project, run: Run) -> None:
    messages = MessageLog(project)
    size = messages.size()
    _labelling(project, run)
    if not size.distinct:
        log.offer_first_upload(messages, size, session.entries(project))
        return
    with controls.row(gap="medium"):
        log.toolbar(messages, size)
    language_model.offer_labelling(project, run)


@st.fragment
def _labelling(project: Project, run: Run) -> None:
    """Show the question and the progress, as a fragment, so that a key redraws nothing else."""
    session.show_outcome()
    entries = session.entries(project)
    run, version = entries.taught(run), MessageLog(project).version(entries)
    unchecked = [entry for entry in entries.by_id.values() if entry.part == FLAG]
    checked = [entry for entry in entries.by_id.values() if entry.part == CHECKED_FLAG]
    flags = [*unchecked[:1], *reversed(checked[-FLAGS_SHOWN:])]
    if not (version.size.distinct or flags):
        return
    flagged = [flag.text for flag in flags]
    state = waiting.result_of(tasks.labelling_state, run.model, version, flagged)
    state = state.renamed(entries.new_names(run))
    colours = session.colours(run.learned())
    answers = dict(zip(flags, state.flag_answers, strict=True))
    left, right = st.columns([11, 9], gap="large")
    with left:
        if unchecked:
            question.flagged(project, entries, unchecked, answers.pop(unchecked[0]))
        elif state.question:
            question.from_log(project, entries, state.question, state.source, state.group)
        elif version.size.distinct:
            st.success("Every message is labelled. Add more, or see **Ready?**")
        with controls.row():
            undo.buttons(project, lambda label: label in STEPS, "tertiary", shortcut="Z")
            progress.last_change(entries, state, version.size.distinct)
        progress.advice(state)
        if answers:
            st.markdown(f"**Flagged answers** &nbsp; :gray[{len(checked):,} checked]")
            text.lines(_flag_status(entries, *pair, colours) for pair in answers.items())
    if version.size.distinct:
        with right:
            progress.show(entries, state, colours)


def _flag_status(entries: Entries, flag: Entry, answer: Prediction, colours: Colours) -> str:
    if is_handled(flag.intent, answer):
        status = f"<b>Fixed:</b> it gets {text.intent(flag.intent, colours)}"
    elif wording(flag.text) in {wording(row.text) for row in entries.fair_test_set}:
        status = "<b>Not fixed:</b> it is in the test set, which is never learned from"
    else:
        status = f"<b>Not fixed:</b> it gets {text.intent(answer.intent or OUT_OF_SCOPE, colours)}"
    return f'{text.typed(text.excerpt(flag.text, 120))}<div class="faint">{status}</div>'
