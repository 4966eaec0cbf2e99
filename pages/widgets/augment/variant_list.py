"""Each original beside its variants, a page at a time."""

from collections import defaultdict
from collections.abc import Callable
from html import escape
from math import ceil

import streamlit as st

from core.augment.variant import Variant, accepted
from core.examples.example import Example, count_by_intent
from core.figures.style import Colours
from core.workspace.project import Project

from ..common import session, text

PAGE_SIZE = 10
TAGS = {"kept": "{}", "changed": "<mark>{}</mark>", "removed": "<del>{}</del>"}


def show(
    project: Project,
    examples: list[Example],
    variants: list[Variant],
    colours: Colours,
    reshuffle: Callable[[], None],
) -> None:
    in_use = accepted(variants, project.rejections())
    kept, used = len(in_use), set(in_use)
    with st.container(horizontal=True, vertical_alignment="center"):
        intent = st.selectbox(
            "Intent", count_by_intent(examples), width=280, label_visibility="collapsed"
        )
        st.button("Reshuffle", icon=":material/shuffle:", on_click=reshuffle)
        st.caption(
            f"Training will use {text.counted(kept, 'variant')} in all"
            + (f"; you rejected {len(variants) - kept:,}." if kept < len(variants) else "."),
            text_alignment="right",
        )

    by_source = defaultdict(list)
    for variant in variants:
        if variant.intent == intent:
            by_source[variant.source].append(variant)
    sources = list(dict.fromkeys(one.text for one in examples if one.intent == intent))
    page = 1
    if len(sources) > PAGE_SIZE:
        page = st.pagination(ceil(len(sources) / PAGE_SIZE), key=f"page_{intent}")
    for source in sources[(page - 1) * PAGE_SIZE : page * PAGE_SIZE]:
        left, right = st.container(border=True).columns([2, 3], gap="medium")
        left.html(f'{text.typed(source)}<div class="faint">{text.intent(intent, colours)}</div>')
        with right.container(gap=None):
            for variant in by_source[source]:
                _row(project, variant, variant in used)
            if not by_source[source]:
                st.caption("No variants: these settings leave no word that can safely change.")


def _row(project: Project, variant: Variant, is_kept: bool) -> None:
    key = f"keep_{hash(variant)}"
    st.session_state[key] = is_kept
    rejection = variant.source, variant.text
    toggle = session.action(lambda: project.set_rejected([rejection], not st.session_state[key]))
    with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
        st.checkbox("Use this variant", key=key, on_change=toggle, label_visibility="collapsed")
        st.html(as_html(variant, is_kept=is_kept))


def as_html(variant: Variant, *, is_kept: bool = True) -> str:
    words = "".join(
        " " * piece.startswith(" ") + TAGS[change].format(escape(piece.strip()))
        for piece, change in variant.changes()
    ).lstrip()
    return (
        f'<div class="variant {"" if is_kept else "rejected"}"><span class="faint">'
        f'{variant.operation}</span><span class="typed">{words}</span></div>'
    )
