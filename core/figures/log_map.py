"""The messages of a log on the map: coloured if answered, grey if refused."""

import plotly.graph_objects as go

from ..discovery.log_map import LogMap
from ..examples.example import OUT_OF_SCOPE, rows_by_intent
from . import cluster_parts as parts
from .style import GREY, Colours, plot_text

NAMED_MISSING = 6


def log_figure(layout: LogMap, colours: Colours) -> go.Figure:
    rows, places = [*layout.examples, *layout.messages], layout.positions
    messages = range(len(layout.examples), len(rows))
    kinds = [
        ("answered message", "circle", 6, [n for n in messages if rows[n].intent != OUT_OF_SCOPE]),
        ("refused message", "x", 6, [n for n in messages if rows[n].intent == OUT_OF_SCOPE]),
        ("example", "circle-open", 9, list(range(len(layout.examples)))),
    ]
    traces = []
    for name, symbol, size, shown in kinds:
        intents, texts = [rows[n].intent for n in shown], [plot_text(rows[n].text) for n in shown]
        style = parts.markers(name, symbol, size, intents, texts, colours)
        traces += [style | parts.coordinates(places[shown]), parts.legend_entry(name, symbol)]

    groups = rows_by_intent(example.intent for example in layout.examples)
    groups.pop(OUT_OF_SCOPE, None)
    for name, members in list(layout.missing.items())[:NAMED_MISSING]:
        if members:
            groups[f"{name}?"] = [messages[n] for n in members]
    clusters = (places[members] for members in groups.values())
    cores = [one[parts.core_of(one, len(groups))] for one in clusters]
    if cores:
        names, inks = list(groups), dict.fromkeys(groups, GREY) | colours
        traces.append(parts.name_style(names, inks) | parts.name_places(names, cores, places))
    figure = go.Figure(traces, parts.map_layout(places, 505))
    return figure.update_layout(margin={"t": 30})
