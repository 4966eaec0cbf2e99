"""The Map page shows the examples as points, before and after training."""

import streamlit as st

from core.maps.points import search
from pages.widgets.common import controls, session, steps
from pages.widgets.map import finding, maps, selection, views

project = steps.begin(steps.MAP)
examples = steps.ready_examples(project)

with controls.row():
    shown = controls.view_switch("Map", ["Augmentation", "Training"], "map_view")
    words = finding.words_box()
    focus_slot = st.container(width="content")
    steps.link(steps.TRAIN, "Next: Train")
chart, side = st.columns([11, 4], gap="medium")
notices = chart.container()  # always there, so that a notice does not rebuild the map

with notices:
    if shown == "Augmentation":
        view = views.augmentation(project, examples)
    elif run := session.open_run(project):
        steps.warn_if_outdated(run)
        view = views.training(run, examples)
    else:
        reason = "Train first. This map then shows the clusters after each stage."
        steps.first_do(steps.TRAIN, reason)

with focus_slot:
    focus = finding.focus_box(view)
visible = finding.in_focus(view.points, focus)
found = search(visible, words) if words and words != st.session_state.get(finding.PLACED) else []
with notices:
    nearest, rows = finding.nearest_to(view, words) if words and not found else ([], [])
if focus:  # a message may land outside it
    focus = list(dict.fromkeys([*focus, *(neighbour.intent for neighbour in nearest)]))
picks = set(st.session_state.get(finding.PICKED, []))
picked = [point for point in finding.in_focus(view.points, focus) if point in picks]
selected = set(picked or found)


def pick(picked_rows: list[int]) -> None:
    st.session_state[finding.PICKED] = [view.points[n] for n in picked_rows if n < len(view.points)]


with chart:
    highlighted = [row for row, point in enumerate(view.points) if point in selected]
    maps.show(view.figure(focus, rows), repr((view.name, focus)), highlighted, pick)
with side.container(key="beside_map", gap="xsmall"):
    with st.container(horizontal=True):
        selection.undo_buttons(project)
    if selected:
        if not picked:
            label, icon = "Place it as a message", ":material/my_location:"
            controls.state_button(label, {finding.PLACED: words}, icon=icon, type="tertiary")
        selection.show(project, picked or found, view.colours)
    elif nearest:
        finding.show_landing(view, nearest)
    else:
        st.caption("Click a point, or circle several, to read them.")
        maps.show_stages(view.stages, view.note)
