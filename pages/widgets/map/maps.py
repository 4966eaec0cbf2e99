"""An animated map whose points can be picked, and its measurements."""

from collections.abc import Callable, Iterable, Sequence

import plotly.graph_objects as go
import streamlit as st

from core.assets import ASSETS
from core.maps.layout import ClusterShape

SCRIPT = (ASSETS / "map.js").read_text(encoding="utf-8")
TOOLS = ["lasso2d", "zoom2d", "pan2d", "resetScale2d"]
PLAYER = "map_player"


def load_plotly() -> None:
    """An unseen chart, for which the browser loads Plotly while the page before Map is read."""
    st.html("<style>div:has(> .st-key-load_plotly) { display: none; }</style>")
    st.container(key="load_plotly").plotly_chart(go.Figure(go.Scatter()), alt="Empty")


def autoplay() -> None:
    """Play the map in the container with the key "map", once for each new figure."""
    _player([], lambda rows: None)


def show(
    figure: go.Figure, scene: str, selected: Sequence[int], pick: Callable[[list[int]], None]
) -> None:
    """It plays once for each `scene`, and keeps its frame and zoom for as long as that lasts."""
    figure.update_layout(dragmode="lasso", modebar={"orientation": "v"}, meta=scene)
    config = {"displaylogo": False, "displayModeBar": True, "modeBarButtons": [TOOLS]}
    with st.container(border=True, key="map", gap=None):
        st.plotly_chart(figure, config=config, alt="A t-SNE map with one cluster per intent")
        _player(selected, pick)


def show_stages(notes: Iterable[tuple[str, str, ClusterShape, str]]) -> None:
    """`notes` has a title, a caption, a measurement and a colour for each frame."""
    st.html(
        "".join(
            f'<div class="stage" style="--colour:{colour}"><b>{title}</b><div>{caption}</div>'
            f'<div class="figures"><span><span class="faint">Spread</span> <b>{shape.spread:.3f}</b>'
            f'</span><span><span class="faint">Separation</span> <b>{shape.separation:.3f}</b>'
            "</span></div></div>"
            for title, caption, shape, colour in notes
        )
    )
    st.caption(
        "**Spread** is how far a point is from its cluster’s centre. **Separation** is how far "
        "that centre is from the next one. Both are cosine distances over all intents, measured "
        "before flattening, because t-SNE, which draws the map, distorts sizes and gaps."
    )


def _player(selected: Sequence[int], pick: Callable[[list[int]], None]) -> None:
    st.components.v2.component(PLAYER, js=SCRIPT)(
        key=PLAYER,
        data={"selected": list(selected)},
        on_picked_change=lambda: pick(st.session_state[PLAYER].picked or []),
    )
