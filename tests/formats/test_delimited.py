import pytest
from hypothesis import given
from hypothesis import strategies as st

from core import Example, TenshotError
from core.examples.samples import SAMPLES
from core.formats.files import read_bytes, read_file, read_pasted
from core.formats.reading import AmbiguousFileError, ReadOptions
from core.formats.tables.delimited import write_csv
from core.formats.writing import template

ROWS = [("Où est ma commande, déjà?", "track"), ("I want it back", "refund"), ("NA", "track")]
CLEAN = 'text,intent\n"Où est ma commande, déjà?",track\nI want it back,refund\nNA,track\n'
BODY = CLEAN.partition("\n")[2]


def read(text, encoding="utf-8", **options):
    return read_bytes(text.encode(encoding), "file.csv", ReadOptions(**options))


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        BODY,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\n\n,\n"),
        CLEAN.replace("\n", ",,\n"),
        CLEAN.replace('"', ""),
        CLEAN + "text,intent\n",
        "text, intent\n" + "".join(f'"{text}", "{intent}"\n' for text, intent in ROWS),
        " Utterance , LABEL \n" + BODY,
        "Training Phrases,Category\n" + BODY,
        "Our examples, spring edition\n\n" + CLEAN,
        "sep=;\ntext;intent\n" + "".join(f"{text};{intent}\n" for text, intent in ROWS),
        "".join(f"{intent}\t{text}\n" for text, intent in ROWS),
        "id|intent|notes|text\n" + "".join(f"{n}|{i}|seen|{t}\n" for n, (t, i) in enumerate(ROWS)),
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(text):
    assert read(text).examples == ROWS


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-32", "cp1252"])
def test_usual_encodings(encoding):
    assert read(CLEAN, encoding).examples == ROWS


def test_values_that_look_special_stay_text():
    rows = [(value, value) for value in ("NA", "None", "yes", "null", "007")]
    assert read_bytes(write_csv(Example._fields, rows), "a.csv").examples == rows


def test_a_label_that_looks_like_a_header_is_data():
    assert len(read("how are you,question\nwho is it,question\nbye now,end\n").examples) == 3
    assert read("how much is it,question\nthanks a lot,thanks").examples[0][1] == "question"


def test_incomplete_rows_are_listed_with_their_line():
    reading = read(CLEAN + "stray,\n,refund\n")
    assert reading.examples == ROWS
    assert [(row.place, row.content) for row in reading.skipped] == [
        ("Line 5", "stray"),
        ("Line 6", "refund"),
    ]


def test_an_open_quote_does_not_make_one_long_example():
    reading = read('text,intent\n"hi,a\nbye,b\n')
    assert (reading.examples, reading.notes[0][:6]) == ([("hi", "a"), ("bye", "b")], "Line 2")
    with pytest.raises(TenshotError, match="Line 2"):  # where the cell ends is anyone's guess
        read('intent,text\na,"hi\nthere "you" two"\nb,bye\n')


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize(
    ("typed", "text"),
    [
        ('"a "car park", please"', 'a "car park", please'),
        ('"say "hi", please"', 'say "hi", please'),
        ('"a 5" disk"', 'a 5" disk'),
        ('"a \\"car park\\" here"', 'a "car park" here'),
        ('"car park" nearby', '"car park" nearby'),
        ('"never closed', "never closed"),
        ('"a space after" ', "a space after"),
    ],
)
def test_a_stray_quote_reads_like_a_clean_file(typed, text, separator):
    rows = [("text", "intent"), ('"one, two"', "a"), (typed, "b"), ('"two\nlines"', "a")]
    for step in (1, -1):
        reading = read("\n".join(separator.join(row[::step]) for row in rows))
        assert reading.examples == [("one, two", "a"), (text, "b"), ("two\nlines", "a")]


def test_ambiguous_columns_name_the_flag():
    text = "question,message,intent\nhi there,hello you,a\nbye now,see you,b\n"
    with pytest.raises(AmbiguousFileError, match="--text-column"):
        read(text)
    assert read(text, text_column="Message").examples == [("hello you", "a"), ("see you", "b")]


def test_texts_need_no_labels_for_prediction():
    for content in (
        b"text\nhi, you\nbye\n",
        b"id,message\n1,hi, you\n2,bye\n".replace(b"hi, you", b'"hi, you"'),
    ):
        assert read_bytes(content, "a.csv", labelled=False).rows == [("hi, you", ""), ("bye", "")]


def test_pasted_lines():
    assert read_pasted("hi, how are you, greet\nsee you, bye").examples == [
        ("hi, how are you", "greet"),
        ("see you", "bye"),
    ]
    assert read_pasted("hi, you\n\nhello", "greet").examples == [
        ("hi, you", "greet"),
        ("hello", "greet"),
    ]


def test_no_downloaded_cell_runs_as_a_formula():
    rows = [("=1+1", "@a"), ("'=1", "-b"), ("'quoted'", "+c")]
    data = write_csv(Example._fields, rows)
    assert b"'=1+1,'@a" in data
    assert read_bytes(data, "a.csv").examples == rows


def test_the_template_and_the_samples_read():
    assert len(read_bytes(template(), "template.csv").examples) == 4
    for sample in SAMPLES.values():
        training, test = (
            read_file(sample.examples_file).examples,
            read_file(sample.test_file).examples,
        )
        assert len(test) == 3 * len(training) == 30 * len({example.intent for example in test})
        assert not set(training) & set(test)


@given(st.binary() | st.text(',;\t"\n a1=text').map(str.encode), st.booleans())
def test_any_bytes_give_rows_or_a_clear_error(data, labelled):
    try:
        assert all(row.text for row in read_bytes(data, "a.csv", labelled=labelled).rows)
    except TenshotError as error:
        assert ";" in str(error)
