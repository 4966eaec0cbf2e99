"""The Lab page: lessons, augmenters and experiments."""

import streamlit as st

from pages.widgets.common import controls, steps
from pages.widgets.lab import augmenters, lessons, setups, source

SECTIONS = {
    "Lessons": lessons.show,
    "Augmenters": augmenters.show,
    "Replay": setups.replay,
    "Race": setups.race,
    "Sweep": setups.sweep,
}

project = steps.begin(steps.LAB)
with st.container(horizontal=True, vertical_alignment="center"):
    section = controls.view_switch("Section", SECTIONS, "section", bind="query-params")
    st.space("stretch")
    chosen = source.choose(project)
    steps.link(steps.PRESENT, "Present", primary=False)
SECTIONS[section](project, chosen)
