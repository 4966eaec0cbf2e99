"""Turn data into Plotly figures and HTML, with pure functions."""
