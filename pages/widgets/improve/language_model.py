"""Let the user's language model label messages, or compete with the classifier on them."""

from collections.abc import Callable

import streamlit as st

from core.drafting.classifying import Classified, classify, prompt_for
from core.drafting.connection import Connection
from core.evaluation.measurement import Measurement
from core.examples.log import shuffled
from core.jobs.job import ThreadJob
from core.jobs.task_names import tasks
from core.model.traffic import MODEL, Label
from core.workspace import label_edits, prompting
from core.workspace.entries import Entries
from core.workspace.messages import MessageLog
from core.workspace.project import Project
from core.workspace.runs import Run

from ..common import language_model, session, text, waiting

LABELLED, SCORED = 50, 100  # messages that one click sends


def offer_labelling(project: Project, run: Run) -> None:
    panel = st.expander(
        "Let a language model answer", key="teaching", on_change="rerun", type="compact"
    )
    if not panel.open:
        return

    def keep(classified: Classified, model: str) -> str:
        labels = [Label(t, intent, MODEL) for t, intent in classified.intents.items() if intent]
        edit = label_edits.labelling(project.entries(), label_edits.MODEL_LABELLING, labels)
        project.apply(edit)
        return (
            f"It labelled {len(edit.added)} of {text.counted(len(classified.intents), 'message')}."
        )

    with panel:
        st.caption(
            "It answers the questions that would teach most. Its labels stay marked as "
            "model-labelled, and never enter a score. A weak model does harm: watch the curve, and undo."
        )
        entries = session.entries(project)
        log, model = MessageLog(project).version(entries), entries.taught(run).model
        messages = waiting.result_of(tasks.doubtful_messages, model, log, LABELLED)
        _ask(project, entries, "labelling", messages, keep)


def offer_comparison(
    project: Project, entries: Entries, run: Run, measurement: Measurement
) -> None:
    panel = st.expander("Why not just prompt a language model?", key="prompting", on_change="rerun")
    if not panel.open:
        return

    def keep(classified: Classified, model: str) -> str:
        prompting.store(project, model, classified)
        return ""

    with panel:
        texts = shuffled(row.text for row in measurement.labelled)[:SCORED]
        if result := prompting.compare(project, measurement):
            seconds = waiting.result_of(tasks.seconds_per_message, run.model, texts)
            rows = [
                ("Tenshot", result.classifier, seconds),
                (result.name, result.prompted, result.seconds),
            ]
            st.markdown(
                f"| On the same {result.classifier.rows} | Handled right | Time for a message |\n"
                "|---|---|--:|\n"
                + "".join(
                    f"| {text.as_name(name.replace('|', '/'))} | **{scored.handled.value:.0%}** (probably "
                    f"{scored.handled.low:.0%} to {scored.handled.high:.0%}) | {1000 * time:,.0f} ms |\n"
                    for name, scored, time in rows
                )
            )
        st.caption("It is told your intents and some examples of each, but none of your labels.")
        _ask(project, entries, "prompting", texts, keep)


def _ask(
    project: Project,
    entries: Entries,
    kind: str,
    messages: list[str],
    keep: Callable[[Classified, str], str],
) -> None:
    """Show the form or the progress. `keep` stores the answers, and returns what to tell."""
    jobs, key = session.jobs(), (kind, project.id)
    if waiting.is_running(job := jobs.find(key)):
        return
    if job and job.value:
        st.info(text.as_markdown(job.value))
    if not messages:
        return
    named = language_model.described_intents(entries)

    def start(connection: Connection) -> None:
        def work(job: ThreadJob) -> str:
            report = job.report_or_stop
            classified = classify(messages, entries.human_examples, named, connection, report)
            return f"{keep(classified, connection.model)} {classified.problem or ''}".strip()

        jobs.start_thread(key, work)

    sent = (
        f"This sends your intents, some examples and {text.counted(len(messages), 'real message')}"
    )
    prompts = [prompt_for(messages[0], entries.human_examples, named), "\n".join(messages[1:])]
    language_model.offer_to_send(project, sent, prompts, start)
