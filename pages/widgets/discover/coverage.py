"""How much of the log each intent would answer."""

import streamlit as st

from core.discovery.findings import Findings
from core.discovery.log_map import LogMap
from core.figures.log_map import log_figure
from core.figures.style import Colours

from ..common import text

LISTED = 200


def shares(findings: Findings, colours: Colours) -> None:
    answered, refused = st.columns(2)
    answered.metric("Answered", text.percent(1 - findings.refused), help="Rightly or not.")
    refused.metric("Refused", text.percent(findings.refused), help="With “none of these”.")
    listed = list(findings.coverage.items())[:LISTED]
    largest = listed[0][1] or 1
    with st.container(height=330 if len(listed) > 8 else "content", border=False):
        text.bars(((name, s / largest, text.percent(s)) for name, s in listed), colours)


def draw_map(findings: Findings, layout: LogMap, colours: Colours) -> None:
    with st.container(border=True, key="map"):
        figure = log_figure(layout, colours)
        st.plotly_chart(figure, config={"displayModeBar": False}, alt="A map of the messages")
    note = "Hover over a point to read it."
    if findings.missing:
        note += " A grey name with a question mark may be a missing intent."
    if len(layout.messages) < findings.distinct:
        note += f" The map shows a sample of {len(layout.messages):,} messages."
    st.caption(note)
