"""Download the examples for a spreadsheet or a chatbot platform."""

import streamlit as st

from core.augment.variant import accepted
from core.errors import TenshotError
from core.examples.example import Example
from core.formats.writing import DESCRIPTIONS_LEFT_OUT, FORMATS
from core.text.language import main_language
from core.workspace.entries import TEST, TRAINING
from core.workspace.project import Project

from ..common import text, waiting


@st.dialog("Export the examples")
def show(project: Project, examples: list[Example], *, can_augment: bool) -> None:
    chosen = FORMATS[st.selectbox("Format", FORMATS, format_func=lambda key: FORMATS[key].title)]
    language = "en"
    if chosen.names_language:
        language = main_language([example.text for example in examples])
        language = st.text_input("Language code", language, max_chars=12).strip() or language
    entries = project.entries()
    suggested = entries.model_labelled if can_augment else []
    caution = "The file cannot mark them, so a check of it would count them as yours."
    if suggested and st.checkbox("Include the model-labelled examples", help=caution):
        examples = [*examples, *suggested]
    try:
        if can_augment and st.checkbox("Include the accepted EDA variants"):
            # Written for all the examples, as in Augment: each one's variants depend on the rest.
            written = waiting.variants(entries.examples, project.recipe())
            sources = set(examples)
            examples = examples + [
                Example(one.text, one.intent)
                for one in accepted(written, project.rejections())
                if (one.source, one.intent) in sources
            ]
        with st.spinner("Writing the file…"):
            data, changes = chosen.write(examples, project.name, language)
    except TenshotError as error:
        text.error(str(error))
        return
    if can_augment and project.descriptions():
        changes = [*changes, DESCRIPTIONS_LEFT_OUT]
    if drafted := entries.count_model_written(examples, TRAINING if can_augment else TEST):
        changes = [*changes, f"The mark on model-written texts is left out: {drafted:,} have it."]
    if changes:
        listed = "".join(f"\n- {text.as_markdown(change)}" for change in changes)
        st.warning(f"**To suit this format, the file differs from your project:**\n{listed}")
    st.download_button(
        f"Download {text.counted(len(examples), 'example')}",
        data,
        text.file_name(project.name, chosen.suffix),
        type="primary",
        icon=":material/download:",
        on_click="ignore",
    )
