import streamlit as st

from pages.widgets.common import steps
from pages.widgets.ship import shipping

project = steps.begin(steps.SHIP)
run = steps.ready_run(project)
entries = project.entries()
steps.name_run(project, run)
steps.warn_if_outdated(run, entries.examples)

left, right = st.columns(2, gap="medium")
with left.container(border=True, height="stretch"):
    st.subheader("Export for production", anchor=False)
    st.markdown(
        "One folder that gives the same answers as here, on ONNX Runtime, without torch. "
        "Its model card lists the intents and the measured quality, and shows how to call it."
    )
    shipping.export(project, run, entries)
with right.container(border=True, height="stretch"):
    st.subheader("A tiny model", anchor=False)
    st.markdown(
        "A **student** of a few MB, with no transformer, learns to copy your classifier from "
        "real messages. It is much faster, and less accurate."
    )
    shipping.student(project, run)

with st.container(border=True):
    st.subheader("Serve it", anchor=False)
    st.markdown(
        "Unzip any of these, and start a web service. It also answers at Rasa’s `/model/parse`, "
        "and documents itself at `/docs`."
    )
    st.code(
        "tenshot serve tenshot-export\n"
        'curl http://127.0.0.1:8000/predict --json \'{"text": "a message"}\'',
        language="bash",
    )
    shipping.model_download(run, "Download the trained model as it is", kind="tertiary")
