"""Show an animated map whose points can be picked, and its measurements."""

from collections.abc import Callable, Sequence

import plotly.graph_objects as go
import streamlit as st

from core.assets import ASSETS
from core.figures.sentences import table_html
from core.maps.layout import ClusterShape

from ..common import text

SCRIPT = (ASSETS / "map.js").read_text(encoding="utf-8")
TOOLS = ["lasso2d", "zoom2d", "pan2d", "resetScale2d"]
PLAYER = "map_player"


def load_plotly() -> None:
    """Draw a hidden chart, so that the browser loads Plotly while the page before Map is read."""
    st.html("<style>div:has(> .st-key-load_plotly) { display: none; }</style>")
    st.container(key="load_plotly").plotly_chart(go.Figure(go.Scatter()), alt="Empty")


def autoplay() -> None:
    """Play the map in the container with the key "map", once for each new figure."""
    _player([], lambda rows: None)


def play(figure: go.Figure, scene: str, description: str) -> None:
    """Show a figure that plays once for each `scene`, and goes on when the scene gains frames."""
    figure.update_layout(dragmode=False, meta=scene)
    with st.container(border=True, key="map", gap=None):
        st.plotly_chart(figure, config={"displayModeBar": False}, alt=description)
        autoplay()


def show(
    figure: go.Figure, scene: str, selected: Sequence[int], pick: Callable[[list[int]], None]
) -> None:
    """Show a map that plays once for each `scene`, and keeps its frame and zoom while that lasts."""
    figure.update_layout(dragmode="lasso", modebar={"orientation": "v"}, meta=scene)
    config = {"displaylogo": False, "displayModeBar": True, "modeBarButtons": [TOOLS]}
    with st.container(border=True, key="map", gap=None):
        st.plotly_chart(figure, config=config, alt="A t-SNE map with one cluster per intent")
        _player(selected, pick)


def show_stages(notes: Sequence[tuple[str, str, ClusterShape, str]], remark: str) -> None:
    """Show the frames' notes, each of which has a title, a caption, a measurement and a colour."""
    st.html("".join(text.stage(title, caption, colour) for title, caption, _, colour in notes))
    with st.expander("Details", type="compact"):
        rows = [
            [title, f"{shape.spread:.3f}", f"{shape.separation:.3f}"]
            for title, _, shape, _ in notes
        ]
        st.html(table_html(["", "Spread", "Separation"], rows))
        st.caption(
            "**Spread** is how far a point is from its cluster’s centre. **Separation** is how far "
            "that centre is from the next one. Both are cosine distances, measured before t-SNE "
            "flattens the map, which changes sizes and gaps. An outline holds a cluster’s main "
            f"part. A name that has no room appears when you zoom in. {remark}"
        )


def _player(selected: Sequence[int], pick: Callable[[list[int]], None]) -> None:
    st.components.v2.component(PLAYER, js=SCRIPT)(
        key=PLAYER,
        data={"selected": list(selected)},
        on_picked_change=lambda: pick(st.session_state[PLAYER].picked or []),
    )
