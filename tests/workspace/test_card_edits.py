from core.examples.entities import Span
from core.workspace.card_edits import editing_card, fits_on_cards, rows_of
from core.workspace.entries import Edit, Entry


def retype(project, typed):
    entries = project.entries()
    project.apply(editing_card(entries, "order", rows_of(entries, "order"), typed))
    return list(rows_of(project.entries(), "order").values())


def test_a_corrected_line_keeps_its_marks_and_a_new_one_inherits_none(project):
    latte = Entry("a latte plese", "order", model_written=True, spans=(Span("drink", 2, 7, ""),))
    project.apply(Edit("", added=[latte, Entry("some tea", "order", model_written=True)]))
    corrected, new = retype(project, "two [mochas](drink)\none latte please")
    assert corrected == latte._replace(text="one latte please", spans=(Span("drink", 4, 9, ""),))
    assert new == Entry("two mochas", "order", spans=(Span("drink", 4, 10, ""),))


def test_an_emptied_card_keeps_its_intent(project):
    retype(project, "a latte")
    assert retype(project, " \n") == []
    assert project.entries().intents == ["order"]


def test_an_example_of_several_lines_would_be_split_so_it_gets_no_card(project):
    project.apply(Edit("", added=[Entry("Dear team,\na latte", "order")]))
    assert not fits_on_cards(project.entries())
