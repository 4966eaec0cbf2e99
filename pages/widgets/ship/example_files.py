"""Download the examples as a new file, or written into the file that was imported."""

from functools import partial
from pathlib import PurePath

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.augment.variant import accepted
from core.errors import TenshotError
from core.evaluation.scores import split_overlap
from core.examples.entities import Marked
from core.formats.into.content import Content
from core.formats.writing import FORMATS, ExportFormat, lost_descriptions
from core.model.traffic import MODEL, as_examples
from core.text.language import main_language
from core.workspace import originals
from core.workspace.entries import TEST, TRAINING, Entries
from core.workspace.originals import KeptFile
from core.workspace.project import Project

from ..common import controls, session, text, waiting

TITLE = "For a spreadsheet or a platform"
PART_NAMES = {TRAINING: "Examples", TEST: "Test set"}
COLUMNS = ["Change", "Intent", "Before", "After"]
ROW_HEIGHT, ROWS_SHOWN = 35, 4.5  # half a row shows that there are more


def offer_download(project: Project, entries: Entries) -> None:
    if parts := [part for part in PART_NAMES if entries.of_part(part)]:
        label = " or ".join(PART_NAMES[part] for part in parts).capitalize()
        if st.button(label, icon=controls.DOWNLOAD_ICON):
            kept = originals.kept_files(project)
            dialog = st.dialog(TITLE, width="large" if kept else "small")
            dialog(_choose)(project, entries, parts, kept)


def _choose(project: Project, entries: Entries, parts: list[str], kept: list[KeptFile]) -> None:
    part = parts[0]
    if len(parts) > 1:
        part = st.radio(
            "Texts",
            parts,
            format_func=PART_NAMES.__getitem__,
            horizontal=True,
            label_visibility="collapsed",
        )
    choices: list[KeptFile | str] = [*(kept if part == TRAINING else []), *FORMATS]
    settings = st.container(horizontal=bool(kept), vertical_alignment="bottom")
    chosen = settings.selectbox("Format", choices, format_func=_title)
    try:
        content = Content(entries.test_set, entries.test_annotations)
        if part == TRAINING:
            content = _chosen_content(project, entries, settings)
        if isinstance(chosen, str):
            _new_file(project, entries, part, FORMATS[chosen], content, kept)
        else:
            _updated_file(project, chosen, entries, content)
    except TenshotError as error:
        text.error(str(error))
        if not isinstance(chosen, str):
            _forget_button(project, chosen)


def _title(choice: KeptFile | str) -> str:
    if isinstance(choice, str):
        return FORMATS[choice].title
    return f"Your {choice.format} file, with your changes: {choice.name}"


def _chosen_content(project: Project, entries: Entries, settings: DeltaGenerator) -> Content:
    examples, labels = entries.human_examples, [label for label in entries.labels if label.intent]
    if labels and not settings.checkbox("Include the labelled messages", value=True):
        labels = []
    caution = "The file cannot mark them, so a check of it would count them as yours."
    has_model_labels = entries.model_labelled or any(label.source == MODEL for label in labels)
    if has_model_labels and settings.checkbox("Include the model-labelled examples", help=caution):
        examples = entries.examples
    else:
        labels = [label for label in labels if label.source != MODEL]
    examples = [*examples, *split_overlap(as_examples(labels), examples)[0]]
    content = Content(examples, entries.annotations, entries.replies, entries.descriptions)
    if settings.checkbox("Include the accepted EDA variants"):
        # Written for all the examples, as in Augment: each one's variants depend on the rest.
        written = waiting.all_variants(entries.examples, session.recipe(project)).variants
        variants, sources = accepted(written, project.rejections()), set(examples)
        content = content.with_rows(
            (Marked(variant.text, variant.spans), variant.intent)
            for variant in variants
            if (variant.source, variant.intent) in sources
        )
    return content


def _new_file(
    project: Project,
    entries: Entries,
    part: str,
    chosen: ExportFormat,
    content: Content,
    kept: list[KeptFile],
) -> None:
    examples, language = content.examples, "en"
    if chosen.names_language:
        language = main_language([example.text for example in examples])
        language = st.text_input("Language code", language, max_chars=12).strip() or language
    with st.spinner("Writing the file…"):
        data, changes = chosen.write(
            examples, project.name, language, content.replies, content.annotations
        )
    changes = [*changes, *lost_descriptions(content.descriptions, examples)]
    if drafted := entries.count_model_written(examples, part):
        changes = [*changes, f"The mark on model-written texts is left out: {drafted:,} have it."]
    if part == TRAINING and chosen.title in {file.format for file in kept}:
        st.warning(
            "This is a new file, without the rest of the bot that you imported. "
            "To update that bot, choose your own file above."
        )
    if changes:
        _warn_of("To suit this format, the file differs from your project:", changes)
    count = text.counted(len(examples), "example" if part == TRAINING else "test message")
    name = text.file_name(project.name, "_test" * (part == TEST) + chosen.suffix)
    controls.download(f"Download {count}", data, name, type="primary")


def _updated_file(project: Project, file: KeptFile, entries: Entries, content: Content) -> None:
    with st.spinner("Comparing with your file…"):
        updated = originals.write_back(project, file, entries, content)
    rest = "All else stays as it was." if updated.changes else "It is as you imported it."
    st.markdown(f"**{updated.summary}** {rest}")
    if updated.changes:
        height = int(ROW_HEIGHT * (1 + min(len(updated.changes), ROWS_SHOWN))) + 3
        controls.table(updated.changes, COLUMNS, height=height)
    if updated.warnings:
        _warn_of("Before you upload it:", updated.warnings)
    path = PurePath(file.name)
    with st.container(horizontal=True, horizontal_alignment="distribute"):
        name = text.file_name(path.stem, path.suffix)
        controls.download("Download the file", updated.data, name, type="primary")
        _forget_button(project, file)


def _warn_of(heading: str, sentences: list[str]) -> None:
    listed = "".join(f"\n- {text.as_markdown(sentence)}" for sentence in sentences)
    st.warning(f"**{heading}**\n{listed}")


def _forget_button(project: Project, file: KeptFile) -> None:
    with st.popover("Forget this file", type="tertiary"):
        st.markdown("Your examples stay, but they can no longer be written into this file.")
        if st.button("Forget it", key=session.key_for("forget_original", file)):
            session.submit(partial(originals.forget, project, file))
