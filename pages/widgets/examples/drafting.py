"""Draft with the user's language model: say what is wanted, then copy the prompt or send it."""

from collections import Counter
from typing import Any

import streamlit as st

from core.drafting.request import MAX_COUNT, DraftKind, DraftRequest
from core.errors import TenshotError
from core.examples.example import GOAL_PER_INTENT, count_by_intent, intents_of
from core.workspace.entries import TEST, Entries
from core.workspace.project import Project

from ..common import language_model, session, steps, text, waiting
from . import draft_review, draft_sources

TAB = "Draft with AI"
TITLES = {
    DraftKind.EXAMPLES: "Examples",
    DraftKind.INTENTS: "Intents",
    DraftKind.CONTRAST: "Examples that separate two intents",
    DraftKind.NEAR_MISSES: "Similar messages that fit no intent",
    DraftKind.TEST: "Test messages",
}
COPY, CONNECT = "Use any assistant", "Connect a model"


def is_wanted(project: Project, key: str) -> bool:
    """Return whether to open the tab: a link led here, or the page opens with pending drafts."""
    has_drafts = session.jobs().find(("draft", project.id)) is not None
    return steps.WANTED_DRAFT in st.session_state or (has_drafts and key not in st.session_state)


def show(project: Project, entries: Entries, part: str) -> None:
    key = f"draft_{part}_{project.id}"
    if (wanted := st.session_state.pop(steps.WANTED_DRAFT, None)) and part != TEST:
        st.session_state[f"{key}_kind"], st.session_state[f"{key}_intents"] = wanted
    job = session.jobs().find(("draft", project.id))
    if job and not job.ended.is_set():
        waiting.live(job, cancel=lambda: session.jobs().forget(("draft", project.id)))
    elif job and job.value:
        draft_review.show(project, entries, job.value)
    else:
        if job and job.error:
            text.error(job.error)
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
            each = kind not in (DraftKind.INTENTS, DraftKind.NEAR_MISSES)
            count = st.number_input(
                "Per intent" if each else "How many",
                1,
                MAX_COUNT,
                GOAL_PER_INTENT,
                width=80,
                **_persistent(f"{key}_count"),
            )
        chosen = []
        if kind != DraftKind.INTENTS:
            short = _short_of_goal(intents, count_by_intent(entries.examples), kind)
            usual = f"The {len(short)} with too few examples" if short else "All intents"
            chosen = st.multiselect(
                "For which intents",
                intents,
                placeholder="Choose two" if kind == DraftKind.CONTRAST else usual,
                **_persistent(f"{key}_intents"),
            )
            chosen = chosen or short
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
            request = DraftRequest(kind, entries.own_examples, described, chosen, count, about)
        except TenshotError as error:
            st.info(text.as_markdown(str(error)), icon=":material/arrow_back:")
            return
        show_source = draft_sources.pasted if way == COPY else draft_sources.connected
        show_source(project, entries, request)


def _short_of_goal(intents: list[str], counts: Counter[str], kind: DraftKind) -> list[str]:
    """Return the intents that still need examples, if only some do."""
    short = [name for name in intents if counts[name] < GOAL_PER_INTENT]
    return short if kind == DraftKind.EXAMPLES and short != intents else []


def _persistent(key: str) -> dict[str, Any]:
    return {"key": key, "persist_state": "session"}
