from hypothesis import given
from hypothesis import strategies as st

from core import Example
from core.formats.files import read_bytes
from core.formats.tables.delimited import write_csv
from core.workspace import example_edits
from core.workspace.entries import Edit

words = st.text("abcé ,", min_size=1, max_size=12).map(str.strip).filter(bool)


@given(st.dictionaries(words, words | st.just(""), min_size=1, max_size=5), st.booleans())
def test_a_description_column_describes_and_declares_intents(described, with_example):
    rows = [("", intent, description) for intent, description in described.items()]
    rows += [("hello there", rows[0][1], "")] * with_example
    if with_example and not rows[0][2]:  # an intent with examples needs no declaring
        del described[rows[0][1]]
    reading = read_bytes(write_csv(["Text", "Intent", "Description"], rows), "a.csv")
    assert {intent: text for text, intent in reading.descriptions} == described
    assert (len(reading.examples), reading.skipped) == (with_example, [])


def test_a_column_of_remarks_on_single_rows_is_ignored():
    content = b"text,intent,description\nhi,greet,from Monday\nhello,greet,checked\nbye,leave,new\n"
    assert read_bytes(content, "a.csv").descriptions == []


def test_descriptions_follow_a_rename_and_come_back_with_undo(project):
    described = [Example("wants money back", "refund"), Example("", "track")]
    project.apply(
        example_edits.describing(project.entries(), Edit("describing"), described, only=True)
    )
    entries = project.entries()
    project.apply(example_edits.renaming(entries, "renaming", "refund", "return"))
    assert project.recipe().descriptions == (("wants money back", "return"), ("", "track"))
    # A file that only names an intent does not wipe its description.
    project.apply(
        example_edits.describing(
            project.entries(), Edit("import"), [Example("", "return")], only=False
        )
    )
    project.undo(project.history().undo)
    assert (project.entries().descriptions, project.entries().examples) == (described, [])


def test_an_intent_that_is_merged_away_does_not_live_on_by_name(project):
    one, other = Example("send it back", "return"), Example("money back", "refund")
    adding = example_edits.adding(project.entries(), "adding", [one, other])
    project.apply(
        example_edits.describing(
            project.entries(), adding, [Example("a return", "return")], only=True
        )
    )
    project.apply(example_edits.renaming(project.entries(), "merging", "return", "refund"))
    assert project.entries().intents == ["refund"]
