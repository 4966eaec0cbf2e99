"""Draw how good a classifier is."""

from collections import Counter
from collections.abc import Sequence

import plotly.graph_objects as go

from ..labelling.progress import CurvePoint
from .style import ACCENT, GREY, plot_text, translucent

MAX_INTENTS_SHOWN = 20
FEW_INTENTS = 10  # past this, slanted names would overlap
RIGHT, WRONG = "#22A565", "#E5484D"

Cell = tuple[str, str]  # the right intent, and the answer


def confusion_figure(confusions: Counter[Cell]) -> tuple[go.Figure, list[Cell]]:
    """Return the matrix, and the cell that each of its points stands for, as they can be clicked."""
    mistakes = Counter({name: 0 for cell in confusions for name in cell})
    totals: Counter[str] = Counter()
    for (expected, answer), count in confusions.items():
        totals[expected] += count
        mistakes.update({expected: count, answer: count} if expected != answer else {})
    worst = {name for name, _ in mistakes.most_common(MAX_INTENTS_SHOWN)}
    in_order = dict.fromkeys([*(expected for expected, _ in confusions), *mistakes])
    names = [name for name in in_order if name in worst]
    cells = [cell for cell in confusions if worst.issuperset(cell)]
    side = min(44, 440 // len(names))
    squares = go.Scatter(
        x=[names.index(answer) for _, answer in cells],
        y=[names.index(expected) for expected, _ in cells],
        mode="markers+text",
        text=[str(confusions[cell]) for cell in cells],
        marker={
            "symbol": "square",
            "size": side - 4,
            "color": [
                translucent(RIGHT if a == b else WRONG, 0.2 + 0.45 * confusions[a, b] / totals[a])
                for a, b in cells
            ],
        },
        unselected={"marker": {"opacity": 0.6}, "textfont": {"color": GREY}},
        customdata=[[plot_text(expected), plot_text(answer)] for expected, answer in cells],
        hovertemplate="%{text} of %{customdata[0]} answered as %{customdata[1]}<extra></extra>",
    )
    axis = {
        "tickvals": list(range(len(names))),
        "ticktext": [plot_text(name, 24, 1) for name in names],
        "showgrid": True,
        "gridcolor": translucent(GREY, 0.12),
        "zeroline": False,
        "fixedrange": True,
    }
    angle, room = (-40, 140) if len(names) <= FEW_INTENTS else (-90, 190)
    layout = {
        "height": side * len(names) + room,
        "margin": {"l": 0, "r": 0, "t": 8, "b": 0},
        "xaxis": axis | {"title": "Answer", "range": [-0.6, len(names) - 0.4], "tickangle": angle},
        "yaxis": axis | {"title": "Right intent", "range": [len(names) - 0.4, -0.6]},
    }
    return go.Figure(squares, layout), cells


def curve_figure(curve: Sequence[CurvePoint]) -> go.Figure:
    """Return the score by the number of labels, in a band for its range, over its starting level."""
    x = [point.labels for point in curve]
    values, lows, highs = zip(*(point.handled for point in curve), strict=True)
    band = go.Scatter(
        x=[*x, *reversed(x)],
        y=[*highs, *reversed(lows)],
        fill="toself",
        fillcolor=translucent(ACCENT, 0.16),
        mode="none",
        hoverinfo="skip",
    )
    start = go.Scatter(
        x=[0, x[-1]],
        y=[values[0]] * 2,
        mode="lines",
        line={"color": GREY, "dash": "dot", "width": 1.5},
        hoverinfo="skip",
    )
    line = go.Scatter(
        x=x,
        y=values,
        mode="lines+markers",
        line={"color": ACCENT, "width": 2.5},
        hovertemplate="%{y:.0%} after %{x} labels<extra></extra>",
    )
    layout = {
        "height": 160,
        "margin": {"l": 0, "r": 8, "t": 4, "b": 0},
        "showlegend": False,
        "xaxis": {"title": {"text": "Labels", "standoff": 2}, "fixedrange": True},
        "yaxis": {"tickformat": ".0%", "fixedrange": True},
    }
    return go.Figure([band, start, line], layout)
