"""Give every figure its colours, which suit light and dark pages, and fit texts into it."""

import html
import re
from collections.abc import Iterable, Sequence
from colorsys import hls_to_rgb
from functools import cache
from os.path import commonprefix
from unicodedata import east_asian_width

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
LUMINANCE = 0.25  # a contrast of over 3 to 1 with either page
MAX_SHARED_START = 12
WORD_ENDS = " _./-"  # names have these where sentences have spaces

Colours = dict[str, str]
ColourNumbers = dict[str, int]  # each intent's place in the sequence of colours


def intent_colours(intents: Iterable[str], earlier: ColourNumbers | None = None) -> Colours:
    numbers = colour_numbers(intents, earlier or {})
    return {name: _colour(number) for name, number in numbers.items()} | {OUT_OF_SCOPE: GREY}


def colour_numbers(
    intents: Iterable[str], earlier: ColourNumbers, preferred: Iterable[int] = ()
) -> ColourNumbers:
    """Return each intent's earlier number or else a free one, the `preferred` before the lowest."""
    names = [name for name in dict.fromkeys(intents) if name != OUT_OF_SCOPE]
    taken = {earlier[name] for name in names if name in earlier}
    free = (n for n in dict.fromkeys([*preferred, *range(len(names))]) if n not in taken)
    return {name: earlier[name] if name in earlier else next(free) for name in names}


def translucent(colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity})"


def plot_text(text: str, width: int = 60, lines: int = 3) -> str:
    """Return the text wrapped, and escaped because Plotly renders some HTML."""
    return "<br>".join(html.escape(line, quote=False) for line in wrapped(text, width, lines))


def wrapped(text: str, width: int, lines: int) -> list[str]:
    """Return the text's lines. A long one loses its middle, as names often differ at their ends."""
    width = max(4, width * len(text) // max(1, text_width(text)))
    if len(text) <= width:
        return [text]
    rows: list[str] = []
    rest = " ".join(text.split())
    while len(rest) > width and len(rows) < lines - 1:
        # A space may stand just past the end of the line, as it is dropped.
        end = 1 + max(rest.rfind(mark, 1, width + (mark == " ")) for mark in WORD_ENDS) or width
        if len(rows) == lines - 2 and len(rest) - end > width >= len(rest) - width:
            end = width  # breaking a word is better than losing one
        rows.append(rest[:end].rstrip())
        rest = rest[end:].lstrip()
    if len(rest) > width:
        start = 0 if rows else width // 2
        tail = rest[start + 1 - width :]
        whole_words = re.sub(f"^[^{WORD_ENDS}]{{0,8}}[{WORD_ENDS}]", "", tail)
        rest = f"{rest[:start]}…{whole_words or tail}"
    return [*rows, rest]


def without_shared_start(names: Sequence[str]) -> list[str]:
    """Return the names with an ellipsis for the first words that they all have, if those are long."""
    shared = commonprefix(names) if len(names) > 1 else ""  # noqa: RUF071
    cut = 1 + max(map(shared.rfind, WORD_ENDS))
    return [f"…{name[cut:]}" if cut > MAX_SHARED_START else name for name in names]


def text_width(text: str) -> int:
    """Return the width in Latin letters. A Chinese, Japanese or Korean one is as wide as two."""
    return len(text) if text.isascii() else sum(1 + (east_asian_width(c) in "WF") for c in text)


@cache
def _colour(index: int) -> str:
    if index < len(PALETTE):
        return PALETTE[index]
    hue, saturation = index * GOLDEN_RATIO % 1, (0.75, 0.45, 0.6)[index % 3]
    # Equally light, a blue would vanish on a dark page and a yellow on a light one.
    shades = (hls_to_rgb(hue, lightness / 100, saturation) for lightness in range(25, 80))
    channels = next(shade for shade in shades if luminance(shade) >= LUMINANCE)
    return "#" + bytes(round(255 * channel) for channel in channels).hex()


def luminance(channels: Iterable[float]) -> float:
    """Return how bright a colour looks, from 0 to 1."""
    red, green, blue = (channel**2.2 for channel in channels)
    return float(0.2126 * red + 0.7152 * green + 0.0722 * blue)


def standalone_html(figure: go.Figure) -> bytes:
    # Inside the app, Plotly's default theme holds placeholder colours that only Streamlit knows.
    themed = go.Figure(figure).update_layout(template="plotly_white")
    # Plotly's “Share chart” button would upload the figure, with its texts, to Plotly's cloud.
    config = {"displaylogo": False, "showSendToCloud": False}
    page: str = themed.to_html(include_plotlyjs=True, auto_play=False, config=config)
    return page.encode()
