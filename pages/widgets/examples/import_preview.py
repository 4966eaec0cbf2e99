"""Show what a file holds, and let the user choose a part, before anything changes."""

from collections.abc import Sequence

import streamlit as st

from core.examples.example import GOAL_PER_INTENT, intents_of
from core.formats.reading import Reading
from core.formats.summary import (
    FileSummary,
    entities_of,
    examine,
    languages_of,
    merge_names,
    merge_replies,
    select,
)
from core.workspace.importing import Selection

from ..common import controls, text

ROWS_SHOWN = 1000
ORDINARY_TABS = ("Examples", "Intents", "Descriptions", "Replies", "Entities")


def show(reading: Reading, key: str) -> Selection:
    """Show what was read, and return the examples, descriptions and replies that are chosen."""
    everything = reading.examples
    languages = languages_of(reading)
    source = ", ".join(filter(None, [reading.format, reading.encoding]))
    spoken = f"in {', '.join(languages)}" if languages else ""
    intents = intents_of(everything, reading.descriptions)
    st.markdown(
        f"Found **{text.counted(len(everything), 'example')}** of "
        f"**{text.counted(len(intents), 'intent')}** {text.as_markdown(spoken)} "
        f":gray[({source})]"
    )
    if reading.notes:
        st.caption(text.as_markdown(" ".join(reading.notes)))
    summary = examine(everything, reading.descriptions)
    _tables(reading, summary)

    chosen, cap = [], None
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if len(languages) > 1:
            chosen = st.multiselect(
                "Languages", languages, placeholder="All", key=f"{key}_languages"
            )
        if max(summary.counts.values(), default=0) > 2 * GOAL_PER_INTENT:
            cap = st.number_input(
                "Examples per intent, at most",
                min_value=1,
                value=None,
                placeholder="Keep all",
                key=f"{key}_cap",
                width=260,
            )
    examples = select(reading, chosen, cap)
    label = "Merge the names that differ only in case or spaces"
    descriptions, replies = reading.descriptions, reading.replies
    if summary.lookalike_names and st.checkbox(label, value=True, key=f"{key}_merge"):
        examples = merge_names(examples, summary.lookalike_names)
        descriptions = merge_names(descriptions, summary.lookalike_names)
        replies = merge_replies(replies, summary.lookalike_names)
    if (kept := len(set(examples))) < len(everything):
        st.caption(f"That makes {text.counted(kept, 'example')}, with exact repeats counted once.")
    return Selection(examples, descriptions, replies)


def _tables(reading: Reading, summary: FileSummary) -> None:
    named = {intent: 0 for _, intent in reading.descriptions}
    tables: list[tuple[str, Sequence[object], list[str]]] = [
        ("Examples", reading.examples, ["Text", "Intent"]),
        ("Intents", list((named | summary.counts).items()), ["Intent", "Examples"]),
        ("Descriptions", [row for row in reading.descriptions if row.text], ["Text", "Intent"]),
        ("Replies", list(reading.replies.items()), ["Intent", "Reply"]),
        ("Entities", entities_of(reading), ["Entity", "Times marked", "Listed values", "Such as"]),
        ("Repeats", summary.repeats, ["Text", "Intent"]),
        (
            "Under several intents",
            [(words, ", ".join(intents)) for words, intents in summary.conflicts.items()],
            ["Text", "Intents"],
        ),
        ("Similar names", [[" / ".join(names)] for names in summary.lookalike_names], ["Names"]),
        ("Skipped", reading.skipped, ["Where", "What", "Why"]),
    ]
    tables = [table for table in tables if table[1]]
    labels = [
        f"{title} ({len(rows):,})"
        if title in ORDINARY_TABS
        else f":orange[{title} ({len(rows):,})]"
        for title, rows, _ in tables
    ]
    for tab, (title, rows, columns) in zip(st.tabs(labels), tables, strict=True):
        shown = rows[:ROWS_SHOWN] if title == "Examples" else rows
        tab.dataframe(controls.frame(shown, columns), height=215, hide_index=True)
