"""What becomes of 100 messages, and how the version on offer stands among the others."""

import streamlit as st

from core.errors import TenshotError
from core.evaluation.measurement import EXAMPLES, OUTCOMES, Measurement
from core.evaluation.scores import TOO_SMALL
from core.figures.quality import RIGHT, WRONG
from core.figures.style import GREY, STAGE_COLOURS
from core.ship.card import flattery
from core.workspace.entries import Entries
from core.workspace.project import Project
from core.workspace.releases import list_releases
from core.workspace.runs import Run, finished_runs

from . import measuring, scoreboard, text

COLOURS = dict(zip(OUTCOMES, (RIGHT, WRONG, STAGE_COLOURS[2], GREY), strict=True))
COMPARED = 5  # other runs, and other pinned versions


def show(measurement: Measurement) -> None:
    handled, low, high = measurement.handled
    meaning = scoreboard.MEANINGS[scoreboard.HANDLED]
    with st.container(horizontal=True, wrap=False, vertical_alignment="center", gap="medium"):
        st.metric(scoreboard.HANDLED, f"{handled:.1%}", help=meaning, width="content")
        st.caption(f"**Probably {low:.0%} to {high:.0%}.**  \nMeasured on {measurement.rows}.")
    if measurement.source == EXAMPLES:
        st.markdown(
            ":orange[**This is only an estimate from your examples.**] Real messages are usually "
            "harder. Label some on Improve to learn how many get a wrong answer."
        )
    else:
        _outcomes(measurement)
    if measurement.model_written:
        st.caption(f":orange[{flattery(measurement.model_written, len(measurement.labelled))}]")


def standing(project: Project, entries: Entries, run: Run, measurement: Measurement) -> None:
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

    if (first := measured(runs[-1])) and any(change := measurement.compared_with(first)):
        caveat = f" {TOO_SMALL}" * change.is_noise
        st.markdown(
            f"The first version handled **{first.handled.value:.1%}** of them right. This one "
            f"fixes {len(change.fixed):,} and breaks {len(change.broken):,}.{caveat}"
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
