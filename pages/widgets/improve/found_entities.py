"""Show how well each entity is found in the test set, and some of the misses."""

from collections.abc import Sequence

import streamlit as st

from core.evaluation.entity_scores import EntityScores, score_entities
from core.examples.entities import Span
from core.examples.marked_values import marked_values
from core.workspace.entries import Entries

from ..common import controls, steps, text
from ..common.measuring import ScoredRun
from ..test import batch

MISSES_SHOWN, NAMES_SHOWN = 20, 6


def show(entries: Entries, scored: ScoredRun) -> None:
    if not scored.run.recipe.annotations:
        st.info("The model was trained before it had any entities.")
        steps.link(steps.TRAIN, "Go to Train")
        return
    scores = score_entities(scored.fair, entries.test_annotations, scored.answers_to(scored.fair))
    if not scores:
        st.info(
            "No test message has an entity marked, so there is nothing to compare with. Mark the "
            "values in some messages that are not among the examples, or import a file that has them."
        )
        batch.link_to_marking()
        return
    whole = scores.overall
    st.markdown(
        f"Run {scored.run.number} finds **{whole.right:,} of the {whole.marked:,} marked values** "
        f"exactly ({whole.recall:.0%}). Of the {whole.found:,} that it gives for these entities, "
        f"{whole.precision:.0%} are right."
    )
    taught = scored.run.recipe.annotations
    if unknown := sorted(scores.entities.keys() - {*marked_values(taught), *taught.built_in}):
        names = ", ".join(f"“{name}”" for name in unknown[:NAMES_SHOWN])
        more = len(unknown) - NAMES_SHOWN
        st.caption(
            text.as_markdown(
                f"This run had no example of {names}{f' and {more} more' * (more > 0)}, "
                "so it cannot find them. Mark some in the examples, and train again."
            )
        )
    left, right = st.columns(2, gap="large")
    with left:
        _score_table(scores)
    with right:
        _list_misses(entries, scored, scores)


def _score_table(scores: EntityScores) -> None:
    table = controls.frame([{"entity": name} | vars(row) for name, row in scores.entities.items()])
    table["precision"] = table["precision"].where(table["found"] > 0)
    share = st.column_config.NumberColumn
    st.dataframe(
        table.round(2).sort_values("f1", kind="stable"),
        hide_index=True,
        placeholder="",
        column_order=["entity", "marked", "precision", "recall", "f1"],
        column_config={
            "entity": st.column_config.TextColumn("Entity", width=140),
            "marked": "Marked",
            "precision": share("Precision", format="percent"),
            "recall": share("Recall", format="percent"),
            "f1": share("F1", format="percent"),
        },
    )
    st.caption(
        "**Precision**: how many of the values that it gives are right. **Recall**: how many of the "
        "marked ones it finds. **F1** balances the two. The weakest come first: mark those in more "
        "examples, or list their values. A value counts only with exactly the marked words, and one "
        "that you left unmarked counts as wrong."
    )


def _list_misses(entries: Entries, scored: ScoredRun, scores: EntityScores) -> None:
    marked, misses = dict(entries.test_annotations.marked), {}
    for words, _ in scored.fair:
        wanted = marked.get(words, ())
        given = [e.span for e in scored.answers[words].entities if e.span.entity in scores.entities]
        differences = _without(wanted, given), _without(given, wanted)
        if any(differences):
            misses[words] = differences
    if not misses:
        st.success("It makes no mistake with the entities of these messages.")
        return
    first = f"These are the first {MISSES_SHOWN}. " * (len(misses) > MISSES_SHOWN)
    st.markdown(f"**{text.counted(len(misses), 'message')} with a mistake**")
    st.caption(f"{first}Only the differences are highlighted.")
    with st.container(height=440 if len(misses) > 4 else "content", border=False):
        text.lines(
            f'<div class="variant"><span class="faint">Marked</span>{text.marked(words, wanted)}</div>'
            f'<div class="variant"><span class="faint">Found</span>{text.marked(words, given)}</div>'
            for words, (wanted, given) in list(misses.items())[:MISSES_SHOWN]
        )


def _without(spans: Sequence[Span], others: Sequence[Span]) -> list[Span]:
    shared = {span[:3] for span in others}
    return [span for span in spans if span[:3] not in shared]
