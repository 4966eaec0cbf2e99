import csv
import re
import zipfile

from playwright.sync_api import expect

from core import load
from core.examples.samples import SAMPLES
from tests.browser.conftest import ask, download, open_sources, press, settled, upload

COFFEE = SAMPLES["coffee_shop"]
MAP = ".st-key-map .js-plotly-plot"


def wait_for_frame(page, name):
    """Until the slider's grip is over this label, and that frame has been drawn."""
    page.wait_for_function(
        """([selector, name]) => {
            const plot = document.querySelector(selector);
            const label = plot?.querySelector(`.slider-label[data-unformatted="${name}"]`);
            if (!label) return false;
            const grip = plot.querySelector(".slider-grip-rect").getBoundingClientRect();
            const { left, right } = label.getBoundingClientRect();
            const isDrawn = plot._fullLayout._currentFrame == name && !plot._transitioning;
            return isDrawn && left < grip.left && grip.right < right;
        }""",
        arg=[MAP, name],
    )


def draw_loop(page):
    """Around every point of the map."""
    area = page.locator(f"{MAP} .nsewdrag")
    area.hover(position={"x": 3, "y": 3})
    box = area.bounding_box()
    page.mouse.down()
    for across, down in [(0.995, 0.005), (0.995, 0.995), (0.005, 0.995), (0.005, 0.02)]:
        page.mouse.move(box["x"] + across * box["width"], box["y"] + down * box["height"])
    page.mouse.up()


def assert_simple(page, picture):
    """The picture is whole on a small screen, among at most 12 controls and 120 words."""
    size, main = page.viewport_size, page.get_by_test_id("stMain")
    page.set_viewport_size({"width": 1280, "height": 720})
    expect(page.locator(picture)).to_be_in_viewport(ratio=1)
    settled(page)
    controls = "button, input, textarea, summary, .updatemenu-button, .slider-group, .modebar-btn"
    labels = main.locator(controls).evaluate_all(
        """all => all.filter(control => control.checkVisibility({opacityProperty: true})
            && !control.closest("[data-testid=stElementToolbar]")).map(control => control.outerHTML)"""
    )
    assert len(labels) <= 12, [label[:200] for label in labels]
    assert len(re.findall(r"[^\W\d_][\w’']*", main.inner_text())) <= 120
    page.set_viewport_size(size)


