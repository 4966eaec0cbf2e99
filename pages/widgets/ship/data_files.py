"""Download the report, and a project's texts with or without a model's answers."""

import io
from dataclasses import replace
from datetime import date

import streamlit as st

from core.discovery.findings import Findings, answer_table
from core.evaluation.measurement import Measurement
from core.evaluation.renaming import renamed_examples
from core.evaluation.results import results_table
from core.examples.example import OUT_OF_SCOPE, Example, intents_of
from core.figures.report import report_html
from core.figures.report_contents import ReportContents
from core.formats.tables.delimited import write_csv
from core.workspace import originals
from core.workspace.archive import SUFFIX, export_project
from core.workspace.entries import REPLY, Entries
from core.workspace.project import Project
from core.workspace.runs import Run, finished_runs

from ..common import controls, session, steps, text
from ..common.measuring import ScoredRun


def project_file(project: Project) -> None:
    with st.popover("The whole project", icon=controls.DOWNLOAD_ICON):
        st.caption("One file with all its texts and settings. **New** in the sidebar imports it.")
        runs = finished_runs(project)
        with_runs = bool(runs) and st.checkbox(f"Include {text.trained_models(runs)}", value=True)
        kept = originals.kept_files(project)
        with_originals = bool(kept) and st.checkbox(
            f"Include {text.counted(len(kept), 'imported bot file')}",
            help="Needed to write changes back into it on another computer.",
        )
        if with_originals:
            st.caption("A bot’s file can hold its passwords, so mind whom you send this to.")

        def exported() -> bytes:
            buffer = io.BytesIO()
            export_project(project, buffer, with_runs=with_runs, with_originals=with_originals)
            return buffer.getvalue()

        controls.download("Download the project", exported, text.file_name(project.name, SUFFIX))


def test_results(project: Project, entries: Entries, scored: ScoredRun) -> None:
    def table() -> bytes:
        rows = entries.test_set
        return write_csv(*results_table(rows, scored.answers_to(rows), scored.learned))

    controls.download("Test results", table, text.file_name(project.name, "_test_results.csv"))


def answered_log(project: Project, findings: Findings) -> None:
    name = text.file_name(project.name, "_log.csv")
    controls.download("The log with its answers", lambda: write_csv(*answer_table(findings)), name)


def labels(project: Project, entries: Entries) -> None:
    rows = [label for label in entries.labels if label.intent]
    name = text.file_name(project.name, "_labels.csv")
    controls.download(
        "Labelled messages", lambda: write_csv(["text", "intent", "source"], rows), name
    )


def report(
    project: Project,
    entries: Entries,
    run: Run,
    measured: Measurement | None,
    findings: Findings | None,
) -> None:
    is_current, names = steps.is_current(run), entries.new_names(run)
    learned = renamed_examples(run.learned(), names)
    colours = session.colours(entries.examples, learned)

    def write() -> bytes:
        intents = [*intents_of(learned), OUT_OF_SCOPE]
        replies = {
            intent: entries.replies[intent] for intent in intents if intent in entries.replies
        }
        layout = run.history().map
        contents = ReportContents(
            project.name,
            run.title,
            date.fromtimestamp(run.started),
            renamed_examples(run.examples(), names),
            learned,
            replies,
            replace(layout, examples=renamed_examples(layout.examples, names)),
            measured,
            findings,
            not is_current,
            entries.count_model_written(map(Example, replies.values(), replies), REPLY),
            sum(bool(label.intent) for label in run.labels),
        )
        return report_html(contents, colours)

    name = text.file_name(project.name, "_report.html")
    controls.download("Download the report", write, name, type="primary")
