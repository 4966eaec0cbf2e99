from dataclasses import replace

from streamlit.testing.v1 import AppTest

from core import Example
from core.examples.entities import Annotations, ListedValue, from_markup, to_markup
from core.examples.marked_values import WORD, unmarked_places
from core.model.prediction import Entity, Prediction
from core.recipe import Recipe
from core.workspace import example_edits
from core.workspace.entries import TEST, Edit, Entries, Entry
from core.workspace.runs import list_runs
from core.workspace.table_edits import TableEdits
from pages.widgets.common import private_details, text
from pages.widgets.common.measuring import ScoredRun
from tests.pages.conftest import press, with_state, words_on

PANEL = {"entities_training": True}
LISTS = PANEL | {"entity_tab": "Lists, patterns, dates and numbers"}


def add(project, *typed):
    rows = [Entry("", "order").with_text(from_markup(line)) for line in typed]
    project.apply(Edit("", added=rows))


def markup(project):
    return [to_markup(*marked) for marked in project.entries().annotations.marked]


def test_clicked_words_are_marked_and_offered_elsewhere(open_page, app_project):
    add(app_project, "a flat white, a scone", "One FLAT white!", "my flat", "a [tea](drink)")
    app = open_page("examples", app_project, **PANEL)
    app.pills[0].set_value([1, 2])
    next(box for box in app.selectbox if "kind of thing" in box.label).select("drink")
    with_state(app, **PANEL).run()
    press(app, "Mark “flat white”", **PANEL)
    press(app, "Mark it here", **PANEL)
    assert markup(app_project)[:2] == ["a [flat white](drink), a scone", "One [FLAT white](drink)!"]
    press(app, "Unmark “flat white”", **PANEL)
    assert markup(app_project) == ["One [FLAT white](drink)!", "a [tea](drink)"]


def test_a_pattern_is_checked_and_an_entity_deleted(open_page, app_project):
    add(app_project, "where is [AB-1](order)", "cancel AB-22")
    state = LISTS | {f"entity_to_change_{app_project.id}": "order"}
    app = open_page("examples", app_project, **state)
    for pattern, said in [("(", "cannot be used"), (r"AB-\d+", "matches in 2 examples")]:
        next(box for box in app.text_input if "pattern" in box.label).set_value(pattern)
        assert said in words_on(with_state(app, **LISTS).run())
    press(app, "Add the pattern", **LISTS)
    assert app_project.entries().annotations.patterns == (("order", r"AB-\d+"),)
    press(app, "Delete this entity", **LISTS)
    assert not app_project.entries().annotations
    assert len(app_project.entries().examples) == 2


def test_entities_outdate_a_run_and_only_then_reach_review(open_page, trained_project):
    review = {"improve_tab": "Review", "How well entities are found": True}
    panels = open_page("improve", trained_project, **review).main.expander
    assert [panel.label for panel in panels] == ["Which intents are mixed up"]
    entries = trained_project.entries()
    trained_project.apply(
        example_edits.adding(entries, "", [Example("a tea", "order_drink")], "test")
    )
    cells = {"edited_rows": {0: {"text": "Can I get a large [latte](drink), please?"}}}
    table = TableEdits(trained_project.entries(), [next(iter(entries.by_id))])
    table.save(trained_project, cells | {"added_rows": [], "deleted_rows": []})
    assert trained_project.entries().examples == entries.examples
    assert "have changed since" in words_on(open_page("test", trained_project))
    app = open_page("improve", trained_project, **review)
    assert "trained before it had any entities" in words_on(app)


def test_review_scores_entities_or_asks_for_marks(trained_project):
    def page(entries, scored):
        from pages.widgets.improve import found_entities

        found_entities.show(entries, scored)

    def shown(*typed):
        rows = [Entry("", "order", TEST).with_text(from_markup(line)) for line in typed]
        entries = Entries(dict(enumerate(rows)))
        found = [Entity("drink", "tea", 2, 5)]
        answers = {e.text: Prediction(e.text, ["order"], [1], 1, entities=found) for e in rows}
        recipe = Recipe(annotations=Annotations(built_in=("date",)))
        run = replace(list_runs(trained_project)[0], recipe=recipe)
        scored = ScoredRun(run, [], answers, entries.test_set)
        return words_on(AppTest.from_function(page, args=(entries, scored)).run(timeout=30))

    assert "No test message has an entity marked" in shown("a tea")
    said = shown("a [tea](drink)", "a [tea latte](drink)")
    assert "1 of the 2 marked values" in said and "1 message with a mistake" in said


def test_a_stand_in_keeps_the_mark_and_loses_the_value(project):
    add(project, "mail [Jo.Ann@gmail.com](email:jo.ann@gmail.com) by [noon](time)")
    project.apply(private_details._replacing(project.entries()))
    [typed] = markup(project)
    assert "gmail" not in typed and typed.endswith("](email) by [noon](time)")


def test_only_whole_unmarked_words_are_offered_and_the_longest_first():
    known = Annotations(values=(ListedValue("city", "New York", ("NY", "York")),))
    texts = map(from_markup, ["to new york", "NY-ish [York](ham)", "any ny?"])
    assert unmarked_places(texts, known) == {
        ("city", "new york"): {"to new york": [("city", 3, 11, "")]},
        ("city", "ny"): {"any ny?": [("city", 4, 6, "New York")]},
    }


def test_words_to_click_leave_out_the_punctuation_around_them():
    assert WORD.findall("(I'd pay $5.50, a@b.co!) 红茶ok") == [
        *("I'd", "pay", "$5.50", "a@b.co", "红", "茶", "ok")
    ]


def test_a_highlighted_text_stays_text():
    shown = text.marked(*from_markup("<i> [<b>](tag:<u>)"))
    assert "&lt;i&gt; " in shown and "&lt;b&gt;<small>tag = &lt;u&gt;" in shown
