"""A figure as one HTML file that opens anywhere, offline."""

import plotly.graph_objects as go


def standalone_html(figure: go.Figure) -> bytes:
    # Inside the app, Plotly's default theme holds placeholder colours that only Streamlit knows.
    themed = go.Figure(figure).update_layout(template="plotly_white")
    page: str = themed.to_html(
        include_plotlyjs=True, auto_play=False, config={"displaylogo": False}
    )
    return page.encode()
