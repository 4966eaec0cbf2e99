"""On the Train page, the user starts a run, watches it, and compares it with earlier ones."""

from functools import partial

import streamlit as st

from core.recipe import EVERYDAY_PRESETS, MAX_SEED
from core.workspace.runs import Status, list_runs
from pages.widgets.common import controls, session, steps
from pages.widgets.common.measuring import score_run
from pages.widgets.train import comparison, run_history, run_views, verdict

PRESET_CAPTIONS = [
    "The quicker one. Right for most projects.",
    "Six times slower. In our tests, it was a little better only with over 70 intents.",
]

project = steps.begin(steps.TRAIN)
steps.ready_examples(project, names_suffice=True)
entries, settings, recipe = session.entries(project), project.settings(), session.recipe(project)
runs = list_runs(project)
active = [run for run in runs if run.status == Status.ACTIVE]
finished = session.open_run(project)


with controls.row(gap="medium"):
    label, kind = ("Train again", "secondary") if finished else ("Train", "primary")
    start, icon = partial(session.train, project), ":material/play_arrow:"
    controls.button(label, start, type=kind, icon=icon, disabled=bool(active), width=170)
    with st.container(gap="xsmall"):
        run_views.name_hardware()
    if finished and not active:
        steps.link(steps.TEST, "Next: Test")

with st.container():
    steps.note_language(project, recipe)
    if runs and not active:
        run_views.explain_unfinished(runs[0])
with st.container():
    if active:
        run_views.show_training(active[-1])
    elif finished:
        steps.warn_if_outdated(finished)
        history = finished.history()
        chart, side = st.columns(run_views.COLUMNS, gap="medium")
        with chart:
            run_views.show_map(finished, history.map, history.additions)
        with side:
            verdict.show(project, entries, finished, history)
        comparison.with_previous(project, entries, score_run(finished, entries))
        with st.expander("Details", icon=":material/monitoring:", key="details", on_change="rerun"):
            if st.session_state["details"]:
                run_views.details(finished, history)
    else:
        run_views.stages()

with st.expander("Advanced", icon=":material/tune:"):
    left, middle, right = st.columns(3, gap="large")
    left.radio(
        "Preset",
        EVERYDAY_PRESETS,
        captions=PRESET_CAPTIONS,
        **session.setting(project, "preset", settings.get("preset", "fast")),
    )
    middle.text_input(
        "Another encoder",
        placeholder=recipe.encoder.rpartition("/")[2],
        help="The encoder is the pretrained model that reads texts. Give a Hugging Face name or a "
        "local folder. It also judges synonyms, so a few variants may change with it.",
        **session.setting(project, "encoder", settings.get("encoder") or ""),
    )
    middle.selectbox(
        "Device",
        ["auto", "cuda", "mps", "cpu"],
        help="**auto** trains on an NVIDIA GPU (cuda), else an Apple GPU (mps), else the processor. "
        "The model then answers on the processor, unless you name a GPU here.",
        **session.setting(project, "device", project.device()),
    )
    right.number_input(
        "Seed",
        0,
        MAX_SEED,
        help="Fixes every random choice: the same examples and seed give the same model.",
        **session.setting(project, "seed", recipe.seed),
    )

if runs:
    run_history.show(project, runs, finished, entries)
