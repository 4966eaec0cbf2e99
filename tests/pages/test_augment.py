import re

from core import Example, list_variants
from core.evaluation.gain import gain_splits
from core.figures.sentences import variant_html
from core.workspace import example_edits
from pages.widgets.augment import variant_list
from pages.widgets.common import waiting
from tests.pages.conftest import html_on, press, words_on


def test_one_click_makes_a_variant_an_example_and_undo_takes_it_back(open_page, trained_project):
    before = trained_project.entries().examples
    app = open_page("augment", trained_project, view="Review all")
    assert [tab.label for tab in app.tabs] == [
        *("Other ways to ask", "Other words", "Hasty typing", "Small talk")
    ]
    press(app, "Make it an example")
    [added] = set(trained_project.entries().examples) - set(before)
    assert added.intent == before[0].intent
    next(button for button in app.button if button.label.startswith("Undo")).click().run()
    assert trained_project.entries().examples == before


def test_the_gain_is_measured_on_the_test_set(open_page, trained_project, coffee, jobs):
    rows = [Example(f"{text} today", intent) for text, intent in coffee[:24]]
    trained_project.apply(example_edits.adding(trained_project.entries(), "", rows, "test"))
    trained_project.change_settings(variants=1)
    app = open_page("augment", trained_project, view="Review all")
    press(app, "Measure it on this project")
    gain = jobs.find(("gain", trained_project.id)).result()
    assert gain.plain.rows == gain.staged.rows == 24
    said = f"your 24 test messages, **{gain.staged.handled:.1%}** were handled right"
    assert said in words_on(app.run())

    trained_project.change_settings(seed=5)
    assert said not in words_on(app.run())


def test_without_a_test_set_each_own_example_is_left_out_once(coffee):
    human_labelled, labelled_by_model = coffee[:50], coffee[50:]
    splits = gain_splits(coffee, human_labelled, coffee[:30], seed=0)
    assert sorted(row for split in splits for row in split.tested) == sorted(human_labelled)
    for learned, tested in splits:
        assert set(learned) == set(coffee) - set(tested) >= set(labelled_by_model)


def test_a_large_project_shows_its_first_page_before_the_rest(
    open_page, trained_project, monkeypatch
):
    trained_project.change_settings(seed=41)  # whose variants no other test has written
    monkeypatch.setattr(waiting, "MAX_AT_ONCE", 0)
    monkeypatch.setattr(waiting, "MAX_MAPPED_EXAMPLES", 0)
    first = open_page("augment", trained_project, view="Review all")
    assert variant_list.UNCOUNTED in words_on(first)
    monkeypatch.setattr(waiting, "MAX_AT_ONCE", 300)
    whole = open_page("augment", trained_project, view="Review all")
    assert "variants in all" in words_on(whole)
    assert [box.key for box in first.checkbox] == [box.key for box in whole.checkbox] != []


def test_the_first_view_strikes_out_only_what_training_does_not_use(open_page, trained_project):
    examples, recipe = trained_project.entries().examples, trained_project.recipe()
    used = {variant_html(variant) for variant in list_variants(examples, recipe)}
    app, quotes = open_page("augment", trained_project), set()
    for _ in range(3):
        rows = re.findall(r'<span class="(struck)?">(.*?</span>)</span> <span', html_on(app))
        assert len(rows) >= 3
        assert all(bool(struck) != (words in used) for struck, words in rows)
        quotes.add(re.search('class="quote">(.*?)</div>', html_on(app))[1])
        press(app, "Another example")
    assert len(quotes) == 3
