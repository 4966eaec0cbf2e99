"""Draw the results of races and sweeps."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from ..lab.curricula import EASY_FIRST, EASY_ONLY
from ..lab.experiment import Experiment
from ..lab.methods import KNOBS
from ..lab.outcome import Curve, mean_curve
from ..lab.results import Standing
from .replay import replay_figure
from .sentences import table_html
from .style import GREY, PALETTE, Colours, intent_colours, plot_text

ACCURACY_AXIS = {"title": "New messages right", "tickformat": ".0%"}


def method_colours(experiment: Experiment) -> Colours:
    """Return each contender's colour. The one to beat is grey."""
    first, *rivals = dict.fromkeys(row.title for row in experiment.contenders)
    return {first: GREY} | {title: PALETTE[n % len(PALETTE)] for n, title in enumerate(rivals)}


def curves_figure(
    table: Sequence[Standing], colours: Colours, running: tuple[str, Curve] | None = None
) -> go.Figure:
    """Draw each contender's mean over its finished runs, and the run that is under way."""
    curves = {row.contender.title: [run.accuracies for run in row.runs] for row in table}
    lines = [_line(title, mean_curve(runs), colours) for title, runs in curves.items()]
    if running:
        is_first_run = running[0] not in curves
        lines.append(_line(*running, colours, dash="dot") | {"showlegend": is_first_run})
    # Step 0 is far below the rest, and showing it would squeeze the race into a sliver.
    trained = [value for line in lines for value in line["y"][1:]] or [0, 1]
    room = max(0.01, (max(trained) - min(trained)) / 8)
    span = [min(trained) - room, max(trained) + room]
    return _figure(lines, {"title": "Step"}, ACCURACY_AXIS | {"range": span})


def curriculum_figure(plan: Experiment, table: Sequence[Standing]) -> go.Figure:
    """Draw the curves, with the steps at which a curriculum admits more of the texts."""
    figure = curves_figure(table, method_colours(plan))
    figure.update_traces({"line_dash": "dash"}, {"name": EASY_ONLY})  # or it would hide easy first
    recipe = next(row.recipe for row in plan.contenders if row.title == EASY_FIRST)
    line = {"color": GREY, "dash": "dot", "width": 1}
    for step, label in zip(recipe.stage_ends(recipe.steps), ("More", "All"), strict=False):
        figure.add_vline(step, line=line, annotation={"text": label, "font": {"color": GREY}})
    return figure


def standings_figure(table: Sequence[Standing], colours: Colours) -> go.Figure:
    """Draw each contender's gain over the first, with its interval and a tick for each run."""
    means, ticks = [], []
    for row in table:
        if row.gain is None or not row.gain_interval:
            continue
        name, label = row.contender.title, plot_text(row.contender.title, 24)
        marks = _marks(name, colours) | {"showlegend": False}
        mean = {
            "x": [100 * row.gain],
            "y": [label],
            "error_x": _whiskers([(100 * row.gain, *(100 * end for end in row.gain_interval))]),
            "hovertemplate": f"{row.gain_in_words}<extra></extra>",
        }
        runs = {
            "x": [100 * gain for gain in row.gains_by_seed],
            "y": [label] * len(row.gains_by_seed),
            "marker": {"color": colours[name], "size": 16, "symbol": "line-ns-open"},
            "hovertemplate": "One run: %{x:+.1f} points<extra></extra>",
        }
        means.append(marks | mean)
        ticks.append(marks | runs)
    title = f"Points gained over<br>“{plot_text(table[0].contender.title, 40, 1)}”"
    figure = _figure(means + ticks, {"title": title}, {"autorange": "reversed", "type": "category"})
    return figure.add_vline(0, line={"color": GREY, "dash": "dash"})


