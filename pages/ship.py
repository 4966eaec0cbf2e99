import streamlit as st

from pages.widgets.common import private_details, session, steps
from pages.widgets.common.scored_run import score_run
from pages.widgets.ship import data_files, example_files, report, shipping

project = steps.begin(steps.SHIP)
entries, run = project.entries(), session.open_run(project)
if run:
    steps.name_run(project, run)
    steps.warn_if_outdated(run, entries.examples)
with st.container():
    private_details.show(project, entries)

cards = st.container()
with st.container(border=True):
    st.subheader("Your texts", anchor=False)
    files = st.container(horizontal=True)
with files:
    example_files.button(project, entries)
    data_files.project_file(project)
if run is None:
    with cards:
        steps.ready_run(project)  # says what to do first, and stops
    st.rerun()  # a run has finished this moment

for_colleague, for_engineer = cards.columns(2, gap="small", border=True)
with for_engineer:
    st.subheader("The model, for an engineer", anchor=False)
    st.markdown(
        "One folder that gives the same answers and replies as here, and runs without Tenshot. "
        "Its README has the score, and shows how to call it."
    )
    shipping.export(project, run, entries)
    shipping.trained_model(run, entries)
shipping.student(project, run, entries)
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

with for_colleague:  # last, as it may wait for the test set's answers
    st.subheader("A report, for a colleague", anchor=False)
    st.markdown(
        "One page that opens offline and prints: the score, the worst confusions, "
        "what is missing, the map and the intents."
    )
    scored = score_run(run, entries)
    measured = report.measure(project, entries, scored)
    report.score_line(measured)
    findings, is_reading = data_files.log_findings(project, run)
    if not is_reading:
        report.button(project, entries, scored, measured, findings)
with files:
    if entries.test_set:
        data_files.test_results(project, entries, scored)
    if findings:
        data_files.answered_log(project, findings)
