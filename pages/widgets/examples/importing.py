"""Bring examples in: from a file, from pasted lines, or from a sample."""

from collections import Counter
from functools import partial

import streamlit as st

from core.errors import TenshotError
from core.examples.samples import SAMPLES, Sample
from core.formats.files import read_pasted
from core.formats.writing import template
from core.workspace.entries import (
    DESCRIPTION,
    LISTED_VALUE,
    PATTERN,
    REPLY,
    TEST,
    TRAINING,
    Entries,
)
from core.workspace.importing import ImportOutcome, import_reading
from core.workspace.project import Project
from core.workspace.projects import newest_id, open_sample

from ..common import controls, session, text, uploads
from . import drafting, import_preview

NOUNS = {
    TRAINING: ["example"],
    TEST: ["test message"],
    DESCRIPTION: ["intent description"],
    REPLY: ["reply", "replies"],
    LISTED_VALUE: ["listed value"],
    PATTERN: ["pattern"],
}


def samples(project: Project, entries: Entries) -> None:
    newest = newest_id(project.database)

    def load(sample: Sample) -> None:
        session.switch_to(open_sample(project, sample, entries, newest))
        session.reset_sources()

    for column, sample in zip(st.columns(len(SAMPLES)), SAMPLES.values(), strict=True):
        column.button(
            f"**{sample.title}**  \n:gray[{sample.summary}]",
            key=session.key_for(f"sample_{sample.key}", project.id, bool(entries.by_id)),
            width="stretch",
            wrap=True,
            on_click=session.action(partial(load, sample), f"Loaded “{sample.title}”."),
        )


def sources(
    project: Project, entries: Entries, part: str = TRAINING, *, with_samples: bool = False
) -> None:
    key = session.sources_key(f"{part}_{project.id}")
    if drafting.is_wanted(project, f"sources_{key}"):
        st.session_state[f"sources_{key}"] = drafting.TAB
    titles = ["Upload a file", "Paste lines", drafting.TAB, *["Samples"] * with_samples]
    tabs = st.tabs(titles, key=f"sources_{key}", on_change="rerun")
    with tabs[0]:
        _from_file(project, entries, part, f"upload_{key}")
    with tabs[1]:
        _from_lines(project, entries, part, f"paste_{key}")
    if tabs[2].open:
        with tabs[2]:
            drafting.show(project, entries, part)
    if with_samples:
        with tabs[3]:
            samples(project, entries)
            st.caption("A language model wrote the samples. Each opens as a new project.")


def _from_file(project: Project, entries: Entries, part: str, key: str) -> None:
    label = (
        "A table (CSV, Excel, JSON or Parquet), or an export from Rasa, Dialogflow, Watson, Lex, "
        "Copilot Studio or another platform"
    )
    reading = uploads.read_upload(label, key, test_set=part == TEST)
    if reading is None:
        controls.download("Download a template", template(), "template.csv", type="tertiary")
        return
    selection = import_preview.show(reading, key)
    is_drafted = st.checkbox("Mark them as model-written", key=f"{key}_drafted")
    target = "my examples" if part == TRAINING else "the test set"
    add_label = (
        f"Add to {target}" if part == TEST or entries.of_part(part) else "Use these examples"
    )

    def save(replacing: bool) -> None:
        arguments = project, entries, "importing a file", reading, part, selection
        _announce(import_reading(*arguments, replacing=replacing, model_written=is_drafted))

    with st.container(horizontal=True):
        controls.button(add_label, partial(save, replacing=False), key, type="primary")
        if entries.of_part(part):
            controls.button(f"Replace {target}", partial(save, replacing=True), key)


def _from_lines(project: Project, entries: Entries, part: str, key: str) -> None:
    def add() -> None:
        typed, intent = st.session_state[key], st.session_state[f"{key}_intent"]
        reading = read_pasted(typed, intent, test_set=part == TEST)
        if reading.skipped:
            place, content, reason = reading.skipped[0]
            raise TenshotError(f"Nothing was added because of “{content}” ({place}). {reason}")
        _announce(import_reading(project, entries, "pasting lines", reading, part))

    with st.form(f"{key}_form", border=False):
        st.text_area(
            "One example per line: the text, a comma, the intent. Cells from a spreadsheet work too.",
            placeholder="Where is my order?, track_order\nI want my money back, ask_refund",
            height=140,
            key=key,
        )
        with st.container(horizontal=True, vertical_alignment="bottom"):
            st.text_input("Or paste only texts, all for this intent", key=f"{key}_intent")
            st.form_submit_button("Add these lines", type="primary", on_click=session.action(add))


def _announce(outcome: ImportOutcome) -> None:
    edit = outcome.edit
    parts = Counter(entry.part for entry in edit.added)
    counts = [text.counted(parts[part], *NOUNS[part]) for part in NOUNS if parts[part]]
    added = " and ".join(filter(None, [", ".join(counts[:-1]), *counts[-1:]]))
    changed = [wanted for _, wanted in edit.changes.values() if wanted]
    gone = len(edit.changes) - len(changed)
    removed = f", in place of {text.counted(gone, 'row')}" if gone else ""
    done = f"Added {added or 'no texts'}{removed}."
    if marked := sum(bool(entry.spans and entry.intent) for entry in [*edit.added, *changed]):
        done += f" Marked the entities in {text.counted(marked, 'text')}."
    kept = " The file is kept, for writing your changes into on Ship." * outcome.kept_file
    unchanged = f"Nothing was added: the project has all of these already.{kept}"
    session.announce_edit(edit, done, unchanged)
    session.reset_sources()
