"""Draw what a lesson shows after its run, in the Lab and in the lessons file alike."""

from html import escape

import plotly.graph_objects as go

from ..augment.variant import Variant
from ..lab.lessons import LessonResult, ShownSentence
from ..lab.results import standings
from .augmentation import augmentation_figure
from .experiments import curriculum_figure, method_colours, standings_figure, standings_html
from .replay import replay_figure
from .sentences import intent_html, variant_html
from .style import Colours

PREDICT_FIRST = "Choose an answer to see what happened."
RIGHT_GUESS, WRONG_GUESS = "You predicted it.", "You predicted something else."


def lesson_figure(result: LessonResult, colours: Colours, *, is_narrow: bool = False) -> go.Figure:
    plan, table = result.experiment, standings(result.experiment, result.outcomes)
    if result.map:
        figure = augmentation_figure(result.map, colours)
    elif replay := table[0].runs[0].replay:
        margin, losses = plan.contenders[0].recipe.margin, table[0].runs[0].losses
        figure = replay_figure(replay, losses, margin, colours, is_narrow=is_narrow)
    elif plan.curves:
        return curriculum_figure(plan, table)
    else:
        return standings_figure(table, method_colours(plan)).update_layout(height=280)
    return figure.update_layout(sliders=[{"x": 0.34, "len": 0.56}]) if is_narrow else figure


def finding_html(result: LessonResult) -> str:
    return f'<p class="finding"><b>{escape(result.answer)}.</b> {escape(result.finding)}</p>'


def evidence_html(result: LessonResult, colours: Colours) -> str:
    """Return the real sentences, the table of a race, and how the run was made."""
    plan = result.experiment
    trial, is_race = plan.queue[0], plan.kind == "race"
    method = f"It ran on {len(trial.training)} examples, with a small model that is quick to train"
    if is_race:
        method += f", {plan.seeds} times for each method. Each run was tested on "
        method += f"{len(trial.held_out)} messages. A point is one message in a hundred"
    table = standings_html(plan, standings(plan, result.outcomes)) if is_race else ""
    return f'{sentences_html(result.sentences, colours)}{table}<p class="faint">{method}.</p>'


def sentences_html(sentences: list[ShownSentence], colours: Colours) -> str:
    cells = []
    for role, text, intent, remark, source in sentences:
        words = variant_html(Variant(source or text, text, intent, ""))
        label = " · ".join(filter(None, [intent_html(intent, colours), escape(remark)]))
        cells.append(f'<b>{role}</b><div>{words}<div class="faint">{label}</div></div>')
    return f'<div class="sentences">{"".join(cells)}</div>'
