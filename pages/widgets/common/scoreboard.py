"""Show the one headline, “handled right”, with its details and beside other versions'."""

from collections.abc import Sequence

import streamlit as st

from core.errors import TenshotError
from core.evaluation.measurement import EXAMPLES, OUTCOMES, Measurement
from core.evaluation.scores import (
    GOOD_REFUSED,
    OFF_TOPIC_ANSWERED,
    TOO_SMALL,
    WRONG_ANSWERS,
    Scores,
)
from core.evaluation.statistics import interval
from core.examples.example import Example
from core.figures.quality import RIGHT, WRONG
from core.figures.style import GREY, STAGE_COLOURS
from core.ship.card import flattery
from core.workspace.entries import Entries
from core.workspace.project import Project
from core.workspace.releases import list_releases
from core.workspace.runs import Run, finished_runs

from . import controls, measuring, text

HANDLED = "Handled right"
MEANINGS = {
    HANDLED: "The message got its right intent or, if it is off topic, was refused.",
    WRONG_ANSWERS: "Of the messages that have an intent: answered with another one.",
    GOOD_REFUSED: "Of the messages that have an intent: answered with “none of these”.",
    OFF_TOPIC_ANSWERED: "Of the off-topic messages: answered with some intent.",
}
COLOURS = dict(zip(OUTCOMES, (RIGHT, WRONG, STAGE_COLOURS[2], GREY), strict=True))
COMPARED = 5  # other runs, and other pinned versions


def show_scores(scores: Scores) -> None:
    low, high = interval(scores.handled, scores.rows)
    with st.container(border=True, gap="xsmall"):
        count = f"{scores.right:,} of {text.counted(scores.rows, 'message')}"
        likely = f"On more like them, probably {low:.0%} to {high:.0%}."
        _headline(scores.handled, f"**{count}.**  \n{likely}")
        with st.container(horizontal=True):
            for name, share in scores.mistakes.items():
                st.markdown(f":gray[{name}] **{share:.1%}**", help=MEANINGS[name], width="content")


def note_model_written(entries: Entries, scored: Sequence[Example]) -> None:
    """Say how many of the scored test messages a language model wrote, if any."""
    if count := entries.count_model_written(scored):
        st.caption(
            f":orange[Model-written: {count:,} of these {len(scored):,} test messages.] "
            "Real messages are usually harder, so the score may flatter."
        )


def warn_of_unknown_intents(scores: Scores) -> None:
    if scores.unknown_intents:
        names = ", ".join(f"“{name}”" for name in scores.unknown_intents[:10])
        st.warning(text.as_markdown(f"The model never learned {names}, so those count as wrong."))


def show_measurement(measurement: Measurement) -> None:
    handled, low, high = measurement.handled
    _headline(handled, f"**Probably {low:.0%} to {high:.0%}.**  \nMeasured on {measurement.rows}.")
    if measurement.source == EXAMPLES:
        st.markdown(
            ":orange[**This is only an estimate from your examples.**] Real messages are usually "
            "harder. Label some on Improve to learn how many get a wrong answer."
        )
    else:
        _outcomes(measurement)
    if measurement.model_written:
        st.caption(f":orange[{flattery(measurement.model_written, len(measurement.labelled))}]")


def compare_versions(
    project: Project, entries: Entries, run: Run, measurement: Measurement
) -> None:
    """Tell the progress since the first version, and warn if another is measurably better."""
    runs, strictness = finished_runs(project), run.strictness()
    if measurement.source == EXAMPLES or not runs:
        return

    def measured(other: Run) -> Measurement | None:
        if (other.key, other.labels) == (run.key, run.labels):
            return None
        try:
            found = measuring.measure_on(measurement.source, project, entries, other)
        except TenshotError:  # another run's damage must not take this page with it
            return None
        return found and found.at(strictness)

    if first := measured(runs[-1]):
        change = measurement.compared_with(first)
        effect = f"This one fixes {len(change.fixed):,} and breaks {len(change.broken):,}."
        effect += f" {TOO_SMALL}" * change.is_noise
        st.markdown(
            f"The first version handled **{first.handled.value:.1%}** of them right. "
            + (effect if any(change) else "Nothing has changed for these messages.")
        )
    others = [*list_releases(project)[:COMPARED], *map(entries.taught, runs[:COMPARED])]
    better = [
        (found.handled.value, other.title)
        for other in others
        if (found := measured(other))
        and len((change := measurement.compared_with(found)).broken) > len(change.fixed)
        and not change.is_noise
    ]
    if better:
        share, title = max(better)
        warning = f"This version is measurably worse than {title}, which handles {share:.1%} right."
        st.warning(text.as_markdown(warning), icon=":material/trending_down:")


def _headline(handled: float, caption: str) -> None:
    with controls.row(wrap=False, gap="medium"):
        st.metric(HANDLED, f"{handled:.1%}", help=MEANINGS[HANDLED], width="content")
        st.caption(caption)


def _outcomes(measurement: Measurement) -> None:
    counts, shares = measurement.per_hundred, measurement.outcomes
    bar = "".join(f'<i style="--colour:{COLOURS[n]};flex:{c}"></i>' for n, c in counts.items() if c)
    figures = "".join(
        f'<div class="stage" style="--colour:{COLOURS[name]}"><b>{count}</b> {name}'
        f'<div class="faint">probably {shares[name].range_of_hundred}</div></div>'
        for name, count in counts.items()
    )
    off_topic = round(100 * measurement.off_topic)
    note = f", about {off_topic} of them off topic" * bool(off_topic)
    st.html(
        f'<div class="outcomes"><p>Of 100 messages{note}:</p><p class="parts">{bar}</p>{figures}</div>'
    )
