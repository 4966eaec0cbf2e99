from core.examples.samples import SAMPLES
from core.model.folder import store_strictness
from core.workspace.entries import TEST
from core.workspace.runs import list_runs
from pages.widgets.ship.shipping import _estimate
from tests.pages.conftest import words_on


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
    app = open_page("quality", trained_project, quality_tab="Test set")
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
        app = open_page("quality", trained_project, quality_tab="Test set")
        table = app.dataframe[0].value
        shares.append(table["right"].dropna().mean())
        assert (app.metric[0].label, app.metric[0].value) == ("Handled right", f"{shares[-1]:.1%}")
        assert table["confidence"].isna().equals(table["intent"] == "out_of_scope")
    assert shares[0] > shares[1] + 0.3
