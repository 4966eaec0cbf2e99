"""An animated map, with honest measurements beside it."""

from collections.abc import Iterable
from uuid import uuid4

import plotly.graph_objects as go
import streamlit as st

from core.examples.example import Example, count_by_intent
from core.figures.cluster_parts import MAX_NAMED_INTENTS
from core.maps.layout import ClusterShape

# Plotly cannot start an animation by itself, so this presses Play once the map is drawn.
AUTOPLAY = """<script>/* %s */ (() => {
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  let tries = 0;
  const timer = setInterval(() => {
    const play = document.querySelector(".st-key-map .updatemenu-button");
    if (play || ++tries > 40) clearInterval(timer);
    play?.dispatchEvent(new MouseEvent("click"));
  }, 500);
})()</script>"""


def autoplay() -> None:
    st.html(AUTOPLAY % uuid4(), unsafe_allow_javascript=True)


def show(
    figure: go.Figure,
    notes: Iterable[tuple[str, str, ClusterShape, str]],
    drawn: int,
    examples: list[Example],
) -> None:
    """`notes` has a title, a caption, a measurement and a colour for each frame."""
    chart, side = st.columns([11, 4], gap="medium")
    with chart.container(border=True, key="map"):
        config = {
            "displaylogo": False,
            "modeBarButtonsToRemove": ["select2d", "lasso2d", "autoScale2d"],
        }
        st.plotly_chart(figure, config=config, alt="A t-SNE map with one cluster per intent")
    with side:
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
        autoplay()
    hints = ["Hover over a point to read it. Outlines leave out strays."]
    if len(count_by_intent(examples)) > MAX_NAMED_INTENTS:
        hints.append("Focus on a few intents to see their names.")
    if drawn < len(set(examples)):
        hints.append(
            f"To stay legible, the map shows {drawn:,} of your examples, a few per intent."
        )
    st.caption(" ".join(hints))
