"""Draw MixEmb as a point that moves between its two parents."""

import numpy as np
import plotly.graph_objects as go

from ..maps.mix_path import STEPS, MixPath
from . import cluster_parts as parts
from .style import STAGE_COLOURS, Colours, plot_text

PACE = 170  # milliseconds for each step
MIX_COLOUR = STAGE_COLOURS[-1]


def mix_figure(path: MixPath, colours: Colours, font_size: int = 15) -> go.Figure:
    colour, ends = colours[path.parents[0].intent], [[0, 0], [1, 0]]
    # The siblings are squeezed into a band, which keeps them clear of the words.
    places = path.places * [1, 0.3 / np.abs(path.places[:, 1]).max(initial=0.01)]
    texts, intents = [plot_text(e.text) for e in path.siblings], [e.intent for e in path.siblings]
    words = {"mode": "text", "textfont": {"size": font_size}, "cliponaxis": False} | parts.QUIET
    still = [
        parts.markers("example", "circle", 9, intents, texts, colours)
        | parts.coordinates(places)
        | {"opacity": 0.35},
        parts.coordinates(ends)
        | {"mode": "lines+markers", "line": {"color": colour, "dash": "dot"}}
        | {"marker": {"size": 22, "color": colour}}
        | parts.QUIET,
        parts.coordinates([[-0.06, 0], [1.06, 0]])
        | words
        | {"text": [plot_text(parent.text, 330 // font_size, 4) for parent in path.parents]}
        | {"textposition": ["middle left", "middle right"]},
    ]
    mix = {
        "mode": "markers+text",
        "marker": {"symbol": "cross", "size": 26, "color": MIX_COLOUR},
        "textfont": {"color": MIX_COLOUR, "size": font_size + 1, "weight": 700},
        "textposition": "top center",
        "text": ["mix"],
    }
    nearest = [
        f"Nearest other example: <b>{plot_text(example.text, 1300 // font_size, 1)}</b>"
        for example in path.nearest
    ]
    frames = {
        f"{step / STEPS:.0%}": [
            parts.coordinates([step / STEPS, 0]),
            parts.coordinates([0.5, -0.47]) | {"text": nearest[step : step + 1]},
        ]
        for step in range(STEPS + 1)
    }
    figure = parts.animated([mix | parts.QUIET, words], frames, still, np.array(ends), PACE, hold=0)
    names = list(frames)
    play = figure.layout.updatemenus[0].buttons[0]
    play.args = [names + names[-2 : STEPS // 2 - 1 : -1], play.args[1]]  # there, and half way back
    return figure.update_layout(
        height=400,
        margin={"b": 4},
        xaxis={"range": [-0.6, 1.6], "fixedrange": True},
        yaxis={"range": [-0.56, 0.38], "fixedrange": True},
    )
