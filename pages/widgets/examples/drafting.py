"""Draft with the user's language model: say what is wanted, then copy the prompt or send it."""

from collections import Counter
from functools import partial
from typing import Any

import streamlit as st

from core.drafting.collecting import from_answer, from_connection
from core.drafting.connection import Connection
from core.drafting.request import MAX_COUNT, DraftKind, DraftRequest
from core.errors import TenshotError
from core.examples.example import GOAL_PER_INTENT, count_by_intent, intents_of
from core.jobs.job import ThreadJob
from core.workspace.entries import TEST, Entries
from core.workspace.project import Project

from ..common import controls, language_model, session, steps, text, waiting
from . import draft_review
from .draft_review import PendingDrafts

TAB = "Draft with AI"
TITLES = {
    DraftKind.EXAMPLES: "Examples",
    DraftKind.INTENTS: "Intents",
    DraftKind.CONTRAST: "Examples that separate two intents",
    DraftKind.NEAR_MISSES: "Similar messages that fit no intent",
    DraftKind.TEST: "Test messages",
}
COPY, CONNECT = "Use any assistant", "Connect a model"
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


def is_wanted(project: Project, key: str) -> bool:
    """Return whether to open the tab: a link led here, or the page opens with pending drafts."""
    has_drafts = session.jobs().find(("draft", project.id)) is not None
    return steps.WANTED_DRAFT in st.session_state or (has_drafts and key not in st.session_state)


def show(project: Project, entries: Entries, part: str) -> None:
    key = f"draft_{part}_{project.id}"
    if (wanted := st.session_state.pop(steps.WANTED_DRAFT, None)) and part != TEST:
        st.session_state[f"{key}_kind"], st.session_state[f"{key}_intents"] = wanted
    jobs, job_key = session.jobs(), ("draft", project.id)
    if waiting.is_running(job := jobs.find(job_key), cancel=lambda: jobs.forget(job_key)):
        return
    if job and job.value:
        draft_review.show(project, entries, job.value)
    else:
        _request_form(project, entries, part, key)


def _request_form(project: Project, entries: Entries, part: str, key: str) -> None:
    intents = intents_of(entries.examples, entries.descriptions)
    kinds = [DraftKind.TEST] if part == TEST else list(TITLES) if intents else [DraftKind.INTENTS]
    left, right = st.columns([2, 3], gap="medium")
    with left:
        with st.container(horizontal=True, wrap=False):
            kind = st.selectbox(
                "What to draft", kinds, format_func=TITLES.__getitem__, **_persistent(f"{key}_kind")
            )
            in_all = kind in (DraftKind.INTENTS, DraftKind.NEAR_MISSES)
            label, state = "How many" if in_all else "Per intent", _persistent(f"{key}_count")
            count = st.number_input(label, 1, MAX_COUNT, GOAL_PER_INTENT, width=80, **state)
        chosen = []
        if kind != DraftKind.INTENTS:
            short = _short_of_goal(intents, count_by_intent(entries.examples), kind)
            usual = f"The {len(short)} with too few examples" if short else "All intents"
            hint = "Choose two" if kind == DraftKind.CONTRAST else usual
            state = _persistent(f"{key}_intents")
            chosen = (
                st.multiselect("For which intents", intents, placeholder=hint, **state) or short
            )
        about = str(project.settings().get("about") or "")
        st.text_input(
            "What is the bot for?" + " (optional)" * (kind != DraftKind.INTENTS),
            placeholder="It helps customers of a bike rental",
            max_chars=500,
            **session.setting(project, "about", about),
        )
        way = st.segmented_control(
            "How", [COPY, CONNECT], default=COPY, required=True, **_persistent("draft_way")
        )
    with right:
        described = language_model.described_intents(entries)
        try:
            request = DraftRequest(kind, entries.human_examples, described, chosen, count, about)
        except TenshotError as error:
            st.info(text.as_markdown(str(error)), icon=":material/arrow_back:")
            return
        show_source = _by_pasting if way == COPY else _by_connection
        show_source(project, entries, request)


def _short_of_goal(intents: list[str], counts: Counter[str], kind: DraftKind) -> list[str]:
    """Return the intents that still need examples, if only some do."""
    short = [name for name in intents if counts[name] < GOAL_PER_INTENT]
    return short if kind == DraftKind.EXAMPLES and short != intents else []


def _persistent(key: str) -> dict[str, Any]:
    return {"key": key, "persist_state": "session"}


def _by_pasting(project: Project, entries: Entries, request: DraftRequest) -> None:
    def keep(answer: str) -> None:
        pending = PendingDrafts(from_answer(request, answer), entries.renames)
        session.jobs().forget(key := ("draft", project.id))
        session.jobs().start_thread(key, lambda _: pending).ended.wait()

    copies = st.session_state.get("copies", 0)
    count_copy = partial(st.session_state.update, copies=copies + 1)
    with controls.row(wrap=False):
        done, icon = "Copied. Paste it into your assistant.", ":material/content_copy:"
        controls.button("Copy a prompt", count_copy, done=done, key="copy_prompt", icon=icon)
        st.caption("Give it to any chat assistant. Tenshot sends nothing.")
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


def _by_connection(project: Project, entries: Entries, request: DraftRequest) -> None:
    def start(connection: Connection) -> None:
        def ask(job: ThreadJob) -> PendingDrafts:
            collected = from_connection(request, connection, job.report_or_stop)
            return PendingDrafts(collected, entries.renames)

        earlier = session.jobs().find(key := ("draft", project.id))
        if not (earlier and earlier.value):  # a late click must not replace pending drafts
            session.jobs().start_thread(key, ask)

    prompts = [part.prompt() for part in request.parts()]
    what = "This prompt goes" if len(prompts) == 1 else f"These {len(prompts)} prompts go"
    language_model.offer_to_send(project, what, prompts, start)
