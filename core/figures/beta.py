"""The distribution that MixEmb draws λ from."""

from math import gamma

import numpy as np
import plotly.graph_objects as go

from .style import ACCENT, STAGE_COLOURS, translucent


def beta_figure(alpha: float, chosen: float) -> go.Figure:
    shares = np.linspace(0.01, 0.99, 99)
    density = gamma(2 * alpha) / gamma(alpha) ** 2 * (shares * (1 - shares)) ** (alpha - 1)
    curve = go.Scatter(
        x=shares,
        y=density,
        fill="tozeroy",
        fillcolor=translucent(ACCENT, 0.15),
        line={"color": ACCENT},
        hoverinfo="skip",
    )
    figure = go.Figure(curve)
    figure.add_vline(chosen, line={"color": STAGE_COLOURS[-1], "width": 3})
    return figure.update_layout(
        height=200,
        margin={"l": 0, "r": 0, "t": 8, "b": 0},
        xaxis={"title": "λ", "range": [-0.01, 1.01], "fixedrange": True},
        yaxis={
            "title": "How often",
            "showticklabels": False,
            "showgrid": False,
            "fixedrange": True,
        },
    )
