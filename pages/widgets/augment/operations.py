"""One example, and what each of EDA's four operations makes of it."""

from collections.abc import Sequence
from html import escape

import streamlit as st

from core.augment.demonstration import Demonstration
from core.augment.variant import Variant, accepted
from core.examples.example import PAGE_SIZE, Example
from core.figures.sentences import variant_html
from core.jobs.interface import tasks
from core.recipe import Recipe
from core.workspace.project import Project

from ..common import session, text, waiting

TITLES = {
    "synonym": "Synonym replacement",
    "insertion": "Random insertion",
    "swap": "Random swap",
    "deletion": "Random deletion",
}


def show(
    project: Project, sources: list[Example], turn: int, examples: list[Example], recipe: Recipe
) -> None:
    """Show one of an intent's examples. Those that allow the most operations have the first turns."""
    sources = sources[:PAGE_SIZE]
    written, are_all = waiting.variants_of(sources, examples, recipe)
    kept = accepted(written, project.rejections())
    used: dict[Example, dict[str, Variant]] = {source: {} for source in sources}
    for variant in kept:
        if (
            variant.operation in TITLES
            and (source := Example(variant.source, variant.intent)) in used
        ):
            used[source].setdefault(variant.operation, variant)
    example = sorted(sources, key=lambda source: -len(used[source]))[turn % len(sources)]
    rows = [
        Demonstration(used[example][name], "")
        if (name := published.variant.operation) in used[example]
        else published._replace(objection="Not used")
        for published in demonstrations(example, examples, recipe)
    ]
    st.container(border=True).html(as_html(example.text, rows))
    st.caption(
        "Tenshot skips a change that could sound wrong. It also makes other kinds of variant, "
        "such as typing mistakes."
    )
    waiting.prepare_map(examples, kept if are_all else None, recipe)


def demonstrations(
    example: Example, examples: list[Example], recipe: Recipe
) -> list[Demonstration]:
    return waiting.wait_for(session.preview(tasks.four_operations, example, examples, recipe))


def as_html(sentence: str, rows: Sequence[Demonstration]) -> str:
    cells = []
    for variant, objection in rows:
        words = f'<span class="{"struck" * bool(objection)}">{variant_html(variant)}</span>'
        if variant.text == variant.source:
            words, objection = "", "No word here allows it."
        remark = f' <span class="faint remark">{escape(objection)}</span>'
        cells.append(
            f'<span class="faint">{TITLES[variant.operation]}</span><div>{words}{remark}</div>'
        )
    return f'<div class="quote">{text.typed(sentence)}</div><div class="operations">{"".join(cells)}</div>'
