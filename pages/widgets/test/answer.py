"""Show one message's answer, with the ranking, the reasons and a way to correct it."""

from html import escape

import streamlit as st

from core.evaluation.scores import split_overlap
from core.examples.example import OUT_OF_SCOPE, Example
from core.figures.style import GREY, Colours, translucent
from core.jobs.task_names import tasks
from core.model.prediction import (
    CUT_NOTE,
    NEGATED,
    NO_WORDS,
    OFF_TOPIC,
    UNSURE,
    Influence,
    Prediction,
)
from core.workspace import label_edits
from core.workspace.entries import Edit, Entries
from core.workspace.project import Project
from core.workspace.runs import Run

from ..common import intent_box, session, text, undo, waiting

RANKED_SHOWN = 5
NONE_OF_THESE = "None of these"
REASONS = {
    OFF_TOPIC: "The message is too unlike your examples.",
    NEGATED: "The writer says **no** to something, or the opposite of your examples.",
    NO_WORDS: "A bare number, code or sign needs examples of its kind.",
    UNSURE: "It seems on topic, but no intent is likely enough for your strictness.",
}
FILLER_SHOWN = 70  # characters at each end of a long stretch


def show(project: Project, entries: Entries, run: Run, message: str, colours: Colours) -> None:
    prediction, nearest, influences, repairs = waiting.result_of(tasks.answer, run.model, message)
    if prediction.truncated:
        st.info(CUT_NOTE, icon=":material/content_cut:")
    left, right = st.columns(2, gap="medium")
    with left.container(border=True, height="stretch"):
        verdict(prediction, colours)
        if prediction.reason:
            st.caption(REASONS[prediction.reason])
        else:
            st.html(_as_read(prediction, influences, colours))
        if repairs:
            read_as = ", ".join(f"“{word}” as “{meant}”" for word, meant in repairs.items())
            st.caption(text.as_markdown(f"It read {read_as}."))
        if prediction.entities:
            found = text.marked(prediction.text, prediction.entities, _faded)
            st.html(f"<div><b>Entities</b></div>{found}")
        elif run.recipe.annotations:
            st.caption("It found no entities in this message.")
        confidences(prediction, colours, RANKED_SHOWN)
    with right.container(border=True, height="stretch"):
        st.subheader("Nearest examples", anchor=False)
        if prediction.intent and prediction.also:
            st.html(f'<div class="faint">To {text.typed(text.excerpt(prediction.request))}</div>')
        text.neighbours(nearest, colours)

    key = session.key_for("right_intent", project.id, message)

    def correct(typed: str) -> None:
        save_correction(
            project, entries, message, label_edits.correcting(entries, Example(message, typed))
        )
        st.session_state[key] = None

    with st.container(horizontal=True, vertical_alignment="bottom"):
        choices = likeliest_corrections(entries, prediction)
        intent_box.show("Wrong? It should be", choices, key, width=300)
        st.button("Correct it", f"{key}_correct", on_click=intent_box.saving(key, correct))
        undo.buttons(project, lambda label: label == label_edits.CORRECTING, "tertiary")
    intent_box.warn_if_new(entries, key)


def save_correction(project: Project, entries: Entries, message: str, edit: Edit) -> None:
    done = "Learned, with no need to train."
    if not edit.added:
        done = "Noted. It comes first on Improve."
    elif split_overlap([Example(message, "")], entries.fair_test_set)[1]:
        done = "Noted, but not learned: this message is in the test set."
    session.save(project, edit, done)


def likeliest_corrections(entries: Entries, prediction: Prediction) -> list[str]:
    """Return every intent, led by the likeliest one that was not the answer."""
    current = [name for name in entries.intents if name != OUT_OF_SCOPE]
    ranked = (
        name for name, _ in prediction.ranking if name != prediction.intent and name in current
    )
    return list(dict.fromkeys([*ranked, *current, OUT_OF_SCOPE]))


def verdict(prediction: Prediction, colours: Colours) -> None:
    shown = f"<b>{NONE_OF_THESE}</b>"
    if prediction.choices:
        either = " &nbsp;or&nbsp; ".join(text.intent(name, colours) for name in prediction.choices)
        shown = f"<b>It would ask:</b> {either}"
    elif prediction.intent:
        intents = [prediction.intent, *(other.intent for other in prediction.also)]
        shown = " &nbsp;+&nbsp; ".join(text.intent(name, colours) for name in intents)
    st.html(f'<div class="verdict">{shown}</div>')


def confidences(prediction: Prediction, colours: Colours, count: int) -> None:
    """Show the likeliest intents; or each request's, which the main ranking would put near 0%."""
    rows: list[tuple[str, float]] = [*prediction.ranking, (NONE_OF_THESE, 1 - prediction.in_scope)]
    rows.sort(key=lambda row: -row[1])
    if prediction.intent and prediction.also:
        rows = [prediction.ranking[0], *(request[:2] for request in prediction.also)]
    text.bars(((name, share, text.percent(share)) for name, share in rows[:count]), colours)


def _as_read(prediction: Prediction, influences: list[Influence], colours: Colours) -> str:
    """Return the message with each request underlined in its intent's colour, and the rest faded."""
    message, start = prediction.text, prediction.parts.main[0]
    main = start, start + len(prediction.request)
    colour = colours.get(prediction.best, GREY)
    weights = (round(0.5 * max(0, weight), 2) for _, weight in influences)
    words = " ".join(
        f'<mark style="background:{translucent(colour, next(weights, 0))}">{escape(word)}</mark>'
        for word in prediction.request.split()
    )
    note = "The stronger its colour, the more a word drove the answer."
    if main == (0, len(message)):
        return f'<span class="typed">{words}</span><div class="faint">{note}</div>'
    requests = {main: (words, colour)} | {
        (other.start, other.start + len(other.text)): (
            escape(other.text),
            colours.get(other.intent, GREY),
        )
        for other in prediction.also
    }
    pieces, done = [], 0
    for (start, end), (shown, underline) in sorted(requests.items()):
        pieces += [_faded(message[done:start]), f'<u style="--colour:{underline}">{shown}</u>']
        done = end
    read = (
        "Each underlined part was read as a request."
        if prediction.also
        else "The underlined part was read as the request."
    )
    shown = "".join([*pieces, _faded(message[done:])])
    return f'<span class="typed">{shown}</span><div class="faint">{read} {note}</div>'


def _faded(filler: str) -> str:
    if len(filler) > 2 * FILLER_SHOWN:
        head = filler[:FILLER_SHOWN].rsplit(" ", 1)[0]
        tail = filler[-FILLER_SHOWN:].split(" ", 1)[-1]
        filler = f"{head} … {tail}"
    return f'<span class="filler">{escape(filler)}</span>'
