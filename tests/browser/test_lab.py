import csv
import re

from playwright.sync_api import expect

from core import write_examples
from core.cli.main import main
from core.examples.samples import SAMPLES
from core.lab.lessons import LESSONS
from core.workspace import example_edits
from tests.browser.conftest import download, settled

COFFEE = SAMPLES["coffee_shop"].examples()
LONGEST = (
    "my mug arrived <b>broken</b> in two, although the box said fragile on every side, "
    "and now I have nothing to drink from"
)


def choose(page, option):
    page.get_by_test_id("stButtonGroup").get_by_text(option, exact=True).click()


def test_a_class_from_a_race_to_a_replay_and_a_talk(tab, quick):
    kept = {"track_order", "damaged_item", "refund_status"}
    examples = [row for row in SAMPLES["online_store"].examples() if row.intent in kept]
    quick.apply(example_edits.adding(quick.entries(), "", examples))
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
    choose(page, "Most")
    expect(page.locator(".finding")).to_be_visible()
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
    expect(film).to_contain_text("In use: 21 originals · 0 variants · 0 mixes")
    film.locator(".updatemenu-button").click()
    expect(film).to_contain_text("Its loss: max(0,")
    film.locator(".slider-label").last.click(force=True)
    expect(film).to_contain_text("Step 300In use: 21 originals · 84 variants · 36 mixes")

    quick.change_settings(encoder=None)  # the small one finds a second request in the sentence
    page.get_by_role("button", name="Present").click()
    expect(page.get_by_label("A sentence from the audience")).to_be_focused()
    page.keyboard.insert_text(LONGEST)
    for shown in (".operations", "text=Nearest other example", ".annotation", ".verdict"):
        page.keyboard.press("ArrowRight")
        expect(page.locator(shown).last).to_be_in_viewport(ratio=1)
        settled(page)
        box = page.locator(shown).last.bounding_box()
        assert (
            box["y"] + box["height"] <= page.locator(".st-key-slide_controls").bounding_box()["y"]
        )
    page.reload()  # the address holds the slide and the sentence
    expect(page.locator(".quote")).to_have_text(LONGEST)
    expect(page.locator(".verdict")).to_have_text("damaged_item")


def test_the_lessons_file_opens_offline_on_a_phone(context, tmp_path, monkeypatch):
    for seeds in ("SEEDS", "CURRICULUM_SEEDS"):
        monkeypatch.setattr(f"core.lab.lessons.{seeds}", 2)
    hostile = "</script><img src=x onerror=alert(1)> {a}"
    rows = [(f"{text} {hostile}", f"{intent} {hostile}") for text, intent in COFFEE[4:24]]
    file = tmp_path / "lessons.html"
    write_examples(rows, tmp_path / "mine.csv")
    assert main(["lessons", str(tmp_path / "mine.csv"), "-o", str(file)]) == 0
    assert file.stat().st_size < 10_000_000
    page, requests = context.new_page(), []
    page.on("request", lambda request: requests.append(request.url))
    page.set_viewport_size({"width": 390, "height": 844})
    for name, lesson in LESSONS.items():
        page.goto(f"{file.as_uri()}#{name}")
        section = page.locator(f"#{name}")
        expect(section.get_by_role("heading")).to_have_text(lesson.question)
        expect(section.locator(".finding:visible")).to_have_count(0)
        section.get_by_text(lesson.guesses[0], exact=True).first.click()
        for choice in lesson.choices:
            section.locator(".choices").get_by_text(choice, exact=True).click()
            result = section.locator("article:visible")
            assert result.get_attribute("data-answer") in lesson.guesses
            assert not re.search(r"\bnan\b", result.inner_text(), re.IGNORECASE)
            expect(result.locator(".sentences")).to_contain_text(hostile)
            expect(result.locator(".main-svg").first).to_be_visible()
        if name == "triplets":
            result.locator(".slider-label").last.click(force=True)
            expect(result).to_contain_text("Its loss: max(0,")
        assert page.evaluate("document.documentElement.scrollWidth") <= 390
    assert not page.locator("img").count()
    assert all(url.startswith(file.as_uri()) for url in requests)
