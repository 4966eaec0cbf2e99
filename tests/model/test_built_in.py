import csv
from datetime import date, datetime, timedelta
from random import Random
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import TenshotError
from core.examples.entities import BUILT_IN
from core.model.built_in import find_built_in
from core.model.values.grammar import ValueParser
from core.model.values.moment import parse_moment

NOW = datetime(2026, 6, 10, 9, 15)  # a Wednesday
PIECES = (
    "5 1,250.50 - $ € pm may 3rd of one twenty friday : / . @ a.com 12/05/2027 in days é 🙂 \ud800"
)


def found_in(text, kinds=BUILT_IN):
    spans = find_built_in(text, kinds, NOW)
    return [(kind, text[a:b], value or text[a:b]) for kind, a, b, value in spans]


def values_in(text, kind, now=NOW):
    spans = find_built_in(text, BUILT_IN, now)
    return [value or text[a:b] for found, a, b, value in spans if found == kind]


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


@pytest.mark.parametrize(
    ("kind", "text", "expected"),
    [
        ("amount", "a loan of 3 million euros", "3000000 €"),
        ("amount", "about £2.5k", "2500 £"),
        ("amount", "half a billion yen", "500000000 ¥"),
        ("amount", "only $.50", "0.50 $"),
        ("amount", "only $0.5", "0.5 $"),
        ("amount", "12 000 € a year", "12000 €"),
        ("amount", "30usd", "30 USD"),
        ("amount", "C$20", "20 CAD"),
        ("amount", "seven dollars and five cents", "7.05 $"),
        ("amount", "2 $5 notes", "5 $"),
        ("number", "my code is nine oh two one oh", "90210"),
        ("number", "lend me 5 grand", "5000"),
        ("number", "agent 007", "007"),
        ("number", "two and a half dozen", "30"),
        ("ordinal", "the twenty-third floor", "23"),
        ("ordinal", "I'll take the second", "2"),
        ("time", "8:15 tonight", "20:15"),
        ("time", "tonight at 8", "20:00"),
        ("time", "at 6 tomorrow morning", "06:00"),
        ("time", "a quarter to 1 in the afternoon", "12:45"),
        ("time", "for 4 half past 7 pm", "19:30"),
        ("time", "at ten to six pm", "17:50"),
        ("time", "six oh five am", "06:05"),
        ("time", "2 at night", "02:00"),
        ("time", "in an hour and a half", "10:45"),
        ("date", "the 4th", "2026-07-04"),
        ("date", "send 2000 tomorrow", "2026-06-11"),
        ("date", "tomorrow in first class", "2026-06-11"),
        ("date", "June 12, Friday", "2026-06-12"),
        ("date", "June 10", "2026-06-10"),
        ("date", "next month on the 20th", "2026-07-20"),
        ("date", "two weeks after Friday", "2026-06-26"),
        ("date", "the day before yesterday", "2026-06-08"),
        ("date", "next Monday", "2026-06-15"),
        ("date", "Feb 29", "2028-02-29"),
        ("date", "next week", "2026-06-15/2026-06-21"),
        ("date", "this weekend", "2026-06-13/2026-06-14"),
        ("date", "February 2028", "2028-02-01/2028-02-29"),
        ("duration", "an hour and a half", "PT1H30M"),
        ("duration", "90 minutes", "PT1H30M"),
        ("duration", "2 weeks and 3 days", "P17D"),
        ("duration", "18 months", "P1Y6M"),
    ],
)
def test_a_phrase_is_read_whole(kind, text, expected):
    assert values_in(text, kind) == [expected]


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        ("number", "two thirds"),
        ("number", "a quarter of a million"),
        ("number", "nineteen ninety"),
        ("amount", "ten dollars fifty"),
        ("amount", "$5-10"),
        ("time", "7:30"),
        ("time", "ten to six pm"),
        ("time", "5pm EST"),
        ("time", "1530 hours"),
        ("date", "4 July 85"),
        ("date", "in 2 weeks' time on Friday"),
        ("date", "April 31"),
        ("date", "Wednesday"),  # today, or in a week
        ("date", "next Friday"),  # in two days, or in nine
        ("date", "Monday, 12 June"),  # which is a Friday
        ("date", "the first Monday of March"),
        ("date", "the end of next month"),
        ("date", "every Friday"),
        ("date", "Tuesday of the following week"),
        ("date", "Easter next year"),
        ("date", "next week to the end of June"),
        ("number", "4 out of 5"),
        ("date", "in 3 business days"),
        ("duration", "2-3 days"),
    ],
)
def test_an_unclear_phrase_keeps_all_its_words(kind, text):
    assert found_in(text) == [(kind, text, text)]


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        ("amount", "the parcel weighs about 12 pounds"),
        ("date", "on the 3rd floor"),
        ("time", "good morning, 2 please"),
        ("duration", "twice a day"),
        ("duration", "I am 30 years old"),
        ("ordinal", "wait a second"),
        ("ordinal", "first thing, please"),
    ],
)
def test_a_look_alike_is_not_found(kind, text):
    assert values_in(text, kind) == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I ordered it on friday", "2026-06-05"),
        ("my parcel arrived on friday", "2026-06-05"),
        ("I need a refund for what I bought on friday", "2026-06-05"),
        ("I need it delivered on friday", "2026-06-12"),
        ("I was hoping to come on friday", "2026-06-12"),
        ("I booked a table for friday", "2026-06-12"),
        ("a guided tour on friday", "2026-06-12"),
        ("I checked in and leave on friday", "friday"),
    ],
)
def test_a_day_is_counted_in_the_direction_of_the_sentence(text, expected):
    assert values_in(text, "date") == [expected]


