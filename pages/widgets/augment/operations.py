"""Show one example, and what each of EDA's four operations makes of it."""

from collections import defaultdict
from collections.abc import Sequence
from html import escape

import streamlit as st

from core.augment.demonstration import Demonstration
from core.augment.published import EDA
from core.augment.variant import Variant, accepted
from core.examples.example import Example, page_by_page
from core.figures.sentences import variant_html
from core.jobs.task_names import tasks
from core.recipe import Recipe
from core.workspace.project import Project

from ..common import text, waiting

TITLES = {
    "synonym": "Synonym replacement",
    "insertion": "Random insertion",
    "swap": "Random swap",
    "deletion": "Random deletion",
    "typo": "Extra: a typing mistake",
    "rephrase": "Extra: another way to ask",
}
EXTRAS = "rephrase", "typo"
CANDIDATES = 100


def show(project: Project, turn: int, examples: list[Example], recipe: Recipe) -> None:
    """Show an example. Those on which training uses the most operations have the first turns."""
    sources = page_by_page(list(dict.fromkeys(examples)))[:CANDIDATES]
    preview = waiting.variants_of(sources, examples, recipe)
    used: dict[Example, dict[str, Variant]] = defaultdict(dict)
    for variant in accepted(preview.variants, project.rejections()):
        used[Example(variant.source, variant.intent)].setdefault(variant.operation, variant)
    sources.sort(key=lambda source: (-len(used[source].keys() & EDA), len(source.text) // 45))
    example = sources[turn % len(sources)]
    rows = [
        Demonstration(used[example][name], "")
        if (name := published.variant.operation) in used[example]
        else published._replace(objection="Not used")
        for published in waiting.result_of(tasks.four_operations, example, examples, recipe)
    ]
    rows += [Demonstration(used[example][name], "") for name in EXTRAS if name in used[example]][:1]
    st.container(border=True).html(operations_html(example.text, rows))
    if any(row.objection for row in rows):
        st.caption("Tenshot skips a change that could sound wrong.")
    waiting.prepare_map(project, examples, preview)


def operations_html(sentence: str, rows: Sequence[Demonstration]) -> str:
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
