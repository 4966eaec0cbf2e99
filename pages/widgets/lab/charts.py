"""Show a figure that can be downloaded, as a web page or as a picture."""

from functools import partial
from uuid import uuid4

import plotly.graph_objects as go
import streamlit as st

from core.figures.style import standalone_html

from ..common import controls
from ..map import maps

# The browser has the drawn figure, so it makes the picture: this presses Plotly's own button.
SNAPSHOT = """<script>/* %s */
document.querySelector('.st-key-%s .modebar-btn[data-title*="PNG" i]')?.click()</script>"""


def show(figure: go.Figure, name: str, *, plays: bool = False, downloads: bool = True) -> None:
    key = "map" if plays else f"figure_{name}"
    with st.container(border=True, key=key, gap=None):
        picture = {"filename": f"tenshot-{name}", "scale": 2}
        tools = ["toImage", *(["zoom2d", "pan2d", "resetScale2d"] if plays else [])]
        config = {"displaylogo": False, "modeBarButtons": [tools], "toImageButtonOptions": picture}
        st.plotly_chart(figure, config=config, key=f"chart_{name}")
        if downloads:
            _downloads(figure, name, key)
        if plays:
            maps.autoplay()


@st.fragment
def _downloads(figure: go.Figure, name: str, key: str) -> None:
    with st.container(horizontal=True, horizontal_alignment="right"):
        html = partial(standalone_html, figure)
        controls.download("HTML", html, f"tenshot-{name}.html", type="tertiary", key=f"html_{name}")
        wanted = st.button("PNG", type="tertiary", icon=":material/download:", key=f"png_{name}")
    if wanted:
        st.html(SNAPSHOT % (uuid4(), key), unsafe_allow_javascript=True)
