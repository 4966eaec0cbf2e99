"""Chat with the prototype, and let anyone flag and correct a wrong answer."""

from dataclasses import dataclass
from functools import partial

import streamlit as st

from core.examples.example import OUT_OF_SCOPE, Example, name_as_words
from core.examples.limits import MAX_TEXT_LENGTH
from core.figures.style import Colours
from core.jobs.task_names import tasks
from core.model.prediction import ASK, Prediction
from core.workspace import label_edits
from core.workspace.entries import Edit, Entries
from core.workspace.project import Project
from core.workspace.runs import Run

from ..common import controls, intent_box, session, text, undo, waiting
from .answer import NONE_OF_THESE, likeliest_corrections, save_correction

KEPT_TURNS = 30


@dataclass
class Turn:
    message: str
    prediction: Prediction | None = None  # until the model has answered
    meant: str | None = None  # the answer to “Did you mean…?”


def show(project: Project, entries: Entries, run: Run, colours: Colours) -> None:
    turns: list[Turn] = st.session_state.setdefault(f"chat_{run.key}", [])
    window = st.container(height=360, autoscroll=True)
    if (
        message := st.chat_input("Write to the bot", max_chars=MAX_TEXT_LENGTH)
    ) and message.strip():
        turns[:] = [*turns[1 - KEPT_TURNS :], Turn(message.strip())]
    with controls.row():
        note = "It reads each message by itself. Replies are written on the Examples page."
        st.caption(note, width="stretch")
        undo.buttons(project, lambda label: label == label_edits.FLAGGING)
    if not turns:
        window.caption("Talk to the bot as a customer would. If it gets something wrong, flag it.")
    replies = entries.replies_for(run)
    for turn in turns:
        bubble = window.chat_message("user").empty()
        bubble.html(text.typed(turn.message))
        with window.chat_message("assistant"):
            turn.prediction = (
                turn.prediction
                or waiting.result_of(tasks.answer, run.model, turn.message).prediction
            )
            if turn.prediction.entities:
                bubble.html(text.marked(turn.message, turn.prediction.entities))
            key = session.key_for("turn", id(turn))
            if not turn.meant and turn.prediction.action == ASK:
                _question(turn, turn.prediction.choices, key)
                continue
            prediction = turn.prediction
            meant = turn.meant or prediction.intent or OUT_OF_SCOPE
            intents = [meant, *(request.intent for request in prediction.also)]
            st.html("<br>".join(_reply(intent, replies) for intent in intents))
            with controls.row():
                chips = " + ".join(text.intent(intent, colours) for intent in intents)
                st.html(f'<span class="faint">{chips}</span>', width="content")
                _flag(project, entries, prediction, key)


def _question(turn: Turn, close: list[str], key: str) -> None:
    st.markdown("Did you mean…?")
    labels = {intent: text.as_name(name_as_words(intent) or intent) for intent in close}
    with st.container(horizontal=True):
        for intent, label in (labels | {OUT_OF_SCOPE: NONE_OF_THESE}).items():
            controls.button(label, partial(setattr, turn, "meant", intent), key, intent)


def _reply(intent: str, replies: dict[str, str]) -> str:
    if reply := replies.get(intent):
        return text.typed(reply)
    missing = "A refusal has" if intent == OUT_OF_SCOPE else "This intent has"
    return f'<i class="faint">{missing} no reply yet.</i>'


def _flag(project: Project, entries: Entries, prediction: Prediction, key: str) -> None:
    """Offer to flag an answer for Improve, and then to correct it by choosing the right intent."""
    message, flag = prediction.text, label_edits.flag_of(entries, prediction.text)

    def plan(intent: str = "") -> Edit:
        return label_edits.flagging(entries, Example(message, intent))

    if flag and flag.intent and flag.intent != (prediction.intent or OUT_OF_SCOPE):
        st.caption(text.as_markdown(f"Flagged: it should be “{flag.intent}”."))
    elif flag and not flag.intent:
        box = f"{key}_intent"
        intent_box.show(
            "It should be",
            likeliest_corrections(entries, prediction),
            box,
            placeholder="Flagged. It should be…",
            label_visibility="collapsed",
            width=260,
            on_change=intent_box.saving(
                box, lambda intent: save_correction(project, entries, message, plan(intent))
            ),
        )
    else:
        done, icon = "Flagged. It comes first on Improve.", ":material/flag:"
        controls.edit_button(project, "Flag as wrong", plan, done, key, type="tertiary", icon=icon)
