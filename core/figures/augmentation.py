"""Draw the map that plays originals → plus EDA → plus MixEmb."""

from collections.abc import Collection, Sequence

import numpy as np
import plotly.graph_objects as go

from ..examples.example import rows_by_intent
from ..maps.layout import AugmentationMap
from ..recipe import ORIGINALS, PLUS_MIXEMB, STAGE_NAMES, STAGES
from ..vectors import Vectors
from . import cluster_parts as parts
from .cluster_parts import KINDS
from .labels import MANY_INTENTS
from .style import ACCENT, GREY, Colours, plot_text, translucent


def augmentation_figure(
    layout: AugmentationMap,
    colours: Colours,
    focus: Collection[str] = (),
    stage_names: Sequence[str] = STAGE_NAMES,
    nearest: Sequence[int] = (),
) -> go.Figure:
    """Return the map. A typed message is drawn too, if `nearest` has the rows nearest to it."""
    corpus, places = layout.corpus, layout.positions
    texts, intents, stage_of = len(corpus.readable), corpus.row_intents, corpus.stages
    hovers = [plot_text(text) for text in corpus.readable]
    hovers += [f"{w:.0%} {hovers[a]}<br>{1 - w:.0%} {hovers[b]}" for a, b, w in corpus.mixes]
    # Each point waits, unseen, on its parent until its stage comes.
    names = np.arange(len(corpus.texts), texts)
    larger_parents = (a if w >= 0.5 else b for a, b, w in corpus.mixes)
    parents = np.array([*corpus.origins, *names, *larger_parents])
    kind_of = stage_of.copy()
    kind_of[names] = len(KINDS) - 1

    shown = np.array([not focus or intent in focus for intent in intents])
    kinds = [np.flatnonzero(shown & (kind_of == kind)) for kind in range(len(KINDS))]
    present = [kind for kind, rows in enumerate(kinds) if len(rows)]
    origins, count = np.array(corpus.origins), len(set(focus or intents))
    clusters = {}  # a variant counts as a stray only if its original does
    for intent, members in rows_by_intent(corpus.intents).items():
        if shown[members[0]]:
            rows = np.array(members)
            originals = rows[rows < corpus.originals]
            core = originals[parts.core_of(places[originals], count)]
            clusters[intent] = rows[np.isin(origins[rows], core)]
    for row in names[shown[names]]:  # an intent without examples is its name alone
        clusters.setdefault(intents[row], np.array([row]))
    scale = parts.marker_scale(shown.sum(), count)
    padding = 0.018 * scale * float(np.ptp(places[shown], axis=0).max() + 0.1)
    is_roomy = count <= MANY_INTENTS
    mixes = [corpus.mixes[row - texts] for row in kinds[PLUS_MIXEMB] if is_roomy]
    fading = 1 if is_roomy else 0.6
    opacities = [kind.opacity * (1 if kind.stage == ORIGINALS else fading) for kind in KINDS]
    neighbours = places[list(nearest)]
    # The names stay put, clear of where the clusters will grow to.
    grown = [places[rows] for rows in clusters.values()]
    named = parts.name_places(list(clusters), grown, places[shown], neighbours)

    def frame(stage: int) -> list[parts.Trace]:
        now = np.where((stage_of <= stage)[:, None], places, places[parents])
        gap = [np.nan, np.nan]
        lines = parts.coordinates([[places[a], places[b], gap] for a, b, _ in mixes])
        return [
            *(parts.outline(now[rows], padding) for rows in clusters.values()),
            lines | {"opacity": float(stage == PLUS_MIXEMB)},
            *(
                parts.coordinates(now[kinds[n]])
                | parts.with_opacity(KINDS[n].name, opacities[n] * (KINDS[n].stage <= stage))
                for n in reversed(present)
            ),
            named,
            *parts.message_places(neighbours),
        ]

    styles = [parts.outline_style(colours[intent]) for intent in clusters]
    line = {"color": translucent(GREY, 0.25 * scale**2), "width": 0.7}
    styles.append({"mode": "lines", "line": line} | parts.QUIET)
    for kind in reversed(present):  # originals are drawn last, on top
        name, symbol, size, *_ = KINDS[kind]
        labels, words = ([values[row] for row in kinds[kind]] for values in (intents, hovers))
        ids = kinds[kind].tolist()
        styles.append(parts.markers(name, symbol, size * scale, labels, words, colours, ids))
    styles += [parts.name_style(list(clusters), colours), *parts.message_styles(nearest)]
    legend = [parts.legend_entry(*KINDS[kind][:2]) for kind in present]
    frames = {stage_names[stage]: frame(stage) for stage in STAGES if len(kinds[stage])}
    return parts.animated(styles, frames, legend, places[shown])


def point_out(figure: go.Figure, place: Vectors, text: str) -> go.Figure:
    """Label one point from beside the map, where the label covers nothing."""
    (left, right), (bottom, top) = figure.layout.xaxis.range, figure.layout.yaxis.range
    x, y = map(float, place)
    return figure.update_layout(margin_r=310).add_annotation(
        x=x,
        y=y,
        ax=right + 0.03 * (right - left),
        ay=(bottom + top) / 2,
        axref="x",
        ayref="y",
        xanchor="left",
        align="left",
        text=plot_text(text, 23, 14),
        font={"color": "white", "size": 20},
        bgcolor=ACCENT,
        borderpad=8,
        arrowcolor=ACCENT,
        arrowwidth=3,
        standoff=6,
    )
