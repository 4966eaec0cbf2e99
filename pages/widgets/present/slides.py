"""Five slides that follow one sentence from the audience to a prediction."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

import streamlit as st

from core.augment.variant import accepted
from core.examples.example import Example, intents_of
from core.figures.augmentation import augmentation_figure, point_out
from core.figures.style import Colours, text_width
from core.jobs.interface import MIX_STEPS, AudienceExample, tasks
from core.jobs.worker import Job
from core.model.prediction import Prediction
from core.recipe import Recipe
from core.workspace.project import Project
from core.workspace.runs import Run

from ..augment import variant_list
from ..common import session, steps, text, waiting
from ..lab.source import Source
from ..map import maps
from ..test import answer

MAX_SENTENCE = 120  # what fits on a slide
LONG_SENTENCE = 60  # past this, its variants take two lines each
CHIP_LETTERS, CHIP_GAP = 340, 5  # what fits above the box
VARIANTS_SHOWN, NEIGHBOURS_SHOWN, RANKED_SHOWN = 5, 2, 3


@dataclass(frozen=True)
class Presentation:
    project: Project
    source: Source
    sentence: str

    @cached_property
    def recipe(self) -> Recipe:
        return self.project.recipe() if self.source.is_own else Recipe()

    @cached_property
    def examples(self) -> list[Example]:
        return list(dict.fromkeys(self.source.examples))

    @cached_property
    def colours(self) -> Colours:
        return session.colours(self.source.examples)

    @cached_property
    def run(self) -> Run | None:
        """The project's own model, if it was trained on these very examples."""
        run = session.open_run(self.project)
        # A run also learns from model-labelled examples, which the slides leave out.
        learned = self.project.entries().examples if self.source.is_own else self.examples
        return run if run and steps.is_current(run, learned) else None

    def spoken(self) -> AudienceExample:
        waiting.wait_for(session.jobs().download(self.recipe.encoder))
        job = session.preview(tasks.audience_example, self.examples, self.recipe, self.sentence)
        return waiting.wait_for(job)

    def unsaved_answer(self, sentence: str) -> Job[Prediction]:
        return session.preview(tasks.answer_unsaved, self.examples, self.recipe, sentence)


def ask(presentation: Presentation) -> None:
    intents = intents_of(presentation.examples)
    widths = accumulate(text_width(name) + CHIP_GAP for name in intents)
    shown = max(1, sum(width <= CHIP_LETTERS for width in widths))
    chips = [text.intent(name, presentation.colours) for name in intents[:shown]]
    more = [f"and {len(intents) - shown} more"] * (len(intents) > shown)
    st.html(
        f'<p class="lead">This chatbot knows {len(intents)} intents, from '
        f'{len(presentation.examples):,} examples.</p><div class="chips">{"".join(chips + more)}</div>'
    )
    st.text_input(
        "A sentence from the audience",
        placeholder="Type a sentence and press Enter",
        max_chars=MAX_SENTENCE,
        label_visibility="collapsed",
        key="sentence",
        persist_state="session",
        on_change=lambda: st.session_state.update(slide=1),
    )
    if not presentation.run:
        presentation.unsaved_answer("")  # trains while the speaker talks


def reword(presentation: Presentation) -> None:
    _quote(presentation.sentence)
    variants = presentation.spoken().variants[:VARIANTS_SHOWN]
    rows = "".join(map(variant_list.as_html, variants)) or "No word of it can safely change."
    size = "long" if text_width(presentation.sentence) > LONG_SENTENCE else ""
    st.html(f'<div class="{size}">{rows}</div>')


def blend(presentation: Presentation) -> None:
    spoken = presentation.spoken()
    weight = st.session_state.get("slide_weight", 0.5)
    st.html(
        f'<div class="parents"><b>{weight:.0%}</b>{text.typed(presentation.sentence)}'
        f"<b>{1 - weight:.0%}</b>{text.typed(spoken.partner.text)}</div>"
    )
    step = 1 / MIX_STEPS
    st.slider(
        "Share",
        0.0,
        1.0,
        0.5,
        step,
        key="slide_weight",
        label_visibility="collapsed",
        format="percent",
    )
    others = [
        one
        for one in presentation.examples
        if one.text not in (presentation.sentence, spoken.partner.text)
    ]
    job = session.preview(
        tasks.mix_neighbours,
        others,
        presentation.recipe,
        (presentation.sentence, spoken.partner.text),
    )
    st.html('<p class="lead">A mix has no words. These real sentences are nearest to it:</p>')
    nearest = waiting.wait_for(job)[round(weight * MIX_STEPS)]
    text.neighbours(nearest[:NEIGHBOURS_SHOWN], presentation.colours)


def place(presentation: Presentation) -> None:
    spoken = presentation.spoken()
    others = [one for one in presentation.examples if one.text != presentation.sentence]
    rejected = presentation.project.rejections() if presentation.source.is_own else frozenset()
    variants = [
        *spoken.variants,
        *accepted(waiting.variants(others, presentation.recipe), rejected),
    ]
    examples = [spoken.example, *others]
    job = waiting.map_job(examples, variants, presentation.recipe)
    layout = waiting.wait_for(job)
    figure = point_out(
        augmentation_figure(layout, presentation.colours),
        layout.positions[0],
        presentation.sentence,
    )
    figure.update_layout(height=550, legend_font_size=19, sliders=[{"font": {"size": 19}}])
    figure.update_traces(textfont_size=16, selector={"mode": "text"})
    with st.container(key="map"):
        st.plotly_chart(figure, config={"displayModeBar": False})
        maps.autoplay()


def predict(presentation: Presentation) -> None:
    _quote(presentation.sentence)
    if run := presentation.run:
        prediction = waiting.explanation(run, presentation.sentence).prediction
    else:
        waiting.wait_for(presentation.unsaved_answer(""))
        prediction = waiting.wait_for(presentation.unsaved_answer(presentation.sentence))
    answer.verdict(prediction, presentation.colours)
    if prediction.intent is None:
        reason = (
            "says what is not wanted" if prediction.parts.negated else "is too unlike the examples"
        )
        st.html(f'<p class="lead">The sentence {reason}. If the model had to choose:</p>')
    answer.confidences(prediction, presentation.colours, RANKED_SHOWN)


def _quote(sentence: str) -> None:
    st.html(f'<div class="quote">{text.typed(sentence)}</div>')


SLIDES: list[tuple[str, Callable[[Presentation], None]]] = [
    ("What would you say to it?", ask),
    ("One sentence becomes several", reword),
    ("Two meanings blend into a new one", blend),
    ("Similar meanings sit together", place),
    ("The trained model answers", predict),
]
