"""Point out private details in a project's texts, and replace them in one click."""

from collections.abc import Iterable, Sequence

import streamlit as st

from core.examples.span_edits import spliced
from core.text.stand_ins import Replacement, Scan, count_in_words, replacements_in, scan_texts
from core.workspace.entries import (
    FLAGS,
    LABEL_PARTS,
    MODEL_LABELLED,
    TEST,
    TRAINING,
    Change,
    Edit,
    Entries,
)
from core.workspace.project import OF_TEST_SET, Project
from core.workspace.runs import Run

from . import controls, session, text, undo

REPLACING = "replacing private details"
# Elsewhere, a number is there on purpose.
PARTS = TRAINING, MODEL_LABELLED, TEST, *LABEL_PARTS, *FLAGS
LISTED = 1000


def show(project: Project, entries: Entries, run: Run | None) -> None:
    """Warn of private details in the texts or in the run's model, if there are any."""
    trained_on = (run.learned() if run.release else run.examples()) if run else []
    learned = scan(row.text for row in trained_on).replacements
    found, left_alone = scan(e.text for e in entries.by_id.values() if e.part in PARTS)
    if not (found or learned):
        return
    with st.container(border=True):
        if found:
            st.markdown(
                f":orange[:material/privacy_tip:] **Your examples and messages hold "
                f"{count_in_words(found)}.** Whoever gets a download can read them."
            )
        if run and learned:
            st.markdown(
                f":orange[:material/privacy_tip:] The model of run {run.number} still holds "
                f"{count_in_words(learned)}, until you "
                f"{'replace them and ' * bool(found)}**train{' and pin' * bool(run.release)} again**."
            )
        with controls.row():
            if found:
                label, done = "Replace them with stand-ins", f"Replaced {count_in_words(found)}."
                controls.edit_button(project, label, lambda: _replacing(entries), done, *found)
                with st.popover("See which", type="tertiary"):
                    list_replacements(found, width=560)
                    list_left_alone(left_alone)
            else:
                undo.buttons(project, lambda label: label.removesuffix(OF_TEST_SET) == REPLACING)


def scan(texts: Iterable[str]) -> Scan:
    """Return the texts' private details, which are cached, as a large log takes seconds."""
    listed = tuple(texts)
    return _cached_scan(hash(listed), listed)


@st.cache_resource(
    max_entries=4, ttl=session.CACHE_SECONDS, show_spinner="Looking for private details…"
)
def _cached_scan(key: int, _texts: Sequence[str]) -> Scan:
    return scan_texts(_texts)


def list_replacements(found: Sequence[Replacement], width: int | None = None) -> None:
    rows = [(detail.original, detail.stand_in) for detail in found[:LISTED]]
    height = 180 if len(rows) > 4 else "auto"
    controls.table(rows, ["Private detail", "Stand-in"], width=width or "stretch", height=height)
    if len(found) > LISTED:
        st.caption(f"The first {LISTED:,} of {text.counted(len(found), 'detail')}.")


def list_left_alone(numbers: Sequence[str]) -> None:
    """List the long numbers that were not replaced, if any, under one line that opens."""
    if not numbers:
        return
    with st.expander(f"{text.counted(len(numbers), 'long number')} left alone"):
        first = f" These are the first {LISTED:,}." * (len(numbers) > LISTED)
        st.caption(f"They can reach models and downloads, so check that none is private.{first}")
        controls.table(numbers[:LISTED], ["Number"], height=180 if len(numbers) > 4 else "auto")


def _replacing(entries: Entries) -> Edit:
    changes = {}
    for key, entry in entries.by_id.items():
        if entry.part in PARTS and (found := replacements_in(entry.text)):
            splices = [
                (detail.start, detail.start + len(detail.original), detail.stand_in)
                for detail in found
            ]
            changes[key] = Change(entry, entry.with_text(spliced(entry.marked, splices)))
    return Edit(REPLACING, changes)
