"""An intent's variants, grouped by what they teach, a page at a time."""

from collections.abc import Callable
from html import escape
from itertools import groupby
from math import ceil

import streamlit as st

from core.augment.variant import Variant, accepted
from core.examples.entities import Annotations, Marked
from core.examples.example import PAGE_SIZE, Example, count_by_intent
from core.recipe import Recipe
from core.workspace.entity_edits import annotating
from core.workspace.entries import TRAINING, Entries
from core.workspace.project import Project

from ..common import session, text, undo, waiting

TAGS = {"kept": "{}", "changed": "<mark>{}</mark>", "removed": "<del>{}</del>"}
ADDING = "adding a variant"
UNCOUNTED = (
    "Training draws a random sample of all the variants. The Train page then shows how many."
)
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
]


def show(project: Project, entries: Entries, recipe: Recipe, reshuffle: Callable[[], None]) -> None:
    examples = entries.examples
    with st.container(horizontal=True, vertical_alignment="center"):
        intents = count_by_intent(examples)
        intent = st.selectbox("Intent", intents, width=380, label_visibility="collapsed")
        st.button("Reshuffle", icon=":material/shuffle:", on_click=reshuffle)
        undo.buttons(project, lambda label: label == ADDING)
    status = st.container()

    sources = [one for one in dict.fromkeys(examples) if one.intent == intent]
    page = 1
    if len(sources) > PAGE_SIZE:
        page = st.pagination(ceil(len(sources) / PAGE_SIZE), key=f"page_{intent}")
    sources = sources[(page - 1) * PAGE_SIZE : page * PAGE_SIZE]
    with status:
        variants, are_all = waiting.variants_of(sources, examples, recipe)
        kept = accepted(variants, project.rejections())
        st.caption(_total(len(kept), len(variants)) if are_all else UNCOUNTED)
    on_page = set(sources)
    _groups(project, entries, [one for one in variants if (one.source, one.intent) in on_page])
    if are_all:  # start on the map before its page opens
        waiting.supersede("map", waiting.map_job(examples, kept, recipe))
    else:
        waiting.prepare_map(examples, recipe)


def _total(kept: int, written: int) -> str:
    rejected = f", without the {written - kept:,} that you rejected" * (kept < written)
    return (
        f"Training draws a random sample from {text.counted(kept, 'variant')} in all{rejected}. "
        "The Train page then shows how many it drew."
    )


def _groups(project: Project, entries: Entries, shown: list[Variant]) -> None:
    used = set(accepted(shown, project.rejections()))
    groups = [
        (title, lesson, len(operations) > 1, own)
        for title, lesson, operations in GROUPS
        if (own := [one for one in shown if one.operation in operations])
    ]
    if not groups:
        st.info("No variants: these examples have no word that can safely change.")
        return
    tabs = st.tabs([title for title, *_ in groups], key="variant_group", on_change="rerun")
    for tab, (_, lesson, is_mixed, own) in zip(tabs, groups, strict=True):
        if tab.open:
            tab.caption(f"**What it learns:** {lesson}")
            for source, rows in groupby(own, lambda one: one.source):
                left, right = tab.container(border=True).columns([1, 2], gap="medium")
                left.html(text.typed(source))
                with right.container(gap=None):
                    for variant in rows:
                        _row(project, entries, variant, variant in used, is_mixed)


def _row(
    project: Project, entries: Entries, variant: Variant, is_kept: bool, is_named: bool
) -> None:
    key = session.key_for("keep", variant)
    st.session_state[key] = is_kept
    rejection = variant.source, variant.text
    toggle = session.action(lambda: project.set_rejected([rejection], not st.session_state[key]))
    example, quoted = Example(variant.text, variant.intent), text.quoted(variant.text)
    marks = Annotations((Marked(variant.text, variant.spans),) if variant.spans else ())
    with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
        st.checkbox("Use this variant", key=key, on_change=toggle, label_visibility="collapsed")
        st.html(as_html(variant, is_kept=is_kept, is_named=is_named))
        st.button(
            "Make it an example",
            key=session.key_for("adopt", variant),
            type="tertiary",
            icon=":material/add:",
            on_click=session.editing(
                project,
                lambda: annotating(entries, entries.adding(ADDING, [example]), marks, TRAINING),
                f"{quoted} is now an example.",
            ),
        )


def as_html(variant: Variant, *, is_kept: bool = True, is_named: bool = True) -> str:
    stretches = (
        ("".join(piece for piece, _ in pieces), change)
        for change, pieces in groupby(variant.changes(), lambda one: one[1])
    )
    words = "".join(
        " " * stretch.startswith(" ") + TAGS[change].format(escape(stretch.strip()))
        for stretch, change in stretches
    ).lstrip()
    name = f'<span class="faint">{variant.operation}</span>' * is_named
    return (
        f'<div class="variant {"" if is_kept else "rejected"}">{name}'
        f'<span class="typed">{words}</span></div>'
    )
