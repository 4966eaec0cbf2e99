"""Find something on a map by a focus, the closest pairs, a search or a typed message."""

from collections.abc import Sequence

import streamlit as st

from core.examples.example import Example
from core.maps.points import Point, PointKind
from core.model.prediction import Neighbour

from ..common import text, waiting
from .views import View

FOCUS, MENU, WORDS = "map_focus", "map_menu", "map_words"
# Each choice of a pair takes a new box, as a closed menu would send its old choice again.
FOCUS_COUNT = "map_focusings"
PICKED = "map_picked"  # the points that were clicked or lassoed, which go before a search's
PLACED = "map_placed"  # words to place as a message, although a search finds them


def words_box() -> str:
    words = st.text_input(
        "Search, or type a message",
        placeholder="Search, or type a message",
        max_chars=1000,
        type="search",
        key=WORDS,
        on_change=lambda: st.session_state.update({PICKED: [], PLACED: ""}),
        label_visibility="collapsed",
    )
    return words.strip()


def focus_box(view: View) -> list[str]:
    intents = list(dict.fromkeys(point.intent for point in view.points))
    focus = [intent for intent in st.session_state.get(FOCUS, []) if intent in intents]
    box = f"{FOCUS}_{st.session_state.get(FOCUS_COUNT, 0)}"
    st.session_state[box] = focus
    label = f"Focus: {text.counted(len(focus), 'intent')}" if focus else "Focus"
    with st.popover(label, icon=":material/center_focus_strong:", key=MENU, on_change="rerun"):
        if focus:
            st.button("Show every intent", on_click=_focus_on, args=[[]])
        st.multiselect(
            "Show only",
            intents,
            placeholder="A few intents",
            key=box,
            on_change=lambda: st.session_state.update({FOCUS: st.session_state[box]}),
        )
        st.caption("Or one of the closest pairs, which are the easiest to mix up:")
        with st.container(gap="xsmall", key="closest_pairs"):
            for first, second, similarity in view.pairs:
                names = f"{text.as_name(first)} :gray[and] {text.as_name(second)}"
                label = f"{names} :gray[· {max(0, similarity):.0%} alike]"
                pair = [first, second]
                st.button(label, type="tertiary", on_click=_focus_on, args=[pair], wrap=True)
    return focus


def nearest_to(view: View, message: str) -> tuple[list[Neighbour], list[int]]:
    """Return a message's nearest examples, and their rows on the map."""
    nearest = waiting.wait_for(view.nearest(message), replaces="map_message")
    written = PointKind.EXAMPLE, PointKind.NAME
    rows = {point.example: row for row, point in enumerate(view.points) if point.kind in written}
    return nearest, [rows[Example(row.text, row.intent)] for row in nearest]


def show_landing(view: View, nearest: Sequence[Neighbour]) -> None:
    st.markdown("**Your message is nearest to**")
    text.neighbours(nearest, view.colours)
    st.caption(
        f"It is drawn beside the examples that are most like it {view.nearness}. Even an off-topic "
        "message lands somewhere, so go by how alike they are. **Test** gives the classifier’s answer."
    )


def in_focus(points: Sequence[Point], focus: Sequence[str]) -> list[Point]:
    return [point for point in points if not focus or point.intent in focus]


def _focus_on(intents: list[str]) -> None:
    count = st.session_state.get(FOCUS_COUNT, 0) + 1
    st.session_state.update({FOCUS: intents, FOCUS_COUNT: count, MENU: False})
