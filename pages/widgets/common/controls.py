"""Streamlit's widgets as several pages use them."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import streamlit as st

DOWNLOAD_ICON = ":material/download:"


def view_switch(label: str, views: Iterable[str], key: str | None = None, **options: Any) -> str:
    """Show a row of views, which starts on the first, and return the chosen one."""
    names = list(views)
    options |= {"key": key, "label_visibility": "collapsed"}
    return str(st.segmented_control(label, names, default=names[0], required=True, **options))


def download(label: str, data: bytes | Callable[[], bytes], name: str, **options: Any) -> None:
    st.download_button(label, data, name, icon=DOWNLOAD_ICON, on_click="ignore", **options)


def frame(rows: Iterable[Any], columns: Sequence[str] | None = None, dtype: Any = None) -> Any:
    """Return the rows as a DataFrame. pandas loads only here, as it would delay the first screen."""
    import pandas as pd

    return pd.DataFrame(rows, columns=columns, dtype=dtype)


def table(rows: Iterable[Any], columns: Sequence[str], **options: Any) -> Any:
    """Show the rows as a table that cannot be edited, and return any selection in it."""
    return st.dataframe(frame(rows, columns), hide_index=True, **options)
