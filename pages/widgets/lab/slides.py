"""Five slides that follow one sentence from the audience to a prediction."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import streamlit as st

from core.augment.variant import accepted
from core.examples.example import Example, intents_of
from core.figures.augmentation_map import augmentation_figure, point_out
from core.figures.style import Colours
from core.model.folder import stored_strictness
from core.model.prediction import Prediction
from core.training.recipe import Recipe
from core.workspace import lab_tasks, tasks
from core.workspace.project import Project
from core.workspace.runs import Run
from core.workspace.worker import Job

from .. import maps, session, steps, text, variant_list, waiting
from .source import Source

MAX_SENTENCE = 120  # what fits on a slide
INTENTS_SHOWN, VARIANTS_SHOWN, NEIGHBOURS_SHOWN, RANKED_SHOWN = 14, 5, 2, 3


@dataclass(frozen=True)
class Talk:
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
        return run if run and steps.is_current(run, self.examples) else None

    def heard(self) -> lab_tasks.Heard:
        studio = session.studio()
        waiting.wait_for(studio.preview(tasks.download, self.recipe.encoder))
        job = studio.preview(lab_tasks.hear, self.examples, self.recipe, self.sentence)
        return waiting.wait_for(job)

    def unsaved_answer(self, sentence: str) -> Job[Prediction]:
        preview = session.studio().preview
        return preview(lab_tasks.answer_unsaved, self.examples, self.recipe, sentence)


def ask(talk: Talk) -> None:
    intents = intents_of(talk.examples)
    chips = [text.intent(name, talk.colours) for name in intents[:INTENTS_SHOWN]]
    more = [f"and {len(intents) - INTENTS_SHOWN} more"] * (len(intents) > INTENTS_SHOWN)
    st.html(
        f'<p class="lead">This chatbot knows {len(intents)} intents, from '
        f'{len(talk.examples):,} examples.</p><div class="chips">{"".join(chips + more)}</div>'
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
    if not talk.run:
        talk.unsaved_answer("")  # trains while the speaker talks


def reword(talk: Talk) -> None:
    _quote(talk.sentence)
    variants = talk.heard().variants[:VARIANTS_SHOWN]
    st.html("".join(map(variant_list.as_html, variants)) or "No word of it can safely change.")


def blend(talk: Talk) -> None:
    heard = talk.heard()
    weight = st.session_state.get("slide_weight", 0.5)
    st.html(
        f'<div class="parents"><b>{weight:.0%}</b>{text.typed(talk.sentence)}'
        f"<b>{1 - weight:.0%}</b>{text.typed(heard.partner.text)}</div>"
    )
    step = 1 / tasks.MIX_STEPS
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
    others = [one for one in talk.examples if one.text not in (talk.sentence, heard.partner.text)]
    job = session.studio().preview(
        tasks.mix_neighbours, others, talk.recipe, talk.sentence, heard.partner.text
    )
    st.html('<p class="lead">A mix has no words. These real sentences are nearest to it:</p>')
    nearest = waiting.wait_for(job)[round(weight * tasks.MIX_STEPS)]
    text.neighbours(nearest[:NEIGHBOURS_SHOWN], talk.colours)


def place(talk: Talk) -> None:
    heard = talk.heard()
    others = [one for one in talk.examples if one.text != talk.sentence]
    rejected = talk.project.rejections() if talk.source.is_own else frozenset()
    variants = [*heard.variants, *accepted(waiting.variants(others, talk.recipe), rejected)]
    examples = [heard.example, *others]
    job = session.studio().preview(tasks.augmentation_map, examples, variants, talk.recipe)
    layout = waiting.wait_for(job)
    figure = point_out(
        augmentation_figure(layout, talk.colours), layout.positions[0], talk.sentence
    )
    figure.update_layout(height=530, legend_font_size=19, sliders=[{"font": {"size": 19}}])
    figure.update_traces(textfont_size=19, selector={"mode": "text"})
    with st.container(key="map"):
        st.plotly_chart(figure, config={"displayModeBar": False})
        maps.autoplay()


def predict(talk: Talk) -> None:
    _quote(talk.sentence)
    if run := talk.run:
        job = session.studio().preview(tasks.answer, run.folder, talk.sentence)
        prediction = waiting.wait_for(job)[0]
        intent = prediction.intent_at(stored_strictness(run.folder))
    else:
        waiting.wait_for(talk.unsaved_answer(""))
        prediction = waiting.wait_for(talk.unsaved_answer(talk.sentence))
        intent = prediction.intent
    verdict = text.intent(intent, talk.colours) if intent else "<b>None of these</b>"
    lead = (
        "" if intent else '<p class="lead">It is too unlike the examples. If it had to choose:</p>'
    )
    st.html(f'<div class="verdict">{verdict}</div>{lead}')
    ranked = prediction.ranking[:RANKED_SHOWN]
    text.bars(((name, share, text.percent(share)) for name, share in ranked), talk.colours)


def _quote(sentence: str) -> None:
    st.html(f'<div class="quote">{text.typed(sentence)}</div>')


SLIDES: list[tuple[str, Callable[[Talk], None]]] = [
    ("What would you say to it?", ask),
    ("One sentence becomes several", reword),
    ("Two meanings blend into a new one", blend),
    ("Similar meanings sit together", place),
    ("The trained model answers", predict),
]
