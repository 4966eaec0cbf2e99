"""The two ways to drafts: any assistant by copy and paste, or a connection."""

from functools import partial
from typing import NamedTuple

import streamlit as st

from core.drafting.collecting import Collected, from_answer, from_connection
from core.drafting.connection import Connection
from core.drafting.request import DraftRequest
from core.evaluation.renaming import Renames
from core.jobs.job import ThreadJob
from core.workspace.entries import Entries
from core.workspace.project import Project

from ..common import language_model, session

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


class PendingDrafts(NamedTuple):
    """The result of the job ("draft", project.id), which holds it so that a reload loses nothing."""

    collected: Collected
    renames: Renames  # the project's, when the drafts were asked for


def pasted(project: Project, entries: Entries, request: DraftRequest) -> None:
    def keep(answer: str) -> None:
        pending = PendingDrafts(from_answer(request, answer), entries.renames)
        session.jobs().forget(key := ("draft", project.id))
        session.jobs().start_thread(key, lambda _: pending).ended.wait()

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
    copies = st.session_state.get("copies", 0)
    language_model.prompt_box(request.prompt(), 110, f'id="draft_prompt" data-copies="{copies}"')
    with st.form("draft_answer_form", border=False):
        answer = st.text_area(
            "The assistant’s answer",
            placeholder="Paste its whole answer here: a list, a table or a code block.",
            label_visibility="collapsed",
            height=70,
            key="draft_answer",
        )
        if st.form_submit_button("Review the drafts", type="primary"):
            session.submit(partial(keep, answer))
    st.html(COPY_SCRIPT, unsafe_allow_javascript=True)


def connected(project: Project, entries: Entries, request: DraftRequest) -> None:
    def start(connection: Connection) -> None:
        def ask(job: ThreadJob) -> PendingDrafts:
            collected = from_connection(request, connection, job.report_or_stop)
            return PendingDrafts(collected, entries.renames)

        earlier = session.jobs().find(key := ("draft", project.id))
        if not (earlier and earlier.value):  # a late click must not replace pending drafts
            session.jobs().start_thread(key, ask)

    prompts = [part.prompt() for part in request.parts()]
    what = "This prompt goes" if len(prompts) == 1 else f"These {len(prompts)} prompts go"
    language_model.ask(project, "draft", what, prompts, start)
