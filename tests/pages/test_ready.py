import io
from zipfile import ZipFile

import pytest
import streamlit as st

from core import load
from core.evaluation.answer_cache import stored_answers
from core.examples.samples import SAMPLES
from core.model.folder import store_strictness
from core.model.traffic import PICKED, Label
from core.workspace import example_edits
from core.workspace.entries import TEST, Edit, Entry
from core.workspace.label_edits import labelling
from core.workspace.releases import list_releases
from core.workspace.runs import list_runs
from tests.pages.conftest import html_on, press, words_on

READY = {"improve_tab": "Ready?"}


@pytest.fixture
def ready(open_page, trained_project):
    return lambda: open_page("improve", trained_project, **READY)


@pytest.fixture
def tested(trained_project):
    """The test set of the intents that the project has, with the others' messages as off topic."""
    known = trained_project.entries().intents
    rows = [(t, i if i in known else "out_of_scope") for t, i in SAMPLES["coffee_shop"].test_set()]
    add_tests(trained_project, rows)
    return rows


def test_an_estimate_is_quoted_only_for_its_own_recipe(ready, jobs, trained_project):
    trained_project.change_settings(variants=0)
    press(app := ready(), "Or estimate it from the examples", **READY)
    jobs.find(("check", trained_project.id)).result()
    assert "no score yet" in words_on(ready())
    trained_project.change_settings(variants=None, strictness=0.7)
    jobs.check(trained_project)
    jobs.find(("check", trained_project.id)).result()
    assert "only an estimate from your examples" in words_on(app := ready())
    assert "Of 100" not in html_on(app) and not app.number_input


def test_an_intent_known_by_name_counts_as_learned(ready, trained_project):
    add_tests(trained_project, [("refund me please", "ask_refund"), ("sing a song", "music")])
    assert 'count as wrong. <span class="typed">music</span>' in html_on(ready())


def test_rows_that_were_picked_make_no_score_until_the_user_vouches(
    ready, open_page, trained_project
):
    picked = Entry("48213", "out_of_scope", TEST, is_picked=True)
    trained_project.apply(Edit("", added=[picked]))
    assert "no score yet" in words_on(ready())
    app = open_page("test", trained_project, test_tab="Test set")
    assert not app.metric
    press(app, "They are a fair sample: score them", test_tab="Test set")
    assert ready().metric[0].value == app.metric[0].value == "100.0%"


def test_a_page_uses_the_chosen_device(open_page, trained_project):
    trained_project.change_settings(device="cuda:9")
    assert "no device" in words_on(open_page("test", trained_project, message="hi"))


def test_the_headline_follows_the_strictness_and_matches_the_table(open_page, trained_project):
    rows = [*SAMPLES["coffee_shop"].test_set()[:90:3], *trained_project.entries().examples[:2]]
    trained_project.apply(example_edits.adding(trained_project.entries(), "", rows, TEST))
    shares = []
    for strictness in (0.1, 0.99):
        store_strictness(list_runs(trained_project)[0].folder, strictness)
        app = open_page("test", trained_project, test_tab="Test set")
        table = app.dataframe[0].value
        shares.append(table["right"].dropna().mean())
        assert (app.metric[0].label, app.metric[0].value) == ("Handled right", f"{shares[-1]:.1%}")
        assert table["confidence"].isna().equals(table["intent"] == "out_of_scope")
    assert shares[0] > shares[1] + 0.3
    app = open_page("test", trained_project, test_tab="Test set", test_set_view="Mistakes")
    assert list(app.dataframe[0].value["text"]) == list(table[table["right"].eq(False)]["text"])


def add_tests(project, rows):
    project.apply(example_edits.adding(project.entries(), "", rows, TEST))


