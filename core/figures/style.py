"""Colours and text handling that every figure shares. The colours suit light and dark pages."""

import html
import textwrap
from collections.abc import Iterable
from colorsys import hls_to_rgb

import plotly.graph_objects as go

from ..examples.example import OUT_OF_SCOPE

ACCENT = "#7B6CF0"
GREY = "#8A8FA3"
STAGE_COLOURS = ("#6C5CE7", "#12A594", "#E8873A")
PALETTE = (
    *("#4C7DF0", "#F0883E", "#22A565", "#E5484D", "#9B6DF3", "#14AEC7"),
    *("#E255A8", "#C9A400", "#A0704B", "#7FAE2B", "#5B7A99", "#F2877F"),
)
GOLDEN_RATIO = 0.618034

Colours = dict[str, str]


def intent_colours(intents: Iterable[str]) -> Colours:
    names = [name for name in dict.fromkeys(intents) if name != OUT_OF_SCOPE]
    return {name: _colour(index) for index, name in enumerate(names)} | {OUT_OF_SCOPE: GREY}


def translucent(colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity})"


def plot_text(text: str, width: int = 60, lines: int = 3) -> str:
    """Wrapped, and escaped because Plotly renders some HTML."""
    wrapped = (
        textwrap.wrap(text, width, max_lines=lines, placeholder="…") if text[width:] else [text]
    )
    return "<br>".join(html.escape(line, quote=False) for line in wrapped)


def _colour(index: int) -> str:
    if index < len(PALETTE):
        return PALETTE[index]
    channels = hls_to_rgb(index * GOLDEN_RATIO % 1, (0.4, 0.47, 0.54)[index % 3], 0.55)
    return "#" + bytes(round(255 * channel) for channel in channels).hex()


def standalone_html(figure: go.Figure) -> bytes:
    # Inside the app, Plotly's default theme holds placeholder colours that only Streamlit knows.
    themed = go.Figure(figure).update_layout(template="plotly_white")
    page: str = themed.to_html(
        include_plotlyjs=True, auto_play=False, config={"displaylogo": False}
    )
    return page.encode()
