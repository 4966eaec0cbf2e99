"""Download the examples for a spreadsheet or a chatbot platform."""

import streamlit as st

from core.augment.variant import accepted
from core.errors import TenshotError
from core.examples.example import Example
from core.formats.writing import DESCRIPTIONS_LEFT_OUT, FORMATS
from core.text.language import main_language
from core.workspace.entries import TEST, TRAINING, Entries
from core.workspace.project import Project

from ..common import text, waiting
from .shipping import DOWNLOAD, download

PART_NAMES = {TRAINING: "Examples", TEST: "Test set"}


def button(project: Project, entries: Entries) -> None:
    if parts := [part for part in PART_NAMES if entries.of_part(part)]:
        label = " or ".join(PART_NAMES[part] for part in parts).capitalize()
        if st.button(label, icon=DOWNLOAD):
            _dialog(project, entries, parts)


@st.dialog("For a spreadsheet or a platform")
def _dialog(project: Project, entries: Entries, parts: list[str]) -> None:
    part = parts[0]
    if len(parts) > 1:
        part = st.radio(
            "Texts",
            parts,
            format_func=PART_NAMES.__getitem__,
            horizontal=True,
            label_visibility="collapsed",
        )
    examples, can_augment = entries.of_part(part), part == TRAINING
    chosen = FORMATS[st.selectbox("Format", FORMATS, format_func=lambda key: FORMATS[key].title)]
    language = "en"
    if chosen.names_language:
        language = main_language([example.text for example in examples])
        language = st.text_input("Language code", language, max_chars=12).strip() or language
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
            replies = entries.replies if can_augment else {}
            data, changes = chosen.write(examples, project.name, language, replies)
    except TenshotError as error:
        text.error(str(error))
        return
    if can_augment and entries.descriptions:
        changes = [*changes, DESCRIPTIONS_LEFT_OUT]
    if drafted := entries.count_model_written(examples, part):
        changes = [*changes, f"The mark on model-written texts is left out: {drafted:,} have it."]
    if changes:
        listed = "".join(f"\n- {text.as_markdown(change)}" for change in changes)
        st.warning(f"**To suit this format, the file differs from your project:**\n{listed}")
    count = text.counted(len(examples), "example" if can_augment else "test message")
    name = text.file_name(project.name, "_test" * (part == TEST) + chosen.suffix)
    download(f"Download {count}", data, name, "primary")
