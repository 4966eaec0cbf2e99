import csv

from playwright.sync_api import expect

from tests.browser.conftest import download


def choose(page, option):
    page.get_by_test_id("stButtonGroup").get_by_text(option, exact=True).click()


def test_a_class_from_a_lesson_to_a_race_a_replay_and_a_talk(tab):
    page = tab("lab")
    finding = page.get_by_test_id("stAlert").filter(has_text="What this run showed")
    first = finding.inner_text()

    choose(page, "Race")
    page.get_by_role("spinbutton", name="Seeds").fill("2")
    page.keyboard.press("Enter")
    expect(page.get_by_text("10 runs: ")).to_be_visible()
    page.locator(".st-key-start_experiment button").click()
    expect(page.get_by_role("button", name="Cancel")).to_be_visible()
    choose(page, "Lessons")
    choose(page, "4:1:1")
    expect(finding).not_to_have_text(first, use_inner_text=True)
    choose(page, "Race")
    expect(page.get_by_test_id("stAlert")).to_contain_text("“No augmentation”")
    with download(page, "CSV").open(encoding="utf-8-sig") as file:
        assert [row["runs"] for row in csv.DictReader(file)] == ["2"] * 5
    assert download(page, "PNG").read_bytes().startswith(b"\x89PNG")
    assert b"SwitchOut" in download(page, "HTML").read_bytes()

    choose(page, "Replay")
    page.get_by_role("button", name="Record").click()
    film = page.locator(".st-key-figure_replay")
    expect(film).to_contain_text("Admitted: 100 originals · 0 variants · 0 mixes")
    film.locator(".updatemenu-button").click()
    expect(film).to_contain_text("400 variants · 400 mixes")
    expect(film).to_contain_text("Its loss: max(0,")

    page.set_viewport_size({"width": 1280, "height": 720})
    page.get_by_role("button", name="Present").click()
    page.get_by_label("A sentence from the audience").fill("my mug arrived <b>broken</b> in two")
    page.keyboard.press("Enter")
    for shown in (".variant", ".lines", ".annotation", ".verdict"):
        expect(page.locator(shown).first).to_be_in_viewport(ratio=1)
        if shown != ".verdict":
            page.get_by_role("button", name="Next").click()
    expect(page.locator(".quote")).to_contain_text("<b>broken</b>")
    expect(page.locator(".verdict")).to_have_text("damaged_item")
    expect(page.get_by_test_id("stException")).to_have_count(0)
