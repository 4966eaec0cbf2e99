"""The Present page: slides that follow one sentence from the audience."""

from html import escape

import streamlit as st

from core.assets import ASSETS
from pages.widgets.common import session, steps
from pages.widgets.lab import source
from pages.widgets.present import keyboard
from pages.widgets.present.slides import MAX_SENTENCE, SLIDES, Presentation

st.html(ASSETS / "present.css")
project = session.project()
number = int(session.in_address("slide", [str(n + 1) for n in range(len(SLIDES))])) - 1
sentence = st.session_state.setdefault(
    "sentence", st.query_params.get("sentence", "")[:MAX_SENTENCE]
)
st.query_params["sentence"] = sentence
title, draw = SLIDES[number]

st.html(f'<h1 class="slide-title">{escape(title)}</h1>')
body = st.container(key="slide")


def go_to(slide: int) -> None:
    st.session_state["slide"] = str(slide + 1)
    if number == len(SLIDES) - 1 and slide == 0:
        st.session_state["sentence"] = ""


with st.container(horizontal=True, vertical_alignment="center", key="slide_controls"):
    if st.button("Exit", icon=":material/close:", type="tertiary"):
        st.switch_page(steps.LAB.file)
    chosen = source.choose(project)
    st.space("stretch")
    st.caption(f"{number + 1} of {len(SLIDES)}", width="content")
    st.button(
        "Back",
        disabled=not number,
        on_click=go_to,
        args=[number - 1],
        shortcut="Left",
        key="slide_back",
    )
    following = (number + 1) % len(SLIDES)
    label = "Next" if following else "Another sentence"
    st.button(
        label, type="primary", on_click=go_to, args=[following], shortcut="Right", key="slide_next"
    )
with st.container(key="slide_keys"):
    keyboard.listen()
with body:
    fallback = (chosen.test or chosen.examples)[0].text[
        :MAX_SENTENCE
    ]  # if the audience offers none
    draw(Presentation(project, chosen, sentence.strip() or fallback))