@pytest.mark.parametrize(
    ("kind", "text", "expected"),
    [
        ("date", "July 3-9", ["2026-07-03", "2026-07-09"]),
        ("date", "between the 28th and the 2nd of August", ["2026-07-28", "2026-08-02"]),
        ("date", "Dec 28 to Jan 3", ["2026-12-28", "2027-01-03"]),
        ("date", "Tuesday to Thursday", ["2026-06-16", "2026-06-18"]),
        ("date", "I was away from Monday to Thursday", ["2026-06-01", "2026-06-04"]),
        ("date", "May 7 2027 to May 3 2027", ["May 7 2027", "May 3 2027"]),
        ("date", "move it from July 7 to July 3", ["2026-07-07", "2026-07-03"]),  # not a range
        ("time", "from 11 to 1pm", ["11:00", "13:00"]),
        ("time", "2-4 pm", ["14:00", "16:00"]),
        ("time", "from 7 to 9 tonight", ["19:00", "21:00"]),
        ("time", "10pm until 2", ["22:00", "02:00"]),
    ],
)
def test_the_ends_of_a_range_complete_each_other(kind, text, expected):
    assert values_in(text, kind) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ich möchte 1.000 Stück", [("number", "1.000", "1000")]),
        ("1.000", []),
        ("bitte am 3.5.2027 um 17:30", [("time", "17:30", "17:30")]),
        ("10:30 Uhr abends", []),
        ("um 5 am Montag", [("number", "5", "5")]),
        ("es sind zweihundert Euro", [("amount", "zweihundert Euro", "200 €")]),
        ("son $ 3 millones", [("amount", "$ 3 millones", "$ 3 millones")]),
        ("Los Angeles to Las Vegas April 3", [("date", "April 3", "2027-04-03")]),
    ],
)  # fmt: skip
def test_another_language_gets_no_english_reading(text, expected):
    assert found_in(text) == expected


