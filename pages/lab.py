"""The Lab page has the lessons, the augmenters and the experiments."""

import streamlit as st

from pages.widgets.common import controls, steps
from pages.widgets.lab import augmenters, lessons, results, setups, source

VIEWS = {"Lessons": lessons.show, "Augmenters": augmenters.show}
EXPERIMENTS = {"Replay": setups.replay, "Race": setups.race, "Sweep": setups.sweep}

project = steps.begin(steps.LAB)
with controls.row():
    section = controls.view_switch("Section", VIEWS | EXPERIMENTS, "section", bind="query-params")
    st.space("stretch")
    chosen = source.choose(project)
    steps.link(steps.PRESENT, "Present", primary=False)
if section in VIEWS:
    VIEWS[section](project, chosen)
else:
    with st.container(border=True):
        EXPERIMENTS[section](project, chosen)
    results.show(project, section.lower())
