"""What the open run makes of the test set and the log, for the list of what to do next."""

import streamlit as st

from core.advice.failures import failures_of
from core.advice.questions import in_large_groups
from core.advice.ranking import RunEvidence
from core.evaluation.scores import split_overlap
from core.jobs.interface import tasks
from core.workspace.entries import Entries
from core.workspace.messages import MessageLog
from core.workspace.project import Project
from core.workspace.runs import Run

from ..common import session, waiting
from ..common.log_job import LogJob
from ..common.scored_run import score_run
from ..discover.open_findings import OpenFindings


def gather(project: Project, entries: Entries, run: Run) -> tuple[RunEvidence, OpenFindings | None]:
    """Until the log has been read, this shows the progress and leaves the log out."""
    scored = score_run(run, entries)
    learned, (tested, _) = scored.learned, split_overlap(scored.fair, entries.examples)
    failures = failures_of(tested, scored.answers_to(tested))
    evidence, messages = RunEvidence(learned, tested, failures), MessageLog(project)
    size, jobs = messages.size(), session.jobs()
    if not size.distinct:
        return evidence, None
    log_job = LogJob(messages, run)
    job = log_job.find() or log_job.start()
    if not waiting.finished(job):
        if job.ended.is_set():
            st.button("Go on reading the log", on_click=session.action(log_job.start))
        return evidence, None
    findings, failed = job.result().findings, [failure.row.text for failure in failures]
    key, inputs = ("questions", project.id), (log_job.version, failed)
    asking = jobs.find(key, inputs)
    if not asking or asking.error:
        arguments = run.folder, messages, failed, in_large_groups(findings)
        asking = jobs.start(key, inputs, project.device(), tasks.questions, *arguments)
    evidence = evidence._replace(questions=waiting.wait_for(asking), groups=findings.missing)
    colours = session.colours(entries.examples, learned)
    return evidence, OpenFindings(messages, entries, findings, colours)
