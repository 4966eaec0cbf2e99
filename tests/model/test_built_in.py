from datetime import date, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import TenshotError
from core.examples.entities import BUILT_IN, EntityPattern
from core.model.built_in import find_built_in
from core.model.patterns import check_pattern, find_patterns

PIECES = (
    "5 1,250.50 - $ € pm may 3rd of one twenty friday : / . @ a.com 12/05/2027 in days é 🙂 \ud800"
)


def found_in(text, kinds=BUILT_IN):
    spans = find_built_in(text, kinds)
    return [(kind, text[a:b], value or text[a:b]) for kind, a, b, value in spans]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("🙂 twenty-one mugs and 3 plates", [("number", "twenty-one", "21"), ("number", "3", "3")]),
        ("set it to -5, or 0.125", [("number", "-5", "-5"), ("number", "0.125", "0.125")]),
        ("I want the blue one, order AB-1234 or #77", []),
        ("send $1,250.50 now", [("amount", "$1,250.50", "1250.50 $")]),
        ("es kostet 1.234,50 €", [("amount", "1.234,50 €", "1234.50 €")]),
        ("fifty dollars", [("amount", "fifty dollars", "50 $")]),
        ("2 pounds of beans", [("number", "2", "2")]),
        ("Monday, 3rd of May 2027 at 5:30pm", [("date", "Monday, 3rd of May 2027", "2027-05-03"), ("time", "5:30pm", "17:30")]),  # noqa: E501
        ("May the twenty-first, 2030", [("date", "May the twenty-first, 2030", "2030-05-21")]),
        ("by 25/12/2027", [("date", "25/12/2027", "2027-12-25")]),
        ("by 2027-03-04", [("date", "2027-03-04", "2027-03-04")]),
        ("by 12/05/2027", [("date", "12/05/2027", "12/05/2027")]),
        ("at seven am or 5 o'clock", [("time", "seven am", "07:00"), ("time", "5 o'clock", "5 o'clock")]),
        ("may I sit in the sun", []),
        ("I'm Jo.9@Mail.example.org.", [("email", "Jo.9@Mail.example.org", "jo.9@mail.example.org")]),
    ],
)  # fmt: skip
def test_values_are_found_with_no_marking(text, expected):
    assert found_in(text) == expected


def test_a_day_is_counted_from_today_in_the_direction_of_the_sentence():
    def day(text):
        [(_, _, value)] = found_in(text)
        return date.fromisoformat(value)

    assert day("come tomorrow") == date.today() + timedelta(1)
    assert day("I ordered it on friday") <= date.today() <= day("I need it on friday")


def test_only_the_chosen_kinds_are_given_and_a_dates_number_is_none():
    assert found_in("4 seats on 3 May", ["number"]) == [("number", "4", "4")]


@given(st.lists(st.sampled_from([*PIECES.split(), " ", " "])).map("".join) | st.text())
def test_spans_lie_in_the_text_and_apart(text):
    spans = find_built_in(text, BUILT_IN)
    edges = [edge for span in spans for edge in (span.start, span.end)]
    assert edges == sorted(edges) and all(0 <= edge <= len(text) for edge in edges)


def test_a_pattern_finds_whole_words_in_any_case():
    text = "🙂 ab-12345, not AB-123456"
    [span] = find_patterns(text, [EntityPattern("order", r"^[A-Z]{2}-\d{5}$")])
    assert (span.entity, text[span.start : span.end]) == ("order", "ab-12345")


def test_a_pattern_that_would_backtrack_for_ever_answers():
    assert not find_patterns("a" * 10_000 + "!", [EntityPattern("x", "(a+)+b")])


@pytest.mark.parametrize("pattern", ["(", r"\d*", r"(?<=x)\d", "(a{1000}){1000}", "a" * 2000])
def test_a_pattern_that_cannot_be_used_is_refused(pattern):
    with pytest.raises(TenshotError, match="The pattern"):
        check_pattern(pattern)
