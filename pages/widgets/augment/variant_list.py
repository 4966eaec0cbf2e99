"""List an intent's variants, grouped by what they teach, a page at a time."""

from itertools import groupby
from math import ceil

import streamlit as st

from core.augment.variant import Variant, accepted
from core.examples.entities import Annotations, Marked
from core.examples.example import PAGE_SIZE, Example
from core.figures.sentences import variant_html
from core.recipe import Recipe
from core.workspace import example_edits
from core.workspace.entity_edits import annotating
from core.workspace.entries import TRAINING, Edit, Entries
from core.workspace.project import Project

from ..common import controls, session, text, waiting

ADDING = "adding a variant"
UNCOUNTED = "Training uses a random part of the variants."
# Each group's title, what it teaches, and its operations.
GROUPS = [
    (
        "Other ways to ask",
        "A request stays the same as a statement, a question or a complaint, terse or polite.",
        ["rephrase"],
    ),
    (
        "Other words",
        "A word may be replaced, added, moved or left out. These are EDA’s four operations.",
        ["synonym", "insertion", "swap", "deletion"],
    ),
    ("Other values", "The request stays the same whatever its entities’ values.", ["value"]),
    ("Hasty typing", "Typos and chat shorthand change nothing.", ["typo", "chat"]),
    ("Small talk", "The greeting or story around a request is not the request.", ["context"]),
    (
        "Exchanged habits",
        "A greeting or a name that one intent’s examples often have says nothing about the intent.",
        ["exchange"],
    ),
]


def show(project: Project, entries: Entries, sources: list[Example], recipe: Recipe) -> None:
    """Show the variants of `sources`, which are one intent's examples."""
    examples, intent = entries.examples, sources[0].intent
    status = st.container()

    page = 1
    if len(sources) > PAGE_SIZE:
        page = st.pagination(ceil(len(sources) / PAGE_SIZE), key=f"page_{intent}")
    sources = sources[(page - 1) * PAGE_SIZE : page * PAGE_SIZE]
    with status:
        preview = waiting.variants_of(sources, examples, recipe)
        kept = accepted(preview.variants, project.rejections())
        st.caption(_total(len(kept), len(preview.variants)) if preview.is_complete else UNCOUNTED)
    on_page = set(sources)
    shown = [row for row in preview.variants if (row.source, row.intent) in on_page]
    _show_groups(project, entries, shown)
    waiting.prepare_map(project, examples, preview)


def _total(kept: int, written: int) -> str:
    rejected = f", without the {written - kept:,} that you rejected" * (kept < written)
    return f"Training uses a random part of the {text.counted(kept, 'variant')} in all{rejected}."


def _show_groups(project: Project, entries: Entries, shown: list[Variant]) -> None:
    used = set(accepted(shown, project.rejections()))
    groups = [
        (title, lesson, len(operations) > 1, members)
        for title, lesson, operations in GROUPS
        if (members := [variant for variant in shown if variant.operation in operations])
    ]
    if not groups:
        st.info("No variants: these examples have no word that can safely change.")
        return
    tabs = st.tabs([title for title, *_ in groups], key="variant_group", on_change="rerun")
    for tab, (_, lesson, is_mixed, members) in zip(tabs, groups, strict=True):
        if tab.open:
            tab.caption(f"**What it learns:** {lesson}")
            for source, rows in groupby(members, lambda variant: variant.source):
                left, right = tab.container(border=True).columns([1, 2], gap="medium")
                left.html(text.typed(source))
                with right.container(gap=None):
                    for variant in rows:
                        _show_variant(project, entries, variant, variant in used, is_mixed)


def _show_variant(
    project: Project, entries: Entries, variant: Variant, is_kept: bool, is_named: bool
) -> None:
    key = session.key_for("keep", variant)
    st.session_state[key] = is_kept
    rejection = variant.source, variant.text
    toggle = session.action(lambda: project.set_rejected([rejection], not st.session_state[key]))

    def adopt() -> Edit:
        marks = Annotations((Marked(variant.text, variant.spans),) if variant.spans else ())
        edit = example_edits.adding(entries, ADDING, [Example(variant.text, variant.intent)])
        return annotating(entries, edit, marks, TRAINING)

    with controls.row(wrap=False):
        st.checkbox("Use this variant", key=key, on_change=toggle, label_visibility="collapsed")
        st.html(variant_line(variant, is_kept=is_kept, is_named=is_named))
        done = f"{text.excerpt(variant.text)} is now an example."
        style = {"key": f"adopt_{key}", "type": "tertiary", "icon": ":material/add:"}
        controls.edit_button(project, "Make it an example", adopt, done, **style)


def variant_line(variant: Variant, *, is_kept: bool = True, is_named: bool = True) -> str:
    name = f'<span class="faint">{variant.operation}</span>' * is_named
    return (
        f'<div class="variant {"" if is_kept else "rejected"}">{name}{variant_html(variant)}</div>'
    )
