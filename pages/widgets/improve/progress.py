"""Show what the labels have done, as the score's curve and the log's map."""

from html import escape

import streamlit as st

from core.examples.example import OUT_OF_SCOPE
from core.figures.quality import curve_figure
from core.figures.style import GREY, Colours
from core.jobs.results import LabellingState
from core.labelling.progress import stalled_labels
from core.model.traffic import MODEL
from core.workspace.entries import Entries

from ..common import text


def show(entries: Entries, state: LabellingState, colours: Colours) -> None:
    with st.container(gap="xsmall"):
        if state.curve:
            start, (value, low, high) = state.curve[0].handled, state.curve[-1].handled
            st.html(
                f'<span class="verdict"><b>{value:.0%}</b></span> handled right, '
                f'from {start.value:.0%} at the start<div class="faint">Probably {low:.0%} to '
                f"{high:.0%}, after {_counts(entries)}.</div>"
            )
            chart = curve_figure(state.curve)
            st.plotly_chart(chart, config={"displayModeBar": False}, key="curve", alt="The score")
        else:
            st.caption(f"{_counts(entries).capitalize()} so far. A score comes after about 20.")
        if len(state.places):
            st.html(_map(state, colours))
            st.caption("Each dot is a message, coloured by its answer. Grey is refused.")


def last_change(entries: Entries, state: LabellingState, distinct: int) -> None:
    if entries.labels and state.answers:
        sampled = f" in a sample of {len(state.answers):,}" * (len(state.answers) < distinct)
        others = text.counted(len(state.changed), "other message")
        st.caption(f"Your last answer changed **{others}**{sampled}.", width="content")


def _counts(entries: Entries) -> str:
    by_model = sum(label.source == MODEL for label in entries.labels)
    note = f" ({by_model:,} by a model)" * bool(by_model)
    return text.counted(len(entries.labels), "label") + note


def advice(state: LabellingState) -> None:
    """Say so if more labels have stopped helping, and what would help instead."""
    if not (stalled := stalled_labels(state.curve)):
        return
    remedy = "More would still narrow its range. Review lists what labels cannot fix."
    if state.mixed_up:
        pair = " and ".join(f"“{intent}”" for intent in state.mixed_up)
        remedy = f"{pair} keep being mixed up. If people mix them up too, merge them on Review."
    st.info(f"**The last {stalled} labels have not raised the score.** {text.as_markdown(remedy)}")


def _map(state: LabellingState, colours: Colours) -> str:
    """Return the map as plain HTML, which a browser redraws far sooner than a chart."""
    low, high = state.places.min(axis=0), state.places.max(axis=0)
    places = (3 + 94 * (state.places - low) / (high - low + 1e-9)).tolist()  # in percent
    changed = set(state.changed)
    dots = (
        f'<i class="{"changed" * (row in changed)} {"refused" * (intent == OUT_OF_SCOPE)}" '
        f'title="{escape(message[:120])} → {escape(intent)}" '
        f'style="left:{x:.1f}%;top:{y:.1f}%;--colour:{colours.get(intent, GREY)}"></i>'
        for row, ((x, y), (message, intent)) in enumerate(
            zip(places, state.answers.items(), strict=False)
        )
    )
    return f'<div class="dots" role="img" aria-label="A map of the messages">{"".join(dots)}</div>'
