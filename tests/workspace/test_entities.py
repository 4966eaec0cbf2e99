import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import TenshotError
from core.examples.entities import (
    Annotations,
    EntityPattern,
    ListedValue,
    Span,
    from_markup,
    join_pieces,
    to_markup,
    valid_spans,
)
from core.examples.example import Example
from core.examples.span_edits import reworded
from core.workspace import example_edits
from core.workspace.archive import duplicate_project
from core.workspace.entity_edits import annotating, renaming_entity
from core.workspace.entries import TEST, TRAINING, Edit, Entry
from core.workspace.table_edits import TableEdits

ORDER = "a [big](size:large) [flat white](drink) please"
FILE = Annotations(
    (from_markup(ORDER),),
    (ListedValue("size", "large", ("big", "huge")), ListedValue("drink", "mocha")),
    (EntityPattern("order", r"#\d+"),),
    ("number", "date"),
)
ROWS = [Example(FILE.marked[0].text, "buy"), Example("hello", "greet")]


def bring(project, annotations=FILE, part=TRAINING, only=False):
    entries = project.entries()
    edit = (example_edits.replacing if only else example_edits.adding)(
        entries, "import", ROWS, part
    )
    project.apply(annotating(entries, edit, annotations, part, only=only))
    return project.entries()


def markup(project):
    return [to_markup(*marked) for marked in project.entries().annotations.marked]


def test_annotations_are_stored_copied_and_undone_and_are_no_intents(project):
    entries = bring(project)
    assert entries.annotations == project.recipe().annotations == FILE
    assert (entries.intents, entries.examples) == (["buy", "greet"], ROWS)
    assert "size" not in entries.names
    assert duplicate_project(project).entries().annotations == FILE
    assert bring(project) == entries
    project.undo(project.history().undo)
    assert not project.entries().annotations
    project.redo(project.history().redo)
    assert project.entries() == entries


def test_an_import_marks_texts_that_are_there_and_keeps_own_marks(project):
    bring(project, Annotations((from_markup("a big flat [white](colour) please"),)))
    bring(project)
    assert markup(project) == ["a [big](size:large) flat [white](colour) please"]
    assert bring(project, only=True).annotations == FILE
    assert bring(project, Annotations(), only=True).annotations == FILE


def test_a_test_set_teaches_nothing(project):
    entries = bring(project, part=TEST)
    assert not entries.annotations
    assert entries.test_annotations == Annotations(FILE.marked)


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("a big", "one big", "one [big](size:large) [flat white](drink) please"),
        ("big", "small", "a [small](size) [flat white](drink) please"),
        ("a big ", "", "[flat white](drink) please"),
        ("flat ", "", "a [big](size:large) [white](drink) please"),
        ("big flat white", "refund", "a refund please"),
    ],
)
def test_replacing_words_moves_the_spans(project, old, new, expected):
    project.apply(example_edits.rewording(bring(project), "replace", [1], old, new))
    assert to_markup(*project.entries().by_id[1].marked) == expected
    project.undo(project.history().undo)
    assert markup(project) == [ORDER]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ({"intent": "greet"}, ORDER),
        ({"text": "Hi, a big flat white"}, "Hi, a [big](size:large) [flat white](drink)"),
        ({"text": "a big mocha please"}, "a [big](size:large) [mocha](drink) please"),
        ({"text": "a not so small flat white please"}, "a not so small [flat white](drink) please"),
        (
            {"text": "[2](count) big flat [white](x)"},
            "[2](count) [big](size:large) flat [white](x)",
        ),
    ],
)
def test_the_table_keeps_spans_and_reads_markup(project, cells, expected):
    state = {"edited_rows": {0: cells}, "added_rows": [], "deleted_rows": []}
    TableEdits(bring(project), [1, 2]).save(project, state)
    assert markup(project) == [expected]


def test_a_fix_and_a_relabel_keep_the_spans(project):
    fixed = Example("just a big flat white please", "greet")
    project.apply(example_edits.revising(bring(project), "fix", {ROWS[0]: fixed}))
    project.apply(example_edits.moving(project.entries(), "move", [1], "other"))
    assert markup(project) == [f"just {ORDER}"]


WORDS = st.text("ab1 ,é茶", max_size=8)


@given(st.lists(st.tuples(WORDS, st.sampled_from(["", "x"]), st.just(""))), st.text("ab1 ,é茶"))
def test_any_rewording_leaves_valid_spans(pieces, typed):
    text, spans = reworded(join_pieces(pieces), typed.strip())
    assert (text, spans) == (typed.strip(), valid_spans(text, spans))


def test_renaming_and_deleting_reach_marks_lists_and_test_messages(project):
    bring(project)
    project.apply(renaming_entity("rename", bring(project, part=TEST), "size", "cup"))
    project.apply(renaming_entity("delete", project.entries(), "drink", None))
    entries = project.entries()
    assert markup(project) == ["a [big](cup:large) flat white please"]
    assert entries.test_annotations.marked == entries.annotations.marked
    assert entries.annotations.values == (ListedValue("cup", "large", ("big", "huge")),)


def test_a_span_outside_its_text_is_refused(project):
    with pytest.raises(TenshotError, match="do not fit"):
        project.apply(Edit("bad", added=[Entry("hi", "greet", spans=(Span("x", 1, 9),))]))
