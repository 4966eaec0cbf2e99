"""The two ways to drafts: any assistant by copy and paste, or a connection."""

import os
from html import escape

import streamlit as st

from core.drafting.collecting import from_answer
from core.drafting.connection import MODEL_VARIABLE, URL_VARIABLE, connect, environment_key, origin
from core.drafting.request import DraftRequest
from core.errors import TenshotError
from core.workspace.project import Project

from ..common import session, text

# Only a click itself may write to the clipboard. The text is read once the page has counted that
# click, as the prompt may be about to change with what was typed just before.
COPY_SCRIPT = """<script>
if (!window.tenshotCopies) document.addEventListener("click", (event) => {
  if (!event.target.closest(".st-key-copy_prompt button")) return;
  const box = () => document.querySelector("#draft_prompt");
  const before = box().dataset.copies;
  const read = async () => {
    for (let tries = 60; tries && box()?.dataset.copies === before; tries--)
      await new Promise((resume) => setTimeout(resume, 50));
    return new Blob([box().textContent], { type: "text/plain" });
  };
  navigator.clipboard.write([new ClipboardItem({ "text/plain": read() })]);
}, true);
window.tenshotCopies = true;
</script>"""


def pasted(project: Project, request: DraftRequest) -> None:
    def count_copy() -> None:
        st.session_state["copies"] = st.session_state.get("copies", 0) + 1

    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.button(
            "Copy a prompt",
            key="copy_prompt",
            icon=":material/content_copy:",
            on_click=session.action(count_copy, "Copied. Paste it into your assistant."),
        )
        st.caption("Give it to any chat assistant. Tenshot sends nothing.")
    _prompt_box(request.prompt(), 110)
    with st.form("draft_answer_form", border=False):
        answer = st.text_area(
            "The assistant’s answer",
            placeholder="Paste its whole answer here: a list, a table or a code block.",
            label_visibility="collapsed",
            height=70,
            key="draft_answer",
        )
        if st.form_submit_button("Review the drafts", type="primary"):
            session.submit(
                lambda: session.jobs().hold_drafts(project, from_answer(request, answer))
            )
    st.html(COPY_SCRIPT, unsafe_allow_javascript=True)


def connected(project: Project, request: DraftRequest) -> None:
    """The address, model and key live in this tab's memory, so no project or file can set them."""
    first, second, third = st.columns([5, 3, 3])
    url = first.text_input(
        "Address",
        os.environ.get(URL_VARIABLE, ""),
        placeholder="http://localhost:11434/v1",
        help="Any OpenAI-compatible server, such as Ollama, llama.cpp or a hosted one.",
        key="draft_url",
        persist_state="session",
    )
    model = second.text_input(
        "Model", os.environ.get(MODEL_VARIABLE, ""), key="draft_model", persist_state="session"
    )
    key = third.text_input(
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
        connection = connect(url, model, key)
    except TenshotError as error:
        text.error(str(error))
        return
    prompts = [part.prompt() for part in request.parts()]
    what = "This prompt goes" if len(prompts) == 1 else f"These {len(prompts)} prompts go"
    st.markdown(text.as_markdown(f"{what} to {connection.destination}."))
    _prompt_box("\n\n――――――――\n\n".join(prompts), 120)
    st.button(
        text.as_markdown(f"Send to “{connection.host}”"),
        type="primary",
        icon=":material/send:",
        key=session.key_for("send_prompts", project.id, connection.url, connection.model, *prompts),
        on_click=lambda: session.jobs().draft(project, request, connection),
    )


def _prompt_box(prompt: str, height: int) -> None:
    with st.container(height=height):
        style = "white-space:pre-wrap;overflow-wrap:anywhere;font-size:0.85rem"
        copies = st.session_state.get("copies", 0)
        st.html(
            f'<div id="draft_prompt" data-copies="{copies}" style="{style}">{escape(prompt)}</div>'
        )
