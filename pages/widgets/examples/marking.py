"""Mark entities by clicking words, and offer a marked value wherever else it occurs."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from itertools import islice

import regex
import streamlit as st

from core.errors import TenshotError
from core.examples.entities import Marked, Span
from core.examples.marked_values import WORD, Places, entity_name, marked_values, unmarked_places
from core.examples.span_edits import with_spans
from core.workspace.entity_edits import marking
from core.workspace.entries import TRAINING, Entries
from core.workspace.project import Project

from ..common import controls, session, text

MAX_CHOICES = 2000
MAX_OFFERS, MAX_PLACES = 12, 50


def panel_key(part: str) -> str:
    return f"entities_{part}"


def open_on(words: str, part: str) -> None:
    """Unfold the panel on this text, to show where else its values occur."""
    st.session_state.update({panel_key(part): True, _choice_key(part): words})


def show(project: Project, entries: Entries, ids: list[int], part: str) -> None:
    """Show the marking tools for the rows in `ids`, which are those of the table."""
    rows = {entries.by_id[key].text: entries.by_id[key].marked for key in ids[:MAX_CHOICES]}
    if not rows:
        st.caption("The table above shows no text to mark.")
        return
    left, right = st.columns([3, 2], gap="large")
    with left:
        chosen = rows[_choose_text(list(rows), part)]
        if len(ids) > MAX_CHOICES:
            st.caption(f"These are the table’s first {MAX_CHOICES:,} rows; search it for others.")
        _mark_words(project, entries, chosen, part)
        _show_marks(project, entries, chosen, part)
    with right:
        _offer_elsewhere(project, entries, chosen, part)


def _choice_key(part: str) -> str:
    return f"text_to_mark_{part}"


def _choose_text(texts: list[str], part: str) -> str:
    key = _choice_key(part)
    if st.session_state.get(key) not in texts:
        st.session_state[key] = texts[0]
    following = texts[(texts.index(st.session_state[key]) + 1) % len(texts)]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        label = "1\\. Pick an example" if part == TRAINING else "1\\. Pick a test message"
        chosen: str = st.selectbox(label, texts, key=key)
        controls.state_button("Next", {key: following}, key=f"{key}_next", disabled=len(texts) < 2)
    return chosen


def _mark_words(project: Project, entries: Entries, chosen: Marked, part: str) -> None:
    words, key = list(WORD.finditer(chosen.text)), session.key_for("words", part, chosen)
    picked = st.pills(
        "2\\. Click the value, or its first and last word",
        range(len(words)),
        format_func=_labels([word[0] for word in words]).__getitem__,
        selection_mode="multi",
        key=key,
    )
    start, end = (words[min(picked)].start(), words[max(picked)].end()) if picked else (0, 0)
    names = list(marked_values(entries.annotations) | marked_values(entries.test_annotations))
    box, value = f"entity_to_mark_{project.id}", text.excerpt(chosen.text[start:end], 24)

    def mark() -> None:
        if not picked:
            raise TenshotError("No word is chosen; click one first.")
        name = entity_name(st.session_state.get(box) or "", names)
        spans = with_spans(chosen.text, [Span(name, start, end)], chosen.spans)
        edit = marking("marking a value", entries, {chosen.text: spans}, part)
        session.save(project, edit, f"Marked {value} as “{name}”.")
        st.session_state.update({box: name, key: []})

    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.selectbox(
            "3\\. Say what kind of thing it is",
            names,
            index=None,
            accept_new_options=True,
            placeholder="An entity, or a new one" if names else "Type a name, such as drink",
            key=box,
        )
        label = text.as_markdown(f"Mark {value}") if picked else "Mark"
        controls.button(label, session.action_far_down(mark), key, start, end, type="primary")


def _labels(words: Sequence[str]) -> list[str]:
    """Return a distinct label for each word, as Streamlit tells pills apart by their labels."""
    labels, seen = [], Counter[str]()
    for word in words:
        is_plain = regex.fullmatch(r"[\w'’#%&+\p{Sc}]+(-\w+|[.,:]\d+\w*)*", word)
        label = text.as_markdown(word) if is_plain else text.as_name(word)
        labels.append(label + "\u200b" * seen[label])  # invisible spaces
        seen[label] += 1
    return labels


def _show_marks(project: Project, entries: Entries, chosen: Marked, part: str) -> None:
    if not chosen.spans:
        return
    st.html(text.marked(*chosen))
    with st.container(horizontal=True, gap="small"):
        for span in chosen.spans:
            value = text.excerpt(chosen.text[span.start : span.end], 24)
            others = {chosen.text: [other for other in chosen.spans if other != span]}
            plan = partial(marking, "unmarking a value", entries, others, part)
            label, done = text.as_markdown(f"Unmark {value}"), f"Unmarked {value}."
            style = {"type": "tertiary", "icon": ":material/close:"}
            controls.edit_button(project, label, plan, done, part, chosen, span, **style)


def _offer_elsewhere(project: Project, entries: Entries, chosen: Marked, part: str) -> None:
    # Marking only what the model has learned would make the test set too easy.
    known = entries.annotations if part == TRAINING else entries.test_annotations
    saved_spans = {
        entry.text: entry.spans for entry in entries.by_id.values() if entry.part == part
    }
    offers = unmarked_places(map(Marked, saved_spans, saved_spans.values()), known)
    if not offers:
        st.caption("When a marked value occurs in other texts too, it is offered here.")
        return
    current = {chosen.text[span.start : span.end].lower() for span in chosen.spans}
    # Short words, such as “my”, are most often no value where they stand unmarked.
    order = sorted(offers, key=lambda offer: (offer[1] not in current, -len(offer[1])))

    def mark(places: Places, done: str) -> None:
        spans = {words: with_spans(words, saved_spans[words], new) for words, new in places.items()}
        session.save(project, marking("marking a value elsewhere", entries, spans, part), done)

    st.markdown("**Not marked yet**")
    with st.container(height=300, border=False):
        for entity, value in order[:MAX_OFFERS]:
            places = dict(islice(offers[entity, value].items(), MAX_PLACES))
            texts = text.counted(len(places), "text")
            done = f"Marked {text.excerpt(value)} as “{entity}” in {texts}."
            label = "Mark it here" if len(places) == 1 else f"Mark it in these {len(places)}"
            act = session.action_far_down(partial(mark, places, done))
            with st.container(border=True, gap="xsmall"):
                targets = part, entity, value, *places
                controls.button(label, act, *targets, icon=":material/done_all:")
                text.lines(text.marked(words, spans) for words, spans in places.items())
