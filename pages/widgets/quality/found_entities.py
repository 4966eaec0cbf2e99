"""How well each entity is found in the test set, and some of the misses."""

import pandas as pd
import streamlit as st

from core.evaluation.entity_scores import EntityScores, score_entities
from core.examples.entities import Span
from core.model.prediction import Entity
from core.workspace.entries import Entries

from ..common import steps, text
from ..common.scored_run import ScoredRun
from ..test import batch

MISSES_SHOWN = 20


def show(entries: Entries, scored: ScoredRun | None) -> None:
    if not (scored and scored.run.recipe.annotations):
        st.info("Train a classifier, to see how well it finds your entities.")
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
        f"exactly ({whole.recall:.0%}). Of the {whole.found:,} that it gives, "
        f"{whole.precision:.0%} are right."
    )
    left, right = st.columns(2, gap="large")
    with left:
        _table(scores)
    with right:
        _misses(entries, scored, scores)


def _table(scores: EntityScores) -> None:
    table = pd.DataFrame([{"entity": name} | vars(one) for name, one in scores.entities.items()])
    share = st.column_config.NumberColumn
    st.dataframe(
        table.round(2).sort_values("f1", kind="stable"),
        hide_index=True,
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


def _misses(entries: Entries, scored: ScoredRun, scores: EntityScores) -> None:
    marked, misses = dict(entries.test_annotations.marked), {}
    for words, _ in scored.fair:
        wanted = marked.get(words, ())
        given = [one for one in scored.answers[words].entities if one.entity in scores.entities]
        if set(map(_place, wanted)) != set(map(_place, given)):
            misses[words] = wanted, given
    if not misses:
        st.success("It makes no mistake with the entities of these messages.")
        return
    first = f", of which the first {MISSES_SHOWN}" * (len(misses) > MISSES_SHOWN)
    st.markdown(f"**{text.counted(len(misses), 'message')} with a mistake**{first}")
    with st.container(height=440 if len(misses) > 4 else "content", border=False):
        text.lines(
            f'<div class="variant"><span class="faint">Marked</span>{text.marked(words, wanted)}</div>'
            f'<div class="variant"><span class="faint">Found</span>{text.marked(words, given)}</div>'
            for words, (wanted, given) in list(misses.items())[:MISSES_SHOWN]
        )


def _place(one: Span | Entity) -> tuple[str, int, int]:
    return one.entity, one.start, one.end
