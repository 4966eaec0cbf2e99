import csv

from playwright.sync_api import expect

from core.examples.samples import SAMPLES
from tests.browser.conftest import download, settled

LONGEST = (
    "my mug arrived <b>broken</b> in two, although the box said fragile on every side, "
    "and now I have nothing to drink from"
)


def choose(page, option):
    page.get_by_test_id("stButtonGroup").get_by_text(option, exact=True).click()


def test_a_class_from_a_race_to_a_replay_and_a_talk(tab, quick):
    kept = {"track_order", "damaged_item", "refund_status"}
    examples = [one for one in SAMPLES["online_store"].examples() if one.intent in kept]
    quick.apply(quick.entries().adding("", examples))
    page = tab("lab?section=Race")
    page.set_viewport_size({"width": 1280, "height": 720})
    page.get_by_role("combobox", name="Compare").click()
    page.get_by_role("option", name="Combinations").click()
    page.get_by_role("spinbutton", name="Seeds").fill("2")
    page.keyboard.press("Enter")
    expect(page.get_by_text("4 runs: ")).to_be_visible()
    settled(page)  # until then the button of the run before is there too
    page.locator(".st-key-start_experiment button").click()
    expect(page.get_by_role("button", name="Cancel")).to_be_visible()
    choose(page, "Lessons")  # the race goes on meanwhile
    expect(page.get_by_text("What this run showed")).to_be_visible()
    choose(page, "Race")
    expect(page.get_by_test_id("stAlert")).to_contain_text("Everything at once")
    with download(page, "CSV").open(encoding="utf-8-sig") as file:
        assert [row["runs"] for row in csv.DictReader(file)] == ["2"] * 2
    assert download(page, "PNG").read_bytes().startswith(b"\x89PNG")
    assert b"Three stages" in download(page, "HTML").read_bytes()

    choose(page, "Replay")
    page.get_by_role("button", name="Record").click()
    expect(page.get_by_role("button", name="CSV")).to_be_visible()
    settled(page)
    film = page.locator(".st-key-figure_replay")
    expect(film).to_contain_text("Admitted: 21 originals · 0 variants · 0 mixes")
    film.locator(".updatemenu-button").click()
    expect(film).to_contain_text("Its loss: max(0,")
    film.locator(".slider-label").last.click(force=True)
    expect(film).to_contain_text("Step 300Admitted: 21 originals · 84 variants · 36 mixes")

    page.get_by_role("button", name="Present").click()
    expect(page.get_by_label("A sentence from the audience")).to_be_focused()
    page.keyboard.insert_text(LONGEST)
    for shown in (".variant", ".lines", ".annotation", ".verdict"):
        page.keyboard.press("ArrowRight")
        expect(page.locator(shown).last).to_be_in_viewport(ratio=1)
        settled(page)
        box = page.locator(shown).last.bounding_box()
        assert (
            box["y"] + box["height"] <= page.locator(".st-key-slide_controls").bounding_box()["y"]
        )
        if shown == ".lines":
            page.get_by_role("slider").focus()  # which would take the arrow keys for itself
    expect(page.locator(".quote")).to_have_text(LONGEST)
    expect(page.locator(".verdict .intent").first).to_have_text("damaged_item")  # the main request