def test_from_a_file_to_a_tested_classifier(tab, quick, tmp_path):
    page = tab("test")
    expect(page.get_by_text("Add your examples first")).to_be_visible()
    press(page, "Go to Examples")
    open_sources(page)
    upload(page, "empty.csv", b"\n")
    expect(page.get_by_text("The file is empty")).to_be_visible()
    upload(page, COFFEE.examples_file)
    press(page, "Use these examples")
    expect(page.get_by_text("10 / 10")).to_have_count(6)

    press(page, "Next: Augment")
    assert_simple(page, ".operations")
    press(page, "Blend meanings")
    expect(page.get_by_text("Nearest other example")).to_be_visible()
    assert_simple(page, MAP)
    press(page, "Review all")
    expect(page.locator(".variant mark").first).to_be_visible()
    page.get_by_test_id("stCheckbox").first.click()
    kept = re.search(r"\d+", page.get_by_text("the 1 that you rejected").inner_text())[0]

    page.emulate_media(reduced_motion="no-preference")
    press(page, "Next: Map")
    expect(page.get_by_text(f"{kept} variants ◆")).to_be_visible()
    # The map plays by itself, and ends with the mixes showing. A loop then takes every kind.
    wait_for_frame(page, "Plus MixEmb")
    assert_simple(page, MAP)
    wait_for_frame(page, "Plus MixEmb")
    mixes = page.get_by_text("mixes ✚").inner_text().split()[0]
    draw_loop(page)
    selected = f"60 examples, {kept} variants, 6 names, {mixes} mixes"
    expect(page.get_by_text(selected)).to_be_visible()
    # A click picks a point, and the map stays as it is.
    plot = page.locator(MAP)
    plot.locator(".trace:has(.point)").nth(3).locator(".point").first.click(force=True)
    expect(page.get_by_role("button", name="Relabel 1 example")).to_be_visible()
    wait_for_frame(page, "Plus MixEmb")

    page.emulate_media(reduced_motion="reduce")
    press(page, "Next: Train")
    expect(page.get_by_text("trains on")).to_be_visible()
    press(page, "Train")
    press(page, "Cancel")
    expect(page.get_by_text("Run 1 was cancelled")).to_be_visible()
    press(page, "Train")
    expect(page.get_by_role("button", name="Cancel")).to_be_visible()
    page.close()
    page = tab("train")
    expect(page.get_by_text("of your 60 examples right")).to_be_visible()
    expect(page.locator(".verdict")).to_be_visible()
    assert_simple(page, MAP)
    page.get_by_text("Details", exact=True).click()
    expect(page.get_by_text("Run 2 trained in")).to_be_visible()
    expect(page.get_by_text(f"of the {kept} variants")).to_be_visible()

    press(page, "Next: Test")
    expect(ask(page, "are you open on sunday evening")).to_have_text("opening_hours")
    page.get_by_role("tab", name="Test set").click()
    upload(page, COFFEE.test_file)
    press(page, "Add to the test set")
    handled = page.get_by_test_id("stMetricValue").first.inner_text()
    page.get_by_role("link", name="Ship").click()
    with download(page, "Test results").open(encoding="utf-8-sig") as file:
        results = list(csv.DictReader(file))
    zipfile.ZipFile(download(page, "Or the trained model as it is")).extractall(tmp_path)
    answers = load(tmp_path / "tenshot-model").predict([row["text"] for row in results])
    assert len(results) == 180
    right = sum(row["right"] == "True" for row in results)
    assert (handled, right > 120) == (f"{right / 180:.1%}", True)
    assert [answer.intent or "out_of_scope" for answer in answers] == [
        row["intent"] for row in results
    ]

    page.get_by_role("link", name="3. Map").click()
    page.get_by_text("Training", exact=True).click()
    expect(page.locator(".stage").get_by_text("Stage 3")).to_be_visible()
    # The training map takes a loop too, on a frame that the slider chose.
    page.locator(".slider-label").last.click(force=True)
    wait_for_frame(page, "Stage 3")
    draw_loop(page)
    expect(page.get_by_role("button", name="Relabel 60 examples")).to_be_visible()


def test_intents_answer_before_they_have_examples(tab):
    page = tab()
    names = b"text,intent,description\n,track_order,\n,ask_refund,\n,Q3_B,wants a human agent\n"
    open_sources(page)
    upload(page, "names.csv", names)
    press(page, "Use these examples")
    expect(page.get_by_text("0 examples of 3 intents", exact=True)).to_be_visible()
    press(page, "Train now")
    press(page, "Next: Test")
    expect(ask(page, "I want a human agnet")).to_have_text("Q3_B")
    expect(page.get_by_text("It read “agnet” as “agent”")).to_be_visible()


def test_a_newcomer_types_two_cards_and_trains_with_one_click(tab, quick):
    page = tab()
    assert_simple(page, "text=Add an intent")
    for number, lines in enumerate(["hello there\ngood morning", "bye now\nsee you later"], 1):
        page.get_by_label(f"Name of intent {number}").fill(f"intent {'ab'[number - 1]}")
        page.keyboard.press("Tab")  # which saves the name while the typing goes on
        page.keyboard.type(lines, delay=20)
    press(page, "Train now")
    expect(page.get_by_label("Try a message")).to_be_visible()
    assert [text for text, _ in quick.entries().examples] == [
        *("hello there", "good morning", "bye now", "see you later")
    ]