def test_training_again_says_what_a_fix_fixed(open_page, jobs, trained_project, coffee):
    project, new = trained_project, coffee[30].intent
    rows = [row for row in SAMPLES["coffee_shop"].test_set() if row.intent == new][:8]
    add_tests(project, [*rows, coffee[30]])
    open_page("improve", project)
    project.apply(example_edits.adding(project.entries(), "a fix", coffee[30:40]))
    open_page("improve", project, improve_tab="Review")
    assert len(list_runs(project)) == 1
    open_page("improve", project)  # which trains by itself
    second, first = list_runs(project)
    jobs.find(("train", second.key)).result()
    answers = stored_answers(second.folder, [row.text for row in rows])
    fixed = sum(answers[row.text].intent == new for row in rows)
    sentence = f"Run 2 fixed {fixed} and broke 0** of 8 test messages"
    assert f"This one fixes {fixed} and breaks 0" in words_on(
        open_page("improve", project, **READY)
    )
    assert fixed and sentence in words_on(app := open_page("train", project))
    assert "one of the two learned from them: 1" in words_on(app)

    store_strictness(first.folder, 0.1)
    project.apply(example_edits.renaming(project.entries(), "", new, "renamed"))
    app = open_page("train", project, run_history=True)
    assert sentence in words_on(app)
    listed = html_on(app)
    assert f"<b>{fixed / 8:.1%}</b>" in listed and f"+{100 * fixed / 8:.1f} points" in listed

    (first.folder / "tenshot.json").unlink()
    app = open_page("train", project, run_history=True)
    assert "cannot be compared with run 1" in words_on(app) and not app.error
    assert not open_page("improve", project, **READY).error


def test_a_version_that_answers_as_the_first_did_says_that_nothing_changed(ready, trained_project):
    add_tests(trained_project, [("what time do you open on sundays", "opening_hours")])
    label = Label("a large mocha to go please", "order_drink", PICKED)
    trained_project.apply(labelling(trained_project.entries(), "", [label]))
    words = words_on(ready())
    assert "Nothing has changed for these messages" in words and "fixes 0" not in words


def choose(app, widget, value):
    app.session_state["improve_tab"] = "Ready?"
    return widget.set_value(value).run()


def test_the_chosen_strictness_is_stored_and_changes_the_score(ready, trained_project):
    project, [run] = trained_project, list_runs(trained_project)
    known = project.entries().intents
    add_tests(project, [row for row in SAMPLES["coffee_shop"].test_set() if row.intent in known])
    store_strictness(run.folder, 0.99)
    before = float((app := ready()).metric[0].value[:-1])
    choose(app, app.slider("strictness"), 40)
    assert run.strictness() == project.recipe().strictness == 0.4
    assert float(app.metric[0].value[:-1]) > before + 20


def test_a_limit_on_wrong_answers_sets_the_strictness_or_asks_for_more(
    ready, trained_project, tested
):
    [run], app = list_runs(trained_project), ready()
    assert "Tenshot cannot tell yet" in words_on(choose(app, app.number_input[0], 1))
    assert run.strictness() == 0.5
    assert "It meets your limit" in words_on(choose(app, app.number_input[0], 8))
    answers = load(run.folder).predict([text for text, _ in tested])
    wrong = sum(
        a.action == "answer" and a.intent != row[1] for a, row in zip(answers, tested, strict=True)
    )
    assert run.strictness() > 0.5 and wrong / len(tested) < 0.08


def test_ship_offers_the_pinned_version_and_warns_when_it_is_worse(
    ready, open_page, trained_project, tested, coffee, jobs, monkeypatch
):
    project, offered = trained_project, {}
    spoiled = [Label(f"{text} now", "ask_refund", PICKED) for text, _ in coffee[:30]]
    project.apply(labelling(project.entries(), "", spoiled))
    press(app := ready(), "Pin and export", **READY)
    assert app.title[0].value == "Ship" and "pinned version, “Version 1”" in words_on(app)
    pinned_score = app.metric[0].value
    [pinned] = list_releases(project)
    assert jobs.find(("export", pinned.key)).inputs[0].run == pinned.model
    jobs.find(("export", pinned.key)).result()

    project.undo(project.history().undo)
    store_strictness(pinned.folder, 0.6)
    monkeypatch.setattr(
        st, "download_button", lambda _, data, name, **__: offered.update({name: data})
    )
    app = open_page("ship", project)
    assert app.metric[0].value == pinned_score and "measurably worse than run 1" in words_on(app)
    assert "The export is ready" in words_on(app)
    with ZipFile(io.BytesIO(offered["tenshot-model.zip"]())) as archive:
        archive.extractall(project.database.home / "unzipped")
    model = load(project.database.home / "unzipped" / "tenshot-model")
    assert (model.labels, model.recipe.strictness) == (spoiled, 0.5)
    press(app, "Yes, forget this version")
    assert app.metric[0].value != pinned_score and not app.warning
