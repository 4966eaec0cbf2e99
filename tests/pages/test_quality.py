from core.evaluation.answer_cache import stored_answers
from core.examples.samples import SAMPLES
from core.model.folder import store_strictness
from core.workspace.entries import TEST
from core.workspace.runs import list_runs
from pages.widgets.ship.shipping import _estimate
from tests.pages.conftest import press, words_on


def test_an_estimate_is_quoted_only_for_its_own_recipe(open_page, jobs, trained_project):
    project, [run] = trained_project, list_runs(trained_project)
    project.change_settings(variants=0)
    jobs.check(project)
    jobs.find(("check", project.id)).result()
    assert "have changed" not in words_on(open_page("quality", project))
    assert _estimate(project, run) is None
    project.change_settings(variants=None, strictness=0.7)
    assert "settings have changed" in words_on(open_page("quality", project))
    jobs.check(project)
    jobs.find(("check", project.id)).result()
    assert "Cross-validation" in _estimate(project, run)


def test_an_intent_known_by_name_counts_as_learned(open_page, trained_project):
    rows = [("refund me please", "ask_refund"), ("sing a song", "music")]
    trained_project.apply(trained_project.entries().adding("", rows, TEST))
    app = open_page("quality", trained_project)
    assert "never learned “music”, so" in words_on(app)


def test_a_page_uses_the_chosen_device(open_page, trained_project):
    trained_project.change_settings(device="cuda:9")
    assert "no device" in words_on(open_page("test", trained_project, message="hi"))


def test_the_headline_follows_the_strictness_and_matches_the_table(open_page, trained_project):
    rows = [*SAMPLES["coffee_shop"].test_set()[:90:3], *trained_project.entries().examples[:2]]
    trained_project.apply(trained_project.entries().adding("", rows, TEST))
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
    project.apply(project.entries().adding("", rows, TEST))


def test_training_again_says_what_a_fix_fixed(open_page, jobs, trained_project, coffee):
    project, new = trained_project, coffee[30].intent
    rows = [row for row in SAMPLES["coffee_shop"].test_set() if row.intent == new][:8]
    add_tests(project, [*rows, coffee[30]])
    assert "Train again" not in [one.label for one in open_page("quality", project).button]
    project.apply(project.entries().adding("a fix", coffee[30:40]))
    press(app := open_page("quality", project), "Train again")
    second, first = list_runs(project)
    jobs.find(("train", second.key)).result()
    answers = stored_answers(second.folder, [row.text for row in rows])
    fixed = sum(answers[row.text].intent == new for row in rows)
    sentence = f"Run 2 fixed {fixed} and broke 0** of 8 test messages"
    assert fixed and sentence in words_on(app.run())
    assert "one of the two learned from them: 1" in words_on(app)

    store_strictness(first.folder, 0.1)
    project.apply(project.entries().renaming("", new, "renamed"))
    app = open_page("train", project, run_history=True)
    assert sentence in words_on(app)
    listed = " ".join(one.proto.body for one in app.get("html"))
    assert f"<b>{fixed / 8:.1%}</b>" in listed and f"+{100 * fixed / 8:.1f} points" in listed

    (first.folder / "tenshot.json").unlink()
    app = open_page("train", project, run_history=True)
    assert "cannot be compared with run 1" in words_on(app) and not app.error


def test_the_chosen_strictness_is_stored_and_changes_the_score(open_page, trained_project):
    project, [run] = trained_project, list_runs(trained_project)
    known = project.entries().intents
    add_tests(project, [row for row in SAMPLES["coffee_shop"].test_set() if row.intent in known])
    store_strictness(run.folder, 0.99)
    app = open_page("quality", project, quality_tab="Refusals")
    before = float(app.metric[0].value[:-1])
    app.session_state["quality_tab"] = "Refusals"
    app.slider("strictness").set_value(40).run()
    assert run.strictness() == project.recipe().strictness == 0.4
    assert float(app.metric[0].value[:-1]) > before + 20
