"""Download a project's texts, with or without a model's answers."""

import io

import streamlit as st

from core.discovery.findings import Findings, answer_table
from core.evaluation.results import results_table
from core.formats.tables.delimited import write_csv
from core.workspace import originals
from core.workspace.archive import SUFFIX, export_project
from core.workspace.entries import Entries
from core.workspace.project import Project
from core.workspace.runs import finished_runs

from ..common import text
from ..common.controls import DOWNLOAD_ICON, download
from ..common.scored_run import ScoredRun


def project_file(project: Project) -> None:
    with st.popover("The whole project", icon=DOWNLOAD_ICON):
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

        download("Download the project", exported, text.file_name(project.name, SUFFIX))


def test_results(project: Project, entries: Entries, scored: ScoredRun) -> None:
    def table() -> bytes:
        rows = entries.test_set
        return write_csv(*results_table(rows, scored.answers_to(rows), scored.learned))

    download("Test results", table, text.file_name(project.name, "_test_results.csv"))


def answered_log(project: Project, findings: Findings) -> None:
    name = text.file_name(project.name, "_log.csv")
    download("The log with its answers", lambda: write_csv(*answer_table(findings)), name)


def labels(project: Project, entries: Entries) -> None:
    rows = [label for label in entries.labels if label.intent]
    name = text.file_name(project.name, "_labels.csv")
    download("Labelled messages", lambda: write_csv(["text", "intent", "source"], rows), name)
