"""Connect to the user's language model, and send it nothing that has not been shown."""

import os
from collections.abc import Callable, Sequence
from html import escape

import streamlit as st

from core.drafting.connection import (
    MODEL_VARIABLE,
    URL_VARIABLE,
    Connection,
    connect,
    environment_key,
    origin,
)
from core.errors import TenshotError
from core.examples.example import Example
from core.workspace.entries import Entries
from core.workspace.project import Project

from . import controls, session, text


def offer_to_send(
    project: Project,
    what_is_sent: str,
    prompts: Sequence[str],
    start: Callable[[Connection], object],
) -> None:
    """Show “`what_is_sent` to <destination>.” over the prompts, and call `start` on a click.

    The address, model and key live in this tab's memory, so no project or file can set them.
    All such forms share them, so only one can be on screen.
    """
    url_column, model_column, key_column = st.columns([5, 3, 3])
    url = url_column.text_input(
        "Address",
        os.environ.get(URL_VARIABLE, ""),
        placeholder="http://localhost:11434/v1",
        help="Any OpenAI-compatible server, such as Ollama, llama.cpp or a hosted one.",
        key="draft_url",
        persist_state="session",
    )
    model = model_column.text_input(
        "Model", os.environ.get(MODEL_VARIABLE, ""), key="draft_model", persist_state="session"
    )
    api_key = key_column.text_input(
        "Key",
        type="password",
        placeholder="Already set" if environment_key(url) else "If needed",
        help="It is kept in memory until this tab closes, for this address alone.",
        disabled=not origin(url),
        key=session.key_for("draft_key", origin(url)),
        persist_state="session",
    )
    if not (url.strip() and model.strip()):
        st.caption("Give an address and a model. You will see what is sent before it goes.")
        return
    try:
        connection = connect(url, model, api_key)
    except TenshotError as error:
        text.error(str(error))
        return
    st.markdown(text.as_markdown(f"{what_is_sent} to {connection.destination}."))
    prompt_box("\n\n――――――――\n\n".join(prompts), 120)
    label = text.as_markdown(f"Send to “{connection.host}”")
    send = session.action_far_down(lambda: start(connection))
    targets = project.id, connection.url, connection.model, *prompts
    controls.button(label, send, *targets, type="primary", icon=":material/send:")


def described_intents(entries: Entries) -> list[Example]:
    """Return the descriptions, and every intent's name, as model-labelled examples are not sent."""
    return [*entries.descriptions, *(Example("", name) for name in entries.intents)]


def prompt_box(prompt: str, height: int, attributes: str = "") -> None:
    with st.container(height=height):
        style = "white-space:pre-wrap;overflow-wrap:anywhere;font-size:0.85rem"
        st.html(f'<div {attributes} style="{style}">{escape(prompt)}</div>')