def test_the_shared_cases_are_read(shared):
    with (shared / "cases/values.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    assert rows
    for row in rows:
        spans = find_built_in(row["text"], BUILT_IN, datetime(2027, 1, 2, 12))
        values = [span.value for span in spans if span.entity == row["kind"]]
        assert "|".join(values) == row["expected"], row["text"]


def test_only_the_chosen_kinds_are_given_and_a_dates_number_is_none():
    assert found_in("4 seats on 3 May", ["number"]) == [("number", "4", "4")]


@pytest.mark.parametrize(
    ("kind", "value"), [("time", "09:25"), ("duration", "PT10M"), ("number", "10")]
)
def test_a_length_of_time_serves_whichever_kind_is_chosen(kind, value):
    assert [found[2] for found in found_in("in ten minutes", [kind])] == [value]


def test_with_no_moment_the_local_clock_counts():
    before = date.today()
    [value] = values_in("come tomorrow", "date", None)
    assert before <= date.fromisoformat(value) - timedelta(1) <= date.today()


def test_hours_from_now_pass_a_change_of_the_clocks():
    now = datetime(2026, 3, 29, 1, 30, tzinfo=ZoneInfo("Europe/Berlin"))
    assert values_in("in 2 hours", "time", now) == ["04:30"]


@pytest.mark.parametrize(
    ("written", "tomorrow"),
    [
        ("2026-06-10", "2026-06-11"),
        ("2026-06-10T23:30-08:00", "2026-06-11"),
        ("2026-06-10T23:30[Asia/Tokyo]", "2026-06-11"),
        ("2026-06-10T23:30Z[Asia/Tokyo]", "2026-06-12"),
    ],
)
def test_a_moment_counts_in_its_zone(written, tomorrow):
    assert values_in("tomorrow", "date", parse_moment(written)) == [tomorrow]


def test_a_zone_alone_is_the_present_there():
    assert parse_moment("Asia/Tokyo").utcoffset() == timedelta(hours=9)


@pytest.mark.parametrize(
    "written", ["", "soon", "Europe", "10/06/2026", "0001-01-01", "2026-06-10[Mars/Olympus]"]
)
def test_a_bad_moment_is_refused(written):
    with pytest.raises(TenshotError, match="give a moment"):
        parse_moment(written)


def assert_in_order(text):
    spans = find_built_in(text, BUILT_IN, NOW)
    edges = [edge for span in spans for edge in (span.start, span.end)]
    assert edges == sorted(edges) and all(0 <= edge <= len(text) for edge in edges), text


@given(st.lists(st.sampled_from([*PIECES.split(), " ", " "])).map("".join) | st.text())
def test_spans_lie_in_the_text_and_apart(text):
    assert_in_order(text)


def test_any_run_of_the_grammars_words_is_survived():
    words = (
        "0 1 12 31 99 2027 999999 0000-01-01 9999-12-31 1.000 .5 7:30 24:00 3rd one oh twenty half "
        "a and to from in of the past quarter million k $ cents pm tonight night may feb friday "
        "next last week years hours ago after - , ٣ um"
    ).split()
    random = Random(0)
    for _ in range(2000):
        assert_in_order(" ".join(random.choices(words, k=random.randint(1, 9))))


def test_a_range_of_dates_never_ends_before_it_starts():
    days = (
        "Monday, next Tuesday, tomorrow, yesterday, the 3rd, the 31st, Feb 29, 1 January, "
        "Dec 30, June 9, 3 May 2026, 2027-01-15, Friday the 12th, in two weeks"
    ).split(", ")
    random, read = Random(0), 0
    for _ in range(1000):
        text = "{} from {} to {}".format(
            random.choice(["book", "I was away"]), *random.sample(days, 2)
        )
        spans = find_built_in(text, ["date"], NOW + timedelta(random.randrange(365)))
        if len(ends := [span.value for span in spans if span.value]) == 2:
            read += 1
            assert ends[0] <= ends[1], text
    assert read > 100


@pytest.mark.parametrize("piece", ["1 ", "one ", "2 million and ", "the 3rd of May to ", "1 hour "])
def test_the_work_grows_with_the_length_and_no_faster(piece, monkeypatch):
    calls, matches = [], ValueParser.matches
    monkeypatch.setattr(ValueParser, "matches", lambda *given: calls.append(1) or matches(*given))
    find_built_in(piece * 50, BUILT_IN, NOW)
    short = len(calls)
    find_built_in(piece * 200, BUILT_IN, NOW)
    assert len(calls) - short < 5 * short
