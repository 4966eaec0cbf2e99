"""On the Ship page, the user downloads a report, the model or the texts."""

import streamlit as st

from pages.widgets.common import measuring, private_details, scoreboard, session, steps, waiting
from pages.widgets.common.measuring import score_run
from pages.widgets.ship import data_files, example_files, shipping

project = steps.begin(steps.SHIP)
entries, run = session.entries(project), shipping.offered_run(project)
if run:
    steps.warn_if_outdated(run)
with st.container():
    private_details.show(project, entries, run)

cards = st.container()
with st.container(border=True):
    st.subheader("Your texts", anchor=False)
    files = st.container(horizontal=True)
with files:
    example_files.offer_download(project, entries)
    data_files.project_file(project)
    if entries.labels:
        data_files.labels(project, entries)
if run is None:
    with cards:
        steps.ready_run(project)  # says what to do first, and stops
    st.rerun()  # a run has finished this moment

card = cards.container(border=True)
with card:
    if measurement := measuring.measure(project, entries, run):
        scoreboard.show_measurement(measurement)
    else:
        st.markdown("**It has no score yet.** Get one on **Improve**.")
for_colleague, for_engineer = cards.columns(2, gap="small", border=True)
with for_engineer:
    st.subheader("The model, for an engineer", anchor=False)
    st.markdown(
        "One folder that gives the same answers and replies as here, and runs without Tenshot. "
        "Its README has the score, and shows how to call it."
    )
    shipping.offer_export(run, entries, measurement)
    shipping.offer_trained_model(project, run, entries)
shipping.offer_student(project, run, entries)
with st.expander("Serve a model on the web", icon=":material/dns:"):
    st.markdown(
        "Unzip any of the models, and start a web service. It also answers at Rasa’s "
        "`/model/parse`, and documents itself at `/docs`."
    )
    st.code(
        "tenshot serve tenshot-export\n"
        'curl http://127.0.0.1:8000/predict --json \'{"text": "a message"}\'',
        language="bash",
    )

with for_colleague:
    st.subheader("A report, for a colleague", anchor=False)
    st.markdown(
        "One page that opens offline and prints: the score, the worst confusions, "
        "what is missing, the map and the intents."
    )
    findings, is_reading = waiting.log_findings(project, run)
    if not is_reading:
        data_files.report(project, entries, run, measurement, findings)
with files:
    if entries.test_set:
        data_files.test_results(project, entries, score_run(run, entries))
    if findings:
        data_files.answered_log(project, findings)
if measurement:
    with card:  # last, as it may have to open other runs' models
        scoreboard.compare_versions(project, entries, run, measurement)
