"""A table is read in the layout that it has, or the reader asks. The samples are model-written."""

import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core import TenshotError
from core.formats.files import read_bytes, read_pasted
from core.formats.reading import LAYOUTS, AmbiguousFileError, ReadOptions

GROUPS = {
    "book": ["a table for two", "can we come at eight", "reserve a seat, please"],
    "menu": ["what do you serve", "is there any fish", "show me the desserts"],
    "bill": ["we would like to pay", "do you take cards", "split it in half"],
}
ROWS = [(text, intent) for intent, texts in GROUPS.items() for text in texts]
REPLIES = {name: f"One moment, and a waiter will come to help with “{name}”." for name in GROUPS}
NUMBERED = [[number, *row] for number, row in enumerate(ROWS, 1)]
TABLES = [
    ROWS,
    [row[::-1] for row in ROWS],
    NUMBERED,
    [["LABEL", "Utterance"], *(row[::-1] for row in ROWS)],
    [["Nr", "Gast sagt", "Anliegen"], *NUMBERED],
    [list(GROUPS), *zip(*GROUPS.values(), strict=True)],
    [[intent, *texts] for intent, texts in GROUPS.items()],
    [[intent, REPLIES[intent], *texts] for intent, texts in GROUPS.items()],
    [[intent, *texts, REPLIES[intent]] for intent, texts in GROUPS.items()],
]
seeded = settings(max_examples=100, deadline=None, derandomize=True)


def read(rows, separator=",", encoding="utf-8", **options):
    csv.writer(buffer := io.StringIO(), delimiter=separator).writerows(rows)
    return read_bytes(buffer.getvalue().encode(encoding), "a.csv", ReadOptions(**options))


@seeded
@given(
    st.sampled_from(TABLES),
    st.sampled_from([[], [["Our bot"], []], [["Examples", ""]]]),
    st.sampled_from(",;\t|"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.integers(0, 10),
)
def test_a_table_reads_the_same_however_it_was_saved(table, title, separator, encoding, gap):
    rows = [*title, *table[:gap], ["", ""], *table[gap:]]
    assert read(rows, separator, encoding).examples == ROWS


@pytest.mark.parametrize("title", [["Our bot", "May 2026"], ["Draft", "checked"]])
@pytest.mark.parametrize("table", TABLES)
def test_a_title_of_two_cells_is_skipped_or_a_question(table, title):
    try:
        reading = read([title, *table], ";")
    except AmbiguousFileError as error:
        assert error.option == "header"
        reading = read([title, *table], ";", header="yes")
    assert reading.examples == ROWS


def test_a_header_in_other_words_is_certain_under_a_title():
    reading = read([["Phrases"], ["What guests say", "What they need"], *ROWS])
    assert (reading.examples, [row.content for row in reading.skipped]) == (ROWS, ["Phrases"])
    assert "What guests say" in reading.notes[0]


def test_a_first_example_with_an_odd_intent_is_not_taken_for_the_header():
    rows = [
        ["Our bot", "May"],
        ["Nr", "Gast sagt", "Anliegen"],
        [0, "good day", "Greet"],
        *NUMBERED,
    ]
    assert read(rows).examples == [("good day", "Greet"), *ROWS]
    spaced = "\n".join("; ".join(map(str, row)) for row in rows)
    assert read_bytes(spaced.encode(), "a.csv").examples == [("good day", "Greet"), *ROWS]


def test_the_shared_tables_give_their_examples(shared):
    for path in (shared / "cases" / "tables").iterdir():
        examples = read_bytes(path.read_bytes(), path.name).examples
        assert [intent for _, intent in examples] == ["track"] * 3 + ["refund"] * 3 + ["hours"] * 3


def test_replies_without_a_header_are_read_or_a_question():
    assert read(TABLES[-1]).replies == read(TABLES[-2]).replies == REPLIES
    rows = [[intent, f"Ask about the {intent}.", *texts] for intent, texts in GROUPS.items()]
    with pytest.raises(AmbiguousFileError, match=r"holds replies.*--layout"):
        read(rows)
    assert read(rows, layout="row-per-intent-with-reply").examples == ROWS
    assert len(read(rows, layout="row-per-intent").examples) == 12


@pytest.mark.parametrize("line", [',"', '",', '"'])
def test_a_quotation_mark_in_an_empty_row_is_ignored(line):
    for body in (f"hi,a\nbye,b\n{line}\n", f"hi,a\n{line}\nbye,b\n"):
        reading = read_bytes(f"text,intent\n{body}".encode(), "a.csv")
        assert reading.examples == [("hi", "a"), ("bye", "b")]


@seeded
@given(
    st.lists(st.lists(st.sampled_from(["", "a", "7", "text", "reply", "b c d."]), max_size=4)),
    st.sampled_from([None, *LAYOUTS]),
    st.sampled_from([None, "yes", "no"]),
)
def test_any_table_gives_examples_or_a_clear_error(rows, layout, header):
    try:
        assert read(rows, layout=layout, header=header).examples
    except TenshotError as error:
        assert ";" in str(error)


@seeded
@given(st.permutations(ROWS), st.sampled_from([", ", ",", "\t", ";"]), st.sampled_from([1, -1]))
def test_pasted_lines_read_in_either_order(rows, separator, step):
    for lines in (rows, [("Text", "Intent"), *rows]):
        assert read_pasted("\n".join(separator.join(row[::step]) for row in lines)).examples == rows


def test_one_pasted_line_is_read_or_a_question():
    assert read_pasted("book_table, for two").examples == [("for two", "book_table")]
    assert read_pasted("hi, greet").examples == [("hi", "greet")]
    for line in ("thanks, thank you", "book_table, for two, please"):
        with pytest.raises(TenshotError, match="which part is the intent; paste"):
            read_pasted(line)
    assert read_pasted("text, intent\nthanks, thank you").examples == [("thanks", "thank you")]
