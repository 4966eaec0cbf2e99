import io

from openpyxl import Workbook
from playwright.sync_api import expect

from core import load, read_examples
from core.examples.samples import SAMPLES
from core.workspace.database import Database
from core.workspace.projects import list_projects
from core.workspace.runs import list_runs
from tests.browser.conftest import (
    ask,
    button,
    choose,
    go,
    open_sources,
    press,
    press_twice,
    settled,
    upload,
)
from tests.conftest import until

AWKWARD = "<img src=x> ![a](http://localhost/b) $5 or $6 :red[x] :smile: =1+1"


def rename(page, name):
    press(page, "Edit intents")
    choose(page, "Intent to change", "order_drink")
    page.get_by_role("textbox", name="New name").fill(name)
    press(page, "Rename")


def two_sheets(coffee):
    book = Workbook()
    for sheet, rows in [(book.active, coffee[:30]), (book.create_sheet("Old"), coffee[:2])]:
        for row in [("Utterance", "Intent"), *rows]:
            sheet.append(row)
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


def test_check_fix_and_choose_how_strict_to_be(tab, server):
    server.project.change_settings(variants=0)
    page = tab()
    rows = SAMPLES["coffee_shop"].examples_file.read_bytes().splitlines()[:31]
    open_sources(page)
    upload(page, "bot.csv", b"\n".join([*rows, b"One large cappuccino to take away,opening_hours"]))
    press(page, "Use these examples")
    expect(page.get_by_text("31 examples of 3 intents", exact=True)).to_be_visible()
    press(page, "Train now")
    expect(page.get_by_text("of your 31 examples right")).to_be_visible()  # it checks itself
    press(page, "Next: Test")
    expect(ask(page, "how tall is a giraffe")).to_have_text("None of these")
    settled(page)
    choose(page, "Wrong? It should be", "opening_hours")
    press_twice(page, "Correct it", "Undo the correction")
    expect(page.locator(".verdict")).to_have_text("opening_hours")
    press(page, "Undo the correction")
    expect(page.locator(".verdict")).to_have_text("None of these")

    press(page, "Next: Improve")
    page.get_by_role("tab", name="Review").click()
    expect(button(page, "Move to “order_drink”")).to_be_visible()
    page.get_by_text("Which intents are mixed up").click()
    page.locator(".scatterlayer .point").first.click(force=True)
    expect(page.locator(".pair").first).to_be_visible()
    press_twice(page, "Dismiss", "Show 1 dismissed")
    press(page, "Show 1 dismissed")
    press_twice(page, "Move to “order_drink”", "Undo a fix")
    press(page, "Undo a fix")
    expect(button(page, "Move to “order_drink”")).to_be_visible()

    page.get_by_role("tab", name="Ready?").click()
    expect(page.get_by_text("only an estimate from your examples")).to_be_visible()
    page.get_by_text("Set the strictness yourself").click()
    page.get_by_role("slider").press("Home")
    until(lambda: list_runs(server.project)[0].strictness() == 0)
    page.get_by_role("link", name="5. Test").click()
    # It may no longer refuse, and no intent is clearly best.
    expect(ask(page, "how tall is a giraffe")).to_contain_text("It would ask")
    [answer] = load(list_runs(server.project)[0].folder).predict("how tall is a giraffe")
    assert len(answer.choices) > 1
    expect(page.locator(".verdict .intent")).to_have_text(answer.choices)


# Last, so that no other test has to wait for new workers.
def test_import_edit_kill_the_server_and_find_everything_there(
    tab, server, quick, coffee, tmp_path
):
    page = tab()
    open_sources(page)
    upload(page, "bot.xlsx", two_sheets(coffee))
    choose(page, "Which is right", "Sheet: 31 rows")
    press(page, "Use these examples")
    expect(page.get_by_text("30 examples of 3 intents", exact=True)).to_be_visible()

    stale = tab()
    for window in (page, stale):
        window.get_by_text("Show as a table").click()
    expect(stale.locator(".intent").first).to_have_text("order_drink")
    press(stale, "Edit intents")
    choose(stale, "Intent to change", "order_drink")
    stale.get_by_role("textbox", name="New name").fill("other")
    rename(page, AWKWARD)
    expect(page.locator(".intent").first).to_have_text(AWKWARD)
    press(stale, "Rename")
    expect(stale.get_by_text("changed in another tab")).to_be_visible()
    stale.close()

    tries = 0
    page.keyboard.press("Escape")
    page.get_by_test_id("stDataFrame").dblclick(position={"x": 150, "y": 52})
    page.locator("#portal textarea").fill(AWKWARD)
    page.keyboard.press("Enter")
    while list_projects(Database(server.home))[0].entries().examples[0].text != AWKWARD:
        assert (tries := tries + 1) < 300, "the edit was not saved"
        page.wait_for_timeout(100)
    page.get_by_role("link", name="2. Augment").click()
    press(page, "Review all")
    page.get_by_role("tab", name="Hasty typing").click()  # it has no other way to ask
    expect(page.locator(".typed").first).to_have_text(AWKWARD)
    expect(page.get_by_test_id("stMain").locator("img, .katex")).to_have_count(0)

    page.get_by_role("link", name="4. Train").click()
    press(page, "Train")
    expect(page.get_by_label("Try a message")).to_be_visible()
    quick.change_settings(encoder=None)  # on the small one, it could finish before the kill
    press(page, "Train again")
    until(lambda: len(list_runs(quick)) == 2)
    server.kill()
    page.close()

    server.start()
    page = tab("train")
    expect(page.get_by_text("Run 2 was interrupted")).to_be_visible()
    expect(page.get_by_label("Try a message")).to_be_visible()
    go(page, "Ship")
    press(page, "Examples")
    with page.expect_download() as started:
        press(page, "Download 30 examples")
    started.value.save_as(tmp_path / "out.csv")
    renamed = [(text, AWKWARD) for text in [AWKWARD, *(row.text for row in coffee[1:10])]]
    assert read_examples(tmp_path / "out.csv") == [*renamed, *coffee[10:30]]
    page.keyboard.press("Escape")
    go(page, "Examples")
    press(page, "Undo")
    page.get_by_role("link", name="4. Train").click()
    expect(page.get_by_text("Your examples have changed")).to_be_visible()
