"""The map that plays originals → plus EDA → plus MixEmb."""

from collections.abc import Collection

import numpy as np
import plotly.graph_objects as go

from ..evaluation.maps import AugmentationMap
from ..training.curriculum import PLUS_MIXEMB, STAGE_NAMES, STAGES
from . import cluster_parts as parts
from .style import GREY, Colours, plot_text, translucent

KINDS = (("original", "circle", 10), ("EDA variant", "diamond", 6), ("MixEmb mix", "cross", 6))
OPACITIES = (1.0, 0.65, 0.85)


def augmentation_figure(
    layout: AugmentationMap, colours: Colours, focus: Collection[str] = ()
) -> go.Figure:
    corpus, places = layout.corpus, layout.positions
    texts = len(corpus.texts)
    intents = [*corpus.intents, *(corpus.intents[mix.first] for mix in corpus.mixes)]
    hovers = [plot_text(text) for text in corpus.texts]
    hovers += [f"{w:.0%} {hovers[a]}<br>{1 - w:.0%} {hovers[b]}" for a, b, w in corpus.mixes]
    # Each point waits, unseen, on its parent until its stage comes.
    parents = np.array([*corpus.origins, *(a if w >= 0.5 else b for a, b, w in corpus.mixes)])
    stage_of = np.searchsorted([corpus.originals, texts], np.arange(len(places)), side="right")

    shown = np.array([not focus or intent in focus for intent in intents])
    kinds = [np.flatnonzero(shown & (stage_of == stage)) for stage in STAGES]
    origins = np.array(corpus.origins)
    clusters = {}  # a variant counts as a stray only if its original does
    for intent, members in parts.rows_by_intent(corpus.intents).items():
        if shown[members[0]]:
            own = np.array(members)
            originals = own[own < corpus.originals]
            core = originals[parts.without_strays(places[originals])]
            clusters[intent] = own[np.isin(origins[own], core)]
    scale = 1.0 if shown.sum() <= 1500 else 0.7 if shown.sum() <= 4000 else 0.45
    padding = 0.018 * scale * float(np.ptp(places[shown], axis=0).max() + 0.1)
    mixes = [corpus.mixes[row - texts] for row in kinds[PLUS_MIXEMB]]

    def frame(stage: int) -> list[parts.Trace]:
        now = np.where((stage_of <= stage)[:, None], places, places[parents])
        rings = [parts.outline(now[rows], padding) for rows in clusters.values()]
        gap = [np.nan, np.nan]
        lines = parts.coordinates([[places[a], places[b], gap] for a, b, _ in mixes])
        return [
            *map(parts.closed, rings),
            lines | {"opacity": float(stage == PLUS_MIXEMB)},
            *(
                parts.coordinates(now[kinds[kind]])
                | {"marker": {"opacity": OPACITIES[kind] * (kind <= stage)}}
                for kind in reversed(STAGES)
            ),
            parts.name_places(rings),
        ]

    styles = [parts.outline_style(colours[intent]) for intent in clusters]
    line = {"color": translucent(GREY, 0.25 * scale**2), "width": 0.7}
    styles.append({"mode": "lines", "line": line, "hoverinfo": "skip", "showlegend": False})
    for kind in reversed(STAGES):  # originals are drawn last, on top
        name, symbol, size = KINDS[kind]
        labels, words = ([values[row] for row in kinds[kind]] for values in (intents, hovers))
        styles.append(parts.markers(name, symbol, size * scale, labels, words, colours))
    styles.append(parts.name_style(list(clusters), colours))
    legend = [parts.legend_entry(name, symbol) for name, symbol, _ in KINDS]
    frames = {STAGE_NAMES[stage]: frame(stage) for stage in STAGES}
    return parts.animated(styles, frames, legend, places[shown])
