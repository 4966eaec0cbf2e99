"""A double click acts once. Buttons that need a good model get theirs in the tests that train one."""

from playwright.sync_api import expect

from core.examples.samples import SAMPLES
from core.lab.experiment import Data, sweep
from core.recipe import Recipe
from core.workspace import example_edits
from core.workspace.experiments import add_experiment, list_experiments
from core.workspace.projects import list_projects
from core.workspace.runs import Status, list_runs
from tests.browser.conftest import button, choose, go, open_sources, press, press_twice, upload


def test_each_edit_is_made_once(tab, quick):
    page = tab()
    open_sources(page)
    upload(page, SAMPLES["coffee_shop"].examples_file)
    press_twice(page, "Use these examples", "Added 60 examples")
    open_sources(page)
    page.get_by_role("tab", name="Paste lines").click()
    page.get_by_label("One example per line").fill("a tea, Order Drink")
    press_twice(page, "Add these lines", "counts as")
    intents = quick.entries().intents
    page.get_by_text("Show as a table").click()
    press(page, "Edit intents")
    choose(page, "Intent to change", intents[1])
    choose(page, "Or merge it into", intents[0])
    press_twice(page, "Merge", "61 examples of 5 intents")
    choose(page, "Intent to change", intents[2])
    press_twice(page, "Delete it, with 10 examples", "51 examples of 4 intents")
    page.keyboard.press("Escape")
    press(page, "Edit the 51 rows")
    page.get_by_role("textbox", name="Find").fill("A TEA")
    page.get_by_role("textbox", name="Replace with").fill("a tea!")
    press_twice(page, "Replace", "Undo replacing words")
    press_twice(page, "Delete 51 rows", "Undo deleting 51 rows")
    page.keyboard.press("Escape")
    press_twice(page, "Undo", "Undo replacing words")
    go(page, "Test")
    entries = quick.entries()
    assert (len(entries.examples), entries.examples[-1]) == (51, ("a tea!", "order_drink"))
    assert entries.intents == [intents[0], *intents[3:]]


def test_each_run_experiment_and_project_is_made_and_deleted_once(tab, quick, coffee):
    quick.apply(example_edits.adding(quick.entries(), "", coffee[:3] + coffee[10:13]))
    plan = sweep(Data.of(coffee), Recipe(), "rounds", 2)
    older = add_experiment(quick, "Older", plan, Status.CANCELLED)
    page = tab("train")
    press_twice(page, "Train", "All runs")
    expect(page.get_by_label("Try a message")).to_be_visible()
    assert len(list_runs(quick)) == 1
    page.get_by_text("All runs").click()
    press(page, "Delete")
    press_twice(page, "Yes, delete run 1", "Run 1 was deleted")

    page.goto(f"{page.url.partition('/train')[0]}/lab?section=Sweep&project={quick.id}")
    press_twice(page, "play_arrow", "The work goes on")
    press_twice(page, "Cancel", "Resume does the rest")
    press(page, "Delete")
    press_twice(page, "Delete this sweep for good", "Deleted sweep 2")

    before = {project.name for project in list_projects(quick.database)}
    press(page, "Manage")
    press_twice(page, "Duplicate", "6 examples of 2 intents")
    press(page, "New")
    page.get_by_role("textbox", name="Name", exact=True).fill("Doubled")
    press_twice(page, "Create", "Or try a sample")
    press_twice(page, "Smart home", "80 examples of 8 intents")
    press(page, "Manage")
    page.get_by_text("Delete this project").click()
    # Too far apart for the browser to drop the second, which the server gets before it has redrawn.
    button(page, "Yes, delete it for good").evaluate(
        """button => [0, 50].forEach(clientX => setTimeout(
            () => button.dispatchEvent(new MouseEvent("click", {bubbles: true, clientX})), clientX
        ))"""
    )
    expect(page.get_by_text("6 examples of 2 intents", exact=True)).to_be_visible()
    go(page, "Test")
    assert {project.name for project in list_projects(quick.database)} == {
        *before,
        f"{quick.name} copy",
    }
    assert (list_experiments(quick), list_runs(quick)) == ([older], [])
