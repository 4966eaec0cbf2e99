"""The Present page shows slides that follow one sentence from the audience."""

from html import escape

import streamlit as st

from core.assets import ASSETS
from pages.widgets.common import controls, session, steps
from pages.widgets.lab import source
from pages.widgets.present import keyboard
from pages.widgets.present.slides import MAX_SENTENCE, SLIDES, Presentation

st.html(ASSETS / "present.css")
project = session.project()
number = int(session.in_address("slide", [str(n + 1) for n in range(len(SLIDES))]))
sentence = st.session_state.setdefault(
    "sentence", st.query_params.get("sentence", "")[:MAX_SENTENCE]
)
st.query_params["sentence"] = sentence
title, draw = SLIDES[number - 1]

st.html(f'<h1 class="slide-title">{escape(title)}</h1>')
body = st.container(key="slide")


with controls.row(key="slide_controls"):
    if st.button("Exit", icon=":material/close:", type="tertiary"):
        st.switch_page(steps.LAB.file)
    chosen = source.choose(project)
    st.space("stretch")
    st.caption(f"{number} of {len(SLIDES)}", width="content")
    earlier = {"slide": str(number - 1)}
    controls.state_button("Back", earlier, disabled=number == 1, shortcut="Left", key="slide_back")
    label, following = "Next", {"slide": str(number + 1)}
    if number == len(SLIDES):
        label, following = "Another sentence", {"slide": "1", "sentence": ""}
    controls.state_button(label, following, type="primary", shortcut="Right", key="slide_next")
with st.container(key="slide_keys"):
    keyboard.listen()
with body:
    fallback = (chosen.test or chosen.examples)[0].text[:MAX_SENTENCE]
    draw(Presentation(project, chosen, sentence.strip() or fallback))
