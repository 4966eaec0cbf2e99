"""A chat with the prototype, in which anyone can flag a wrong answer into the test set."""

from dataclasses import dataclass
from functools import partial

import streamlit as st

from core.examples.example import OUT_OF_SCOPE, Example, name_as_words
from core.examples.limits import MAX_TEXT_LENGTH
from core.figures.style import Colours
from core.model.prediction import ASK, Prediction
from core.text.sameness import wording
from core.workspace.entries import TEST, Entries
from core.workspace.project import Project
from core.workspace.runs import Run

from ..common import intent_box, session, text, undo, waiting
from .answer import NONE_OF_THESE, likeliest_corrections

KEPT_TURNS = 30
FLAGGING = "the flagged answer"


@dataclass
class Turn:
    message: str
    prediction: Prediction | None = None  # until the model has answered
    meant: str | None = None  # the answer to “Did you mean…?”
    is_flagging: bool = False


def show(project: Project, entries: Entries, run: Run, colours: Colours) -> None:
    turns: list[Turn] = st.session_state.setdefault(f"chat_{run.key}", [])
    window = st.container(height=360, autoscroll=True)
    if (
        message := st.chat_input("Write to the bot", max_chars=MAX_TEXT_LENGTH)
    ) and message.strip():
        turns[:] = [*turns[1 - KEPT_TURNS :], Turn(message.strip())]
    with st.container(horizontal=True, vertical_alignment="center"):
        note = "It reads each message by itself. Replies are written on the Examples page."
        st.caption(note, width="stretch")
        undo.buttons(project, lambda label: label.startswith(FLAGGING))
    if not turns:
        window.caption("Talk to the bot as a customer would. If it gets something wrong, flag it.")
    tested = {wording(row.text): row.intent for row in entries.test_set} if turns else {}
    replies = entries.replies_for(run)
    for turn in turns:
        said = window.chat_message("user").empty()
        said.html(text.typed(turn.message))
        with window.chat_message("assistant"):
            turn.prediction = turn.prediction or waiting.explanation(run, turn.message).prediction
            if turn.prediction.entities:
                said.html(text.marked(turn.message, turn.prediction.entities))
            key = session.key_for("turn", id(turn))
            if not turn.meant and turn.prediction.action == ASK:
                _question(turn, turn.prediction.choices, key)
                continue
            prediction = turn.prediction
            meant = turn.meant or prediction.intent or OUT_OF_SCOPE
            intents = [meant, *(one.intent for one in prediction.also)]
            st.html("<br>".join(_reply(intent, replies) for intent in intents))
            with st.container(horizontal=True, vertical_alignment="center"):
                chips = " + ".join(text.intent(intent, colours) for intent in intents)
                st.html(f'<span class="faint">{chips}</span>', width="content")
                if expected := tested.get(wording(turn.message)):
                    st.caption(text.as_markdown(f"In the test set as “{expected}”."))
                elif turn.is_flagging:
                    _flag(project, entries, turn, likeliest_corrections(entries, prediction), key)
                else:
                    flag = partial(setattr, turn, "is_flagging", True)
                    st.button(
                        "Flag as wrong", key, type="tertiary", icon=":material/flag:", on_click=flag
                    )


def _question(turn: Turn, close: list[str], key: str) -> None:
    st.markdown("Did you mean…?")
    labels = {intent: text.as_name(name_as_words(intent) or intent) for intent in close}
    with st.container(horizontal=True):
        for intent, label in (labels | {OUT_OF_SCOPE: NONE_OF_THESE}).items():
            choose = partial(setattr, turn, "meant", intent)
            st.button(label, session.key_for(key, intent), on_click=choose)


def _reply(intent: str, replies: dict[str, str]) -> str:
    if reply := replies.get(intent):
        return text.typed(reply)
    missing = "A refusal has" if intent == OUT_OF_SCOPE else "This intent has"
    return f'<i class="faint">{missing} no reply yet.</i>'


def _flag(project: Project, entries: Entries, turn: Turn, choices: list[str], key: str) -> None:
    def save(intent: str) -> None:
        edit = entries.correcting(FLAGGING, Example(turn.message, intent), TEST)
        session.save(project, edit, f"Added to the test set: {text.quoted(turn.message)}.")
        turn.is_flagging = False

    box = f"{key}_intent"
    intent_box.show(
        "It should be",
        choices,
        box,
        placeholder="It should be…",
        label_visibility="collapsed",
        width=260,
    )
    st.button("Add to the test set", f"{key}_add", on_click=intent_box.saving(box, save))
    intent_box.warn_if_new(entries, box, TEST)
