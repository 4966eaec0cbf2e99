import streamlit as st

from core.evaluation.check import TOO_FEW, can_estimate
from core.examples.example import intents_of
from core.recipe import EVERYDAY_PRESETS, MAX_SEED
from core.workspace.runs import Status, list_runs
from pages.widgets.common import session, steps, text
from pages.widgets.train import run_history, run_views

PRESET_CAPTIONS = [
    "The quicker one. Right for most projects.",
    "A larger encoder, and several times slower.",
]

project = steps.begin(steps.TRAIN)
examples = steps.ready_examples(project, names_suffice=True)
entries, settings, recipe = project.entries(), project.settings(), project.recipe()
runs = list_runs(project)
active = [run for run in runs if run.status == Status.ACTIVE]
finished = session.open_run(project)


with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
    st.button(
        "Train again" if finished else "Train",
        type="secondary" if finished else "primary",
        icon=":material/play_arrow:",
        disabled=bool(active),
        on_click=session.action(lambda: session.train(project)),
        width=170,
    )
    intents = text.counted(len(intents_of(examples, recipe.descriptions)), "intent")
    summary = f"{text.counted(len(examples), 'example')} of {intents}"
    run_views.hardware(summary)
    if finished and not active:
        steps.link(steps.TEST, "Next: Test")

steps.say_language(project, recipe)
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

with st.container():
    if active:
        run_views.live(active[-1])
    else:
        if runs:
            run_views.explain_unfinished(runs[0])
        if finished:
            steps.warn_if_outdated(finished, examples)
            if not can_estimate(examples):
                st.info(TOO_FEW)
            with run_views.history(finished, examples):
                run_views.outcome(project, entries, finished)
        else:
            run_views.stages()
if runs:
    run_history.show(project, runs, finished, entries)
