"""Which figures tell an experiment's story. The page and the command draw the same ones."""

from collections.abc import Sequence

import plotly.graph_objects as go

from ..lab.experiment import Experiment
from ..lab.outcome import Curve
from ..lab.results import Standing
from . import experiments
from .replay import replay_figure
from .style import intent_colours


def figures_of(
    plan: Experiment, table: Sequence[Standing], running: tuple[str, Curve] | None = None
) -> dict[str, go.Figure]:
    colours = experiments.method_colours(plan)
    figures = {}
    if plan.kind == "sweep":
        figures["sweep"] = experiments.sweep_figure(plan, table, colours)
    elif table and (replay := (run := table[0].runs[0]).replay):
        by_intent = intent_colours(example.intent for example in plan.data.examples)
        margin = plan.contenders[0].recipe.margin
        figures["replay"] = replay_figure(replay, run.losses, margin, by_intent)
    else:
        figures["curves"] = experiments.curves_figure(table, colours, running)
        if any(one.gain_interval for one in table):
            figures["gains"] = experiments.standings_figure(table, colours)
    if plan.kind != "sweep" and any(one.runs[0].layer_weights for one in table):
        figures["layers"] = experiments.layers_figure(table, colours)
    return figures
