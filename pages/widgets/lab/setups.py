"""Choose what to replay, race or sweep, learn how long it will take, and start it."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any, Literal

import streamlit as st

from core.errors import TenshotError
from core.lab import experiment
from core.lab.cost import LONG_SECONDS, in_words, seconds_for
from core.lab.methods import BASES, DEFAULT_RACE, FAMILIES, KNOBS, METHODS
from core.recipe import Recipe, in_language_of
from core.workspace.experiments import add_experiment
from core.workspace.project import Project

from ..common import controls, session, text
from . import results
from .source import Source

SCHEDULES = list(FAMILIES["Schedules"])
COMBINATIONS = "Combinations"
RATIOS = ("1:1:1", "2:1:1", "1:2:1", "1:1:2", "4:1:1")


def replay(project: Project, source: Source) -> None:
    with st.container(width=260):
        base, recipe = _base(source)
    with st.container(horizontal=True):
        method = _combination("replay", recipe)
    title = f"{METHODS[method.split('+')[1]].title}, {base}"
    _start(project, source, "Record", title, lambda: experiment.replay(source.data, recipe, method))


def race(project: Project, source: Source) -> None:
    with st.container(horizontal=True):
        base, recipe = _base(source)
        family = st.selectbox("Compare", [*FAMILIES, COMBINATIONS])
        seeds = _seeds()
    if family == COMBINATIONS:
        count = st.number_input("How many", 2, len(SCHEDULES), 2, width=160)
        methods = []
        for number in range(count):
            with st.container(horizontal=True):
                start = replace(recipe, schedule=SCHEDULES[number])
                methods.append(_combination(str(number), start, labelled=not number))
    else:
        methods = st.multiselect(
            "Methods; the first is the one to beat",
            FAMILIES[family],
            DEFAULT_RACE if family == "Augmenters" else list(FAMILIES[family]),
            format_func=lambda name: METHODS[name].title,
        )

    def plan() -> experiment.Experiment:
        return experiment.race(source.data, recipe, methods, seeds)

    _start(project, source, "Race", f"{family}, {base}", plan)


def sweep(project: Project, source: Source) -> None:
    with st.container(horizontal=True):
        base, recipe = _base(source)
        knob = st.selectbox("Vary", KNOBS, format_func=lambda name: KNOBS[name].title)
        typed = st.text_input("Values", _listed(KNOBS[knob].values), max_chars=200)
        seeds = _seeds()

    def plan() -> experiment.Experiment:
        values = _numbers(typed, KNOBS[knob].values)
        planned = experiment.sweep(source.data, recipe, knob, seeds, values)
        _describe_values(values, planned)
        return planned

    _start(project, source, "Sweep", f"{KNOBS[knob].title}, {base}", plan)


def _numbers(typed: str, usual: Sequence[float]) -> list[float]:
    """Return the typed values. “0,5” is a half, unless the setting takes only whole numbers."""
    words = [word.strip(",") for word in typed.replace(";", " ").split()]
    if any(value % 1 for value in usual):
        words = [re.sub(r"^(\d+),(\d+)$", r"\1.\2", word) for word in words]
    try:
        return [float(number) for word in words for number in word.split(",") if number]
    except ValueError as error:
        raise TenshotError(f"The values must be numbers, such as {_listed(usual)}.") from error


def _describe_values(typed: list[float], plan: experiment.Experiment) -> None:
    swept = list(dict.fromkeys(contender.value or 0 for contender in plan.contenders))
    words = f"The sweep tries {text.counted(len(swept), 'value')}: {_listed(swept)}."
    if len(set(typed)) < len(typed):
        words += " :orange[A repeated value counts once.]"
    if lowered := sorted(set(typed) - set(swept)):
        words += (
            f" :orange[No intent has more than {max(swept):g} examples to train on, "
            f"so that stands for {_listed(lowered)}.]"
        )
    st.caption(words)


def _listed(values: Iterable[float]) -> str:
    return ", ".join(f"{value:g}" for value in values)


def _base(source: Source) -> tuple[str, Recipe]:
    name = st.selectbox(
        "Recipe",
        BASES,
        format_func=lambda name: BASES[name].title,
        help="  \n".join(f"**{base.title}.** {base.summary}" for base in BASES.values()),
        key="lab_base",
        persist_state="session",
    )
    return f"{BASES[name].title} recipe", in_language_of(source.examples, BASES[name].recipe)


def _seeds() -> int:
    explanation = "How often each method runs. More runs tell smaller differences from luck."
    return st.number_input("Seeds", 2, experiment.MAX_SEEDS, 5, help=explanation, width=160)


def _combination(key: str, recipe: Recipe, *, labelled: bool = True) -> str:
    """Show a choice from each family, which starts on the recipe's, and return the method's name."""
    augmenter = "guarded" if recipe.augmenter == "guarded" else "eda-mixemb"
    usual = augmenter, recipe.schedule, recipe.negatives, recipe.pooling
    visibility: Literal["visible", "collapsed"] = "visible" if labelled else "collapsed"
    chosen = [
        st.selectbox(
            family.removesuffix("s") if family != "Negatives" else family,
            methods,
            list(methods).index(default),
            format_func=lambda name: METHODS[name].title,
            label_visibility=visibility,
            key=f"{key}_{family}_{default}",
        )
        for (family, methods), default in zip(FAMILIES.items(), usual, strict=True)
    ]
    ratio = st.selectbox(
        "Stage ratio",
        RATIOS,
        accept_new_options=True,
        label_visibility=visibility,
        key=f"{key}_ratio",
    )
    # What is as usual stays out of the name, apart from the augmenter and the schedule.
    unusual = [name for name in [*chosen[2:], ratio] if name and name not in (*usual, RATIOS[0])]
    return "+".join([*chosen[:2], *unusual])


def _start(
    project: Project,
    source: Source,
    verb: str,
    title: str,
    make_plan: Callable[[], experiment.Experiment],
) -> None:
    try:
        plan = make_plan()
        seconds = seconds_for(plan.queue)
    except TenshotError as error:
        st.warning(text.as_markdown(str(error)))
        return
    tested = "its test set" if plan.data.test else "a third of the examples, left out"
    duration = f"{text.counted(len(plan.queue), 'run')}: {in_words(seconds)} on two CPU cores"
    agreed = True
    if seconds > LONG_SECONDS:
        st.warning(f"This is long. {duration}.", icon=":material/schedule:")
        agreed = st.checkbox("Start it anyway; I can cancel and resume it")

    def start() -> None:
        started = add_experiment(project, f"{title}, on {source.title}", plan)
        session.jobs().run_experiment(project, started)
        st.session_state[results.choice_key(project, plan.kind)] = started.id

    with controls.row():
        style: dict[str, Any] = {"type": "primary", "icon": ":material/play_arrow:"}
        controls.button(verb, start, key="start_experiment", disabled=not agreed, **style)
        st.caption(
            f"{duration}. A run has {plan.queue[0].recipe.steps:,} steps, and is scored on {tested}."
        )
