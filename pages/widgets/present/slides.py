"""Draw slides that follow a sentence from the audience, and then show when augmentation helps."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

import streamlit as st

from core.augment.variant import accepted
from core.examples.example import Example, intents_of, rows_by_intent
from core.examples.samples import SAMPLES, TEACHING_SAMPLE
from core.figures.augmentation import augmentation_figure, point_out
from core.figures.experiments import method_colours
from core.figures.lessons import sentences_html
from core.figures.style import Colours, intent_colours, text_width
from core.jobs.job import Job
from core.jobs.task_names import tasks
from core.lab.lessons import CURE, FOOLED, HABIT, WITH_HABIT, LessonResult, lesson_data
from core.lab.results import standings
from core.maps.layout import mapped_examples
from core.maps.nearness import landing_place
from core.model.prediction import Neighbour, Prediction
from core.recipe import Recipe
from core.workspace.project import Project
from core.workspace.runs import Run

from ..augment import mixer, operations
from ..common import session, steps, text, waiting
from ..lab.source import Source, of_sample
from ..map import maps
from ..test import answer

MAX_SENTENCE = 120  # what fits on a slide
LONG_SENTENCE = 60  # past this, its variants take two lines each
CHIP_LETTERS, CHIP_GAP = 340, 5  # what fits above the box
RANKED_SHOWN = 3


@dataclass(frozen=True)
class Presentation:
    """Every slide is drawn from these examples and the audience's sentence."""

    project: Project
    source: Source
    sentence: str

    @cached_property
    def recipe(self) -> Recipe:
        return session.recipe(self.project) if self.source.is_project else Recipe()

    @cached_property
    def examples(self) -> list[Example]:
        return list(dict.fromkeys(self.source.examples))

    @cached_property
    def colours(self) -> Colours:
        return session.colours(self.source.examples)

    @cached_property
    def run(self) -> Run | None:
        """Return the project's open run, if it was trained on these very examples."""
        run = session.open_run(self.project)
        # A run also learns from model-labelled examples, which the slides leave out.
        learned = None if self.source.is_project else self.examples
        return run if run and steps.is_current(run, learned) else None

    def nearest(self, examples: list[Example]) -> list[Neighbour]:
        waiting.for_encoder(self.recipe)
        return waiting.result_of(
            tasks.nearest_before_training, examples, self.recipe, self.sentence
        )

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
        on_change=lambda: st.session_state.update(slide="2"),
    )
    if not presentation.run:
        presentation.unsaved_answer("")  # trains while the speaker talks


def reword(presentation: Presentation) -> None:
    examples = presentation.examples
    spoken = Example(presentation.sentence, presentation.nearest(examples)[0].intent)
    rows = waiting.result_of(tasks.four_operations, spoken, examples, presentation.recipe)
    size = "long" if text_width(presentation.sentence) > LONG_SENTENCE else ""
    note = "Tenshot’s guards would drop what is struck out." * any(row.objection for row in rows)
    st.html(
        f'<div class="{size}">{operations.operations_html(spoken.text, rows)}'
        f'<p class="lead">This is EDA, as published. {note}</p></div>'
    )


def blend(presentation: Presentation) -> None:
    examples = presentation.examples
    intent = presentation.nearest(examples)[0].intent
    by_intent = rows_by_intent(example.intent for example in examples)
    rows = by_intent[intent] if len(by_intent[intent]) > 1 else max(by_intent.values(), key=len)
    name = text.intent(examples[rows[0]].intent, presentation.colours)
    st.html(f'<p class="lead">MixEmb puts a new point between two examples of {name}</p>')
    mixer.show([examples[row] for row in rows], examples, presentation.recipe, font_size=24)


def place(presentation: Presentation) -> None:
    examples, recipe = presentation.examples, presentation.recipe
    rejected = presentation.project.rejections() if presentation.source.is_project else frozenset()
    drawn = mapped_examples(examples)
    variants = accepted(waiting.variants_of(drawn, examples, recipe).mapped, rejected)
    layout = waiting.wait_for(waiting.map_job(examples, variants, recipe))
    rows = [drawn.index(Example(row.text, row.intent)) for row in presentation.nearest(drawn)]
    figure = augmentation_figure(layout, presentation.colours, nearest=rows)
    point_out(figure, landing_place(layout.positions[rows]), presentation.sentence)
    figure.update_layout(height=520, legend_font_size=19, sliders=[{"font": {"size": 19}}])
    figure.update_traces(textfont_size=16, selector={"mode": "text"})
    maps.play(figure, f"slide {presentation.sentence}", "A map of the examples")
    _habit_lesson()  # runs while the speaker talks


def predict(presentation: Presentation) -> None:
    st.html(f'<div class="quote">{text.typed(presentation.sentence)}</div>')
    if run := presentation.run:
        prediction = waiting.result_of(tasks.answer, run.model, presentation.sentence).prediction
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


def mislead(presentation: Presentation) -> None:
    sample, result = SAMPLES[TEACHING_SAMPLE], waiting.wait_for(_habit_lesson())
    st.html(
        f'<p class="lead">In the sample “{sample.title}”, we gave each intent’s examples the same '
        "opening words. New messages with those words now often go to that intent.</p>"
        + _sentences(result, HABIT)
        + _sentences(result, FOOLED)
    )


def cure(presentation: Presentation) -> None:
    result = waiting.wait_for(_habit_lesson())
    plan = result.experiment
    st.html(
        '<p class="lead">With copies like these, that message gets its right intent.</p>'
        + _sentences(result, CURE)
    )
    table = standings(plan, result.outcomes)
    rows = ((row.contender.title, row.accuracy, f"{row.accuracy:.0%}") for row in table)
    text.bars(rows, method_colours(plan))
    st.html(
        f'<p class="faint">Share right of {len(plan.data.test)} new messages, over {plan.seeds} runs of '
        f"a small model. Exchanging gains {table[-1].gain_in_words}.</p>"
    )


def _habit_lesson() -> Job[LessonResult]:
    data = lesson_data(of_sample(TEACHING_SAMPLE).data)
    return session.preview(tasks.lesson, "habits", WITH_HABIT, data)


def _sentences(result: LessonResult, role: str) -> str:
    colours = intent_colours(intents_of(result.experiment.data.examples))
    return sentences_html([row for row in result.sentences if row.role == role], colours)


SLIDES: list[tuple[str, Callable[[Presentation], None]]] = [
    ("What would you say to it?", ask),
    ("One sentence becomes several", reword),
    ("Two meanings blend into a new one", blend),
    ("Similar meanings sit together", place),
    ("The trained model answers", predict),
    ("A habit can fool the model", mislead),
    ("The right variants cure it", cure),
]
