"""Read an uploaded file, and ask the user when it is ambiguous."""

from dataclasses import replace
from typing import Any

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from core.errors import TenshotError
from core.formats.decoding import ENCODINGS, OTHER_ENCODINGS
from core.formats.files import read_bytes
from core.formats.reading import (
    CELL_LINES,
    HEADERS,
    LAYOUTS,
    AmbiguousFileError,
    Reading,
    ReadOptions,
)

from . import session, text

HEADER_CHOICES = {
    answer: f"{answer.capitalize()}, {meaning}" for answer, meaning in HEADERS.items()
}


def read_upload(
    label: str, key: str, *, labelled: bool = True, test_set: bool = False
) -> Reading | None:
    upload = st.file_uploader(label, key=key)
    if upload is None:
        return None
    options = replace(_overrides(upload.file_id), test_set=test_set)
    while True:
        outcome = _read(upload.file_id, options, labelled, upload)
        if isinstance(outcome, Reading):
            if sentences := outcome.first_warnings:
                st.warning("\n\n".join(map(text.as_markdown, sentences)), icon=":material/warning:")
            return outcome
        if not isinstance(outcome, AmbiguousFileError):
            text.error(str(outcome))
            return None
        answer = st.selectbox(
            text.as_markdown(f"{outcome.cause}. Which is right?"),
            outcome.choices,
            index=None,
            format_func=outcome.describe,
            key=f"{upload.file_id}_{options}_{outcome.option}",
        )
        if answer is None:
            return None
        answered: dict[str, Any] = {outcome.option: answer}
        options = replace(options, **answered)


def _overrides(file_id: str) -> ReadOptions:
    def choose(label: str, choices: dict[str, str]) -> str | None:
        return st.selectbox(
            label,
            choices,
            index=None,
            format_func=choices.__getitem__,
            placeholder="Detect",
            key=f"{file_id}_{label}",
        )

    def name(label: str) -> str | None:
        typed = st.text_input(label, placeholder="A header or a number", key=f"{file_id}_{label}")
        return typed.strip() or None

    with st.popover("Read it differently", icon=":material/tune:", type="tertiary"):
        left, right = st.container(width=560).columns(2)  # one would not fit a small screen
        with left:
            options = ReadOptions(
                header=choose("Is the first row a header?", HEADER_CHOICES),
                text_column=name("Text column"),
                intent_column=name("Intent column"),
            )
        with right:
            return replace(
                options,
                encoding=choose("Encoding", ENCODINGS | OTHER_ENCODINGS),
                layout=choose(
                    "Layout", {key: layout.capitalize() for key, layout in LAYOUTS.items()}
                ),
                cell_lines=choose("A cell with several lines is", CELL_LINES),
            )


@st.cache_resource(max_entries=8, ttl=session.CACHE_SECONDS, show_spinner="Reading the file…")
def _read(
    file_id: str, options: ReadOptions, labelled: bool, _upload: UploadedFile
) -> Reading | TenshotError:
    try:
        return read_bytes(_upload.getvalue(), _upload.name, options, labelled=labelled)
    except TenshotError as error:
        return error
