import streamlit as st

from pages.widgets.common import steps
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
    section = st.segmented_control(
        "Section",
        list(SECTIONS),
        default="Lessons",
        required=True,
        label_visibility="collapsed",
        key="section",
        bind="query-params",
    )
    st.space("stretch")
    chosen = source.choose(project)
    steps.link(steps.PRESENT, "Present", primary=False)
SECTIONS[section](project, chosen)
