"""Show the Ready? tab: what becomes of 100 messages, the limit on wrong answers, and pinning."""

from functools import partial
from math import ceil

import streamlit as st

from core.drafting.request import DraftKind
from core.evaluation.gaps import Gap, gaps_of
from core.evaluation.measurement import TRAFFIC, WRONG, Measurement
from core.evaluation.renaming import renamed_examples
from core.labelling.session import RANDOM_SHARE
from core.model.folder import store_strictness
from core.recipe import MAX_STRICTNESS
from core.workspace.entries import FLAG, Entries
from core.workspace.project import MAX_NAME_LENGTH, Project
from core.workspace.releases import list_releases, pin
from core.workspace.runs import Run, finished_runs

from ..common import controls, measuring, scoreboard, session, steps, text
from ..ship import shipping
from . import language_model

MAX_WRONG = "max_wrong"  # the setting, in wrong answers of 100 messages
NAMED = 4  # of the intents that a gap concerns


def show(project: Project, run: Run) -> None:
    if st.session_state.pop("is_pinned", False):
        st.switch_page(steps.SHIP.file)
    entries = session.entries(project)
    with st.container(border=True):
        if measurement := measuring.measure(project, entries, run):
            scoreboard.show_measurement(measurement)
        else:
            st.markdown("**It has no score yet.** Label real messages on **Label** to get one.")
            measuring.offer_check(project, entries, "Or estimate it from the examples")
        standing = st.container()
    left, right = st.columns(2, border=True)
    with left:
        if measurement and measurement.outcomes:
            _limit(project, run, measurement)
        _pinning(project, entries, run, measurement)
    with right:
        _gaps(entries, run, measurement)
    with st.expander("Set the strictness yourself"):
        _slider(project, run)
    if measurement and measurement.outcomes:
        language_model.offer_comparison(project, entries, run, measurement)
    if measurement:
        with standing:  # last, as it may have to open other runs' models
            scoreboard.compare_versions(project, entries, run, measurement)


def _limit(project: Project, run: Run, measurement: Measurement) -> None:
    def choose() -> None:
        project.change_settings(**{MAX_WRONG: (limit := st.session_state[MAX_WRONG])})
        if limit and (level := measurement.strictness_for(limit / 100)):
            _choose_strictness(project, run, level)

    st.session_state[MAX_WRONG] = project.settings().get(MAX_WRONG)
    limit = st.number_input(
        "How many wrong answers can you accept in 100 messages?",
        1,
        50,
        None,
        placeholder="Such as 5",
        key=MAX_WRONG,
        on_change=session.action(choose),
    )
    if not limit:
        return
    if (high := measurement.outcomes[WRONG].high) <= limit / 100:
        detail = f"At a strictness of {run.strictness():.0%}, probably {ceil(100 * high)} or fewer are wrong."
        st.success(f"**It meets your limit.** {detail}")
    elif level := measurement.strictness_for(limit / 100):
        st.warning("**It may pass your limit,** unless it hands over more messages.")
        tighten = partial(_choose_strictness, project, run, level)
        controls.button(f"Set the strictness to {level:.0%}", tighten)
    elif needed := measurement.messages_needed(limit / 100):
        more = text.counted(needed, "more test message")
        if measurement.source == TRAFFIC:
            more = f"{10 * ceil(needed / RANDOM_SHARE / 10):,} more labels"
        st.info(f"**Tenshot cannot tell yet.** It needs about {more} to be sure of so few.")
    else:
        st.warning("**It cannot meet your limit** and stay useful. Label more, and see Review.")


def _pinning(project: Project, entries: Entries, run: Run, measurement: Measurement | None) -> None:
    releases = list_releases(project)
    if releases and releases[0].model == run.model:
        st.markdown(text.as_markdown(f"This version is pinned as {releases[0].title}."))
        steps.link(steps.SHIP, "Next: Ship")
        return
    key = session.key_for("pin", run.model, len(releases))

    def pin_and_export() -> None:
        pin(project, run, st.session_state[key])
        shipping.start_export(run, shipping.export_request(entries, run, measurement, int8=False))
        st.session_state["is_pinned"] = True

    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = f"Version {len(releases) + 1}"
        st.text_input("Name this version", name, MAX_NAME_LENGTH, key)
        note = "Ship then offers this version, whatever you label or train afterwards."
        icon = ":material/keep:"
        controls.button("Pin and export", pin_and_export, key, type="primary", icon=icon, help=note)


def _gaps(entries: Entries, run: Run, measurement: Measurement | None) -> None:
    learned = renamed_examples(run.learned(), entries.new_names(run))
    gaps = list(gaps_of(learned, entries.replies, measurement))
    if flags := len(entries.of_part(FLAG)):
        gaps.insert(0, Gap("A look at the flagged answers", f"On Label, {flags:,} to go."))
    st.markdown("**Still missing**" if gaps else "**Nothing is missing.**")
    lines = []
    for title, explanation, items in gaps:
        names = ", ".join(text.shortened(name) for name, _ in items[:NAMED])
        names += f" and {len(items) - NAMED:,} more" * (len(items) > NAMED)
        lines.append(f'{title}<div class="faint">{explanation} {text.typed(names)}</div>')
    text.lines(lines)


def _slider(project: Project, run: Run) -> None:
    st.session_state["strictness"] = round(100 * run.strictness())
    st.slider(
        "Further right, it gives fewer wrong answers and hands over more messages",
        0,
        round(100 * MAX_STRICTNESS),
        format="%d%%",
        key="strictness",
        on_change=session.action(
            lambda: _choose_strictness(project, run, st.session_state["strictness"] / 100)
        ),
    )
    steps.link_to_drafts(
        "Ask an AI for messages that fit no intent", DraftKind.NEAR_MISSES, type="tertiary"
    )


def _choose_strictness(project: Project, run: Run, level: float) -> None:
    project.change_settings(strictness=level)  # for the runs to come
    # A run that has finished since this page was drawn is about to take its place.
    for changed in [run, *finished_runs(project)[:1]]:
        store_strictness(changed.folder, level)