def sweep_figure(experiment: Experiment, table: Sequence[Standing], colours: Colours) -> go.Figure:
    values = list(dict.fromkeys(row.value for row in experiment.contenders))
    lines = []
    for number, title in enumerate(colours):
        rows = [row for row in table if row.contender.title == title]
        nudge = 0.05 * (number - (len(colours) - 1) / 2)  # or the intervals would hide each other
        spans = [(row.accuracy, *(row.interval or (row.accuracy,) * 2)) for row in rows]
        line = {
            "mode": "lines+markers",
            "x": [values.index(row.contender.value) + nudge for row in rows],
            "y": [row.accuracy for row in rows],
            "error_y": _whiskers(spans) | {"thickness": 1},
            "hovertemplate": "%{y:.1%}",
        }
        lines.append(_marks(title, colours) | line)
    axis = {
        "title": KNOBS[experiment.knob or ""].title,
        "tickvals": list(range(len(values))),
        "ticktext": [f"{value:g}" for value in values],
        "range": [-0.3, len(values) - 0.7],
        "zeroline": False,
    }
    return _figure(lines, axis, ACCURACY_AXIS)


def layers_figure(table: Sequence[Standing], colours: Colours) -> go.Figure:
    bars = [
        {
            "type": "bar",
            "name": plot_text(row.contender.title),
            "y": np.mean([run.layer_weights for run in row.runs], axis=0).tolist(),
            "marker": {"color": colours[row.contender.title]},
            "hovertemplate": "Layer %{x}: %{y:.0%}",
        }
        for row in table
        if row.runs[0].layer_weights
    ]
    axis = {"title": "Layer (0 is the word table)", "dtick": 1}
    return _figure(bars, axis, {"title": "Learned weight", "tickformat": ".0%"}, height=280)


def standings_html(plan: Experiment, table: Sequence[Standing]) -> str:
    knob = [KNOBS[plan.knob].title] if plan.knob else []
    rows = (
        [
            *(f"{row.contender.value:g}" for _ in knob),
            row.contender.title,
            f"{row.accuracy:.1%}"
            + (" ({:.0%} to {:.0%})".format(*row.interval) if row.interval else ""),
            row.gain_in_words if row.gain_interval else "",
            row.finding.capitalize(),
        ]
        for row in table
    )
    return table_html([*knob, "Method", "Top intent right", "Gain", "Finding"], rows)


def _marks(title: str, colours: Colours) -> dict[str, Any]:
    marker = {"color": colours[title], "size": 10}
    return {"type": "scatter", "name": plot_text(title), "mode": "markers", "marker": marker}


def _line(title: str, curve: Curve, colours: Colours, dash: str = "solid") -> dict[str, Any]:
    return _marks(title, colours) | {
        "mode": "lines",
        "x": [step for step, _ in curve],
        "y": [value for _, value in curve],
        "line": {"color": colours[title], "width": 2.5, "dash": dash},
        "hovertemplate": "Step %{x}: %{y:.1%}",
    }


def _whiskers(spans: Sequence[tuple[float, ...]]) -> dict[str, Any]:
    return {
        "array": [high - mean for mean, _, high in spans],
        "arrayminus": [mean - low for mean, low, _ in spans],
        "width": 4,
    }


def _figure(
    traces: Sequence[dict[str, Any]], x: dict[str, Any], y: dict[str, Any], height: int = 380
) -> go.Figure:
    layout = {
        "height": height,
        "margin": {"l": 10, "r": 10, "t": 30, "b": 10},
        "xaxis": x | {"automargin": True},
        "yaxis": y | {"automargin": True},
        "showlegend": True,
        "legend": {"orientation": "h", "x": 0, "y": 1.02, "yanchor": "bottom"},
    }
    return go.Figure(traces, layout)


def figures_of(
    plan: Experiment,
    table: Sequence[Standing],
    running: tuple[str, Curve] | None = None,
    by_intent: Colours | None = None,
) -> dict[str, go.Figure]:
    """Return the experiment's figures by name. `by_intent` has a project's colours, for a replay."""
    colours = method_colours(plan)
    figures = {}
    if plan.kind == "sweep":
        figures["sweep"] = sweep_figure(plan, table, colours)
    elif table and (replay := (run := table[0].runs[0]).replay):
        by_intent = by_intent or intent_colours(example.intent for example in plan.data.examples)
        margin = plan.contenders[0].recipe.margin
        figures["replay"] = replay_figure(replay, run.losses, margin, by_intent)
    else:
        figures["curves"] = curves_figure(table, colours, running)
        if any(row.gain_interval for row in table):
            figures["gains"] = standings_figure(table, colours)
    if plan.kind != "sweep" and any(row.runs[0].layer_weights for row in table):
        figures["layers"] = layers_figure(table, colours)
    return figures
