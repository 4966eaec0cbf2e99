import re

import plotly.graph_objects as go
from hypothesis import given
from hypothesis import strategies as st

from core.figures.replay import replay_figure
from core.figures.style import intent_colours, standalone_html, text_width, wrapped
from core.lab.outcome import Frame, Replay, ShownTriplet


@given(st.text("ab _", min_size=1).filter(str.strip), st.integers(4, 30), st.integers(1, 3))
def test_wrapped_text_fits_and_keeps_both_ends(text, width, lines):
    rows = wrapped(text, width, lines)
    assert len(rows) <= lines
    assert max(map(len, rows)) <= width
    start, cut, end = "".join(rows).replace(" ", "").partition("…")
    letters = text.replace(" ", "")
    assert start and letters.startswith(start) and letters.endswith(end)
    assert cut or start == letters
    assert not cut or len(text) > width * min(lines, 2)


def test_a_word_that_fits_on_a_line_is_not_broken():
    assert wrapped("Two cappuccinos to go", 15, 4) == ["Two cappuccinos", "to go"]
    assert wrapped("Two cappuccinos to go", 13, 4) == ["Two", "cappuccinos", "to go"]


def test_wide_letters_take_two_places():
    assert list(map(text_width, wrapped("注文" * 10, 20, 2))) == [20, 20]


def test_the_replays_sum_adds_up_as_printed():
    triplet = ShownTriplet(["a", "b", "c"], ["x", "x", "y"], [0, 1, 2], near=0.504, far=0.296)
    frame = Frame(0, [[0, 0], [0, 1], [1, 0]], [0, 1, 2], [3, 0, 0], triplet)
    replay = Replay(["a", "b", "c"], ["x", "x", "y"], [0, 0, 0], [3, 0, 0], [frame])
    figure = replay_figure(replay, [(1, 0.5)], 0.4, intent_colours("xy"))
    words = [trace.text for trace in figure.frames[0].data if trace.text][-1]
    assert words[0].startswith("<b>Step 0</b>")
    assert words[-1] == "Its loss: max(0, 0.50 − 0.30 + margin 0.4) = <b>0.60</b>"


def test_a_downloaded_figure_cannot_be_sent_to_plotlys_cloud():
    page = standalone_html(go.Figure())
    assert re.search(rb'"showSendToCloud": ?false', page[-3000:])
