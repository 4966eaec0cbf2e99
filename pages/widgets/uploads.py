"""An upload box that reads its file, and asks when the file is ambiguous."""

from dataclasses import replace

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from core.errors import TenshotError
from core.examples.files import read_bytes
from core.examples.reading import AmbiguousFileError, Reading, ReadOptions

from . import text


def read_upload(label: str, key: str, *, labelled: bool = True) -> Reading | None:
    upload = st.file_uploader(label, key=key)
    if upload is None:
        return None
    options = ReadOptions()
    while True:
        outcome = _read(upload.file_id, options, labelled, upload)
        if isinstance(outcome, Reading):
            return outcome
        if not isinstance(outcome, AmbiguousFileError):
            text.error(str(outcome))
            return None
        answer = st.selectbox(
            f"{outcome.cause}. Which is it?",
            outcome.choices,
            index=None,
            format_func=outcome.describe,
            key=f"{upload.file_id}_{options}_{outcome.option}",
        )
        if answer is None:
            return None
        options = replace(options, **{outcome.option: answer})


@st.cache_resource(max_entries=8, ttl="1h", show_spinner="Reading the file…")
def _read(
    file_id: str, options: ReadOptions, labelled: bool, _upload: UploadedFile
) -> Reading | TenshotError:
    try:
        return read_bytes(_upload.getvalue(), _upload.name, options, labelled=labelled)
    except TenshotError as error:
        return error
