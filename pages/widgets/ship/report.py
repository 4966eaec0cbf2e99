"""The report for a colleague."""

from dataclasses import replace
from datetime import date

from core.discovery.findings import Findings
from core.evaluation.measurement import Measurement
from core.evaluation.renaming import renamed_examples
from core.examples.example import OUT_OF_SCOPE, Example, intents_of
from core.figures.report import report_html
from core.figures.report_contents import ReportContents
from core.workspace.entries import REPLY, Entries
from core.workspace.project import Project
from core.workspace.runs import Run

from ..common import session, steps, text
from ..common.controls import download


def button(
    project: Project,
    entries: Entries,
    run: Run,
    measured: Measurement | None,
    findings: Findings | None,
) -> None:
    is_current, names = steps.is_current(run, entries.examples), entries.new_names(run)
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
    download("Download the report", write, name, type="primary")
