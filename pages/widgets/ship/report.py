"""The report for a colleague."""

from dataclasses import replace
from datetime import date

import streamlit as st

from core.discovery.findings import Findings
from core.evaluation.renaming import renamed_examples
from core.evaluation.statistics import interval
from core.examples.example import OUT_OF_SCOPE, Example, intents_of
from core.figures.report import report_html
from core.figures.report_contents import Measurement, ReportContents
from core.workspace.entries import REPLY, TEST, TRAINING, Entries
from core.workspace.project import Project

from ..common import model_written, session, steps, text
from ..common.scored_run import ScoredRun
from ..quality.evidence import best_of
from .shipping import check_of, download


def measure(project: Project, entries: Entries, scored: ScoredRun) -> Measurement | None:
    """The score that Quality shows."""
    check = check_of(project, scored.run)
    if (evidence := best_of(scored, check)) is None:
        return None
    rows, answers, scores, is_test_set = evidence
    likely = interval(scores.handled, scores.rows)
    if check and not is_test_set:
        likely = check.handled_interval
    drafted = entries.count_model_written(rows, TEST if is_test_set else TRAINING)
    return Measurement(rows, answers, scores, likely, is_test_set, drafted)


def score_line(measured: Measurement | None) -> None:
    if measured is None:
        st.caption("It has no score yet. Add a test set, or run the check on **Quality**.")
        return
    noun = "test message" if measured.is_test_set else "left-out example"
    count = text.counted(measured.scores.rows, noun)
    st.markdown(f"Handled right: **{measured.scores.handled:.1%}** of {count}.")
    if measured.is_test_set:
        model_written.caption(measured.rows)


def button(
    project: Project,
    entries: Entries,
    scored: ScoredRun,
    measured: Measurement | None,
    findings: Findings | None,
) -> None:
    run, is_current = scored.run, steps.is_current(scored.run, entries.examples)
    colours = session.colours(entries.examples, scored.learned)

    def write() -> bytes:
        names, intents = entries.new_names(run), intents_of(scored.learned)
        replies = {i: entries.replies[i] for i in [*intents, OUT_OF_SCOPE] if i in entries.replies}
        layout = run.history().map
        contents = ReportContents(
            project.name,
            run.number,
            date.fromtimestamp(run.started),
            intents,
            renamed_examples(run.examples(), names),
            replies,
            replace(layout, examples=renamed_examples(layout.examples, names)),
            measured,
            findings,
            not is_current,
            entries.count_model_written(map(Example, replies.values(), replies), REPLY),
        )
        return report_html(contents, colours)

    name = text.file_name(project.name, "_report.html")
    download("Download the report", write, name, kind="primary")
