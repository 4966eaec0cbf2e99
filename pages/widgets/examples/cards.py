"""Show a card for each intent, with its name and a box for its examples."""

from dataclasses import dataclass, field
from functools import partial
from uuid import uuid4

import streamlit as st

from core.errors import TenshotError
from core.examples.example import GOAL_PER_INTENT
from core.workspace.card_edits import editing_card, lines_of, rows_of
from core.workspace.entries import Entries, Entry
from core.workspace.project import ConflictError, Project

from ..common import controls, session, text
from . import bulk_edit

PER_ROW = LEAST_CARDS = 2
HINTS = [
    ("track_order", "Where is my order?\nHas my parcel left yet?"),
    ("ask_refund", "I want my money back\nCan I get a refund?"),
]


@dataclass(eq=False)
class Card:
    """A card's key outlasts a rename, so that saving the name keeps the focus."""

    intent: str = ""  # as it is saved; empty until it is
    rows: dict[int, Entry] = field(default_factory=dict)  # as the box showed them
    key: str = field(default_factory=lambda: f"card_{uuid4().hex}")

    def typed(self, part: str) -> str:
        return str(st.session_state.get(f"{self.key}_{part}", "")).strip()

    def fill(self, part: str, content: str) -> None:
        st.session_state[f"{self.key}_{part}"] = content


def show(project: Project, entries: Entries) -> list[int]:
    """Show the cards, and return the ids of their rows."""
    cards, colours = _cards(project), session.colours(entries.examples)
    _sync_cards(cards, entries)
    for start in range(0, len(cards) + 1, PER_ROW):
        for number, column in enumerate(st.columns(PER_ROW), start):
            if number < len(cards):
                card = cards[number]
                with column.container(border=True, gap="xsmall"):
                    _show_card(project, entries, card, number, colours.get(card.intent))
            elif number == len(cards):
                with column:
                    add = partial(cards.append, Card())
                    controls.button("Add an intent", add, len(cards), icon=":material/add:")
    return [key for card in cards for key in card.rows]


def check_saved(project: Project) -> None:
    if any(card.typed("lines") and not card.intent for card in _cards(project)):
        raise TenshotError("One card has examples but no name; give it a name first.")
    for card in _cards(project):
        if not _is_saved(card):
            raise TenshotError(
                f"The examples of “{card.intent}” are not saved; correct them first."
            )


def _is_saved(card: Card) -> bool:
    return {row.text for row in card.rows.values()} == set(lines_of(card.typed("lines")))


def _cards(project: Project) -> list[Card]:
    cards: list[Card] = st.session_state.setdefault(f"cards_{project.id}", [])
    return cards


def _sync_cards(cards: list[Card], entries: Entries) -> None:
    """Bring the cards in line with the project, which an import, an undo or another tab may change."""
    shown = {card.intent for card in cards}
    kept = [card for card in cards if card.intent in entries.intents]
    unsaved = [card for card in cards if not card.intent]
    if new := [Card(intent) for intent in entries.intents if intent not in shown]:
        unsaved = [card for card in unsaved if card.typed("name") or card.typed("lines")]
        cards[:] = [*sorted(kept + new, key=lambda c: entries.intents.index(c.intent)), *unsaved]
    else:
        cards[:] = [card for card in cards if card in kept or card in unsaved]
    cards += [Card() for _ in range(LEAST_CARDS - len(cards))]
    for card in [*kept, *new]:
        rows = rows_of(entries, card.intent)
        # Lines that could not be saved stay in the box, so that they can be corrected.
        if card.rows != rows:
            card.fill("lines", _lines(rows))
        if card.typed("name") != card.intent:
            card.fill("name", card.intent)
        card.rows = rows


def _show_card(
    project: Project, entries: Entries, card: Card, number: int, colour: str | None
) -> None:
    name_hint, lines_hint = HINTS[number] if number < len(HINTS) else ("", "")
    save = session.action_far_down(partial(_save, project, card))
    st.text_input(
        f"Name of intent {number + 1}",
        placeholder=f"A name, such as {name_hint}" if name_hint else "A name",
        label_visibility="collapsed",
        key=f"{card.key}_name",
        persist_state="session",
        on_change=save,
    )
    st.text_area(
        f"Examples of intent {number + 1}",
        placeholder=f"One example on each line\n{lines_hint}",
        height=max(130, 28 + 20 * (len(card.rows) + 1)),
        label_visibility="collapsed",
        key=f"{card.key}_lines",
        persist_state="session",
        on_change=save,
    )
    if not card.intent:
        if card.typed("lines"):
            st.caption(":orange[Not saved: it needs a name.]")
        return
    with controls.row(wrap=False):
        count = f"{len(card.rows)} / {GOAL_PER_INTENT}"
        count += " · not saved" * (not _is_saved(card))
        if drafted := sum(row.model_written for row in card.rows.values()):
            count += f" · {drafted} model-written"
        st.html(
            f'<span class="faint">{text.intent(count, {count: colour} if colour else {})}</span>'
        )
        bulk_edit.delete_intent(project, entries, card.intent, is_brief=True)


def _save(project: Project, card: Card) -> None:
    """Save the name and the lines, as one run of the page may bring changes to both."""
    if card not in _cards(project) or not (typed := card.typed("name") or card.intent):
        return
    entries = project.entries()
    if card.intent and card.intent not in entries.intents:
        raise ConflictError
    intent = card.intent or entries.names.spelled(typed)
    if not card.intent and intent in entries.intents and not card.typed("lines"):
        raise TenshotError(f"“{intent}” has a card already; choose another name.")
    project.apply(editing_card(entries, intent, card.rows, card.typed("lines")))
    if typed != intent and card.intent:
        intent = bulk_edit.rename(project, project.entries(), intent, typed)
    cards = _cards(project)
    if any(other.intent == intent for other in cards if other is not card):
        cards.remove(card)
        session.announce(f"Its examples are now on the card “{intent}”.")
    else:
        card.intent, card.rows = intent, rows_of(project.entries(), intent)
        if not _is_saved(card):
            card.fill("lines", _lines(card.rows))  # without the markup that was typed


def _lines(rows: dict[int, Entry]) -> str:
    return "\n".join(row.text for row in rows.values())
