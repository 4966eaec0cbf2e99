"""Show one lesson: its question, the student's prediction, and what the run found."""

from functools import partial

import streamlit as st

from core.figures.lessons import (
    PREDICT_FIRST,
    RIGHT_GUESS,
    WRONG_GUESS,
    evidence_html,
    finding_html,
    lesson_figure,
)
from core.jobs.task_names import tasks
from core.lab.experiment import Data
from core.lab.lessons import LESSONS, lesson_data, lesson_recipe
from core.workspace.project import Project

from ..common import controls, session, waiting
from . import charts
from .source import Source

NAMES = list(LESSONS)


def show(project: Project, source: Source) -> None:
    data, name = lesson_data(source.data), session.in_address("lesson", NAMES)
    lesson = LESSONS[name]
    with controls.row():
        st.selectbox(
            "Lesson",
            NAMES,
            format_func=lambda name: f"Lesson {NAMES.index(name) + 1}: {LESSONS[name].question}",
            label_visibility="collapsed",
            key="lesson",
            width=400,
        )
        _course_file(project, source.title, data)
    st.markdown(lesson.introduction)
    pills = partial(st.pills, wrap=True, required=True, persist_state="session")
    guess = pills(f"**{lesson.prediction}**", lesson.guesses, key=f"guess_{name}")
    choices = list(lesson.choices)
    choice = choices[0]
    if guess:
        choice = str(pills(lesson.control, choices, default=choice, key=f"choice_{name}"))
    else:
        st.caption(PREDICT_FIRST)
    waiting.for_encoder(lesson_recipe(data))
    waiting.supersede("lesson", job := session.preview(tasks.lesson, name, choice, data))
    if not guess:  # the run goes on while the student thinks
        return
    result, colours = waiting.wait_for(job), session.colours(data.examples)
    st.markdown(f"**{RIGHT_GUESS if guess == result.answer else WRONG_GUESS}**")
    st.html(finding_html(result))
    charts.show(lesson_figure(result, colours), f"lesson-{name}", plays=result.map is not None)
    st.html(evidence_html(result, colours))
    if name != NAMES[-1]:
        following = {"lesson": NAMES[NAMES.index(name) + 1]}
        controls.state_button("Next lesson", following, type="primary", key=f"after_{name}")


def _course_file(project: Project, title: str, data: Data) -> None:
    job = session.jobs().find(key := ("course", project.id), title, data)
    if job and not job.ended.is_set():
        with st.container():
            waiting.show_progress(job)
        return
    st.space("stretch")
    if not waiting.is_running(job) and job and job.value:
        controls.download("Download lessons.html", job.result, "lessons.html", type="primary")
    else:
        controls.button(
            "Make one file for students",
            lambda: session.start(key, tasks.course, title, data),
            icon=":material/ios_share:",
            help="All the lessons, on these examples, as a web page that opens offline. It holds "
            "the examples, and takes about a minute to make.",
        )
