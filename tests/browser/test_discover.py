import re
import zipfile

from playwright.sync_api import expect

from core import load
from core.examples.samples import SAMPLES
from tests.browser.conftest import go, press, settled


def test_from_a_log_to_a_new_intent_to_a_shipped_model(tab, tmp_path):
    page = tab()
    press(page, "Load coffee shop")
    press(page, "Skip to training")
    expect(page.get_by_text("trains on")).to_be_visible()
    press(page, "Train")
    expect(page.get_by_text("Run 1 trained in")).to_be_visible()

    go(page, "Discover")
    expect(page.get_by_text("What you will see")).to_be_visible()
    page.locator("input[type=file]").first.set_input_files(SAMPLES["coffee_shop"].log_file)
    press(page, "Add 301 messages")
    expect(page.locator(".bar")).to_have_count(6)

    page.get_by_role("tab", name="Missing intents").click()
    name = page.get_by_label("Proposed name").first
    expect(name).to_have_value(re.compile("wifi"))
    name.fill("wifi")
    press(page, "Make it an intent")
    expect(page.get_by_text("10 model-labelled examples")).to_be_visible()
    page.get_by_role("tab", name="Suggested examples").click()
    press(page, "Accept these 10")
    expect(page.get_by_text("20 model-labelled examples")).to_be_visible()
    page.get_by_role("tab", name="Label").click()
    question = page.locator(".verdict")
    for key in "0s":
        asked = question.inner_text()
        page.keyboard.press(key)
        expect(question).not_to_have_text(asked, use_inner_text=True)
        settled(page)

    go(page, "Train")
    page.get_by_text("Also learn from the").click()
    press(page, "Train again")
    expect(page.get_by_text("Run 2 trained in")).to_be_visible()
    expect(page.get_by_text("Started with 81 examples")).to_be_visible()
    expect(page.get_by_text("messages itself, and learned from them")).to_be_visible()
    press(page, "Next: Test")
    page.get_by_label("What might someone say?").fill("can I have the code for your wireless")
    page.keyboard.press("Enter")
    expect(page.locator(".verdict")).to_have_text("wifi")

    go(page, "Ship")
    press(page, "Export")
    with page.expect_download() as started:
        press(page, "Download the export")
    zipfile.ZipFile(started.value.path()).extractall(tmp_path)
    assert load(tmp_path / "tenshot-export").predict("is there wifi here")[0].intent == "wifi"

    go(page, "Quality")
    expect(page.get_by_text("that the model labelled: 20")).to_be_visible()
    go(page, "Examples")
    page.get_by_text("20 model-labelled examples").click()
    press(page, "Remove them all")
    expect(page.get_by_text("61 examples of 6 intents")).to_be_visible()
    expect(page.get_by_test_id("stException")).to_have_count(0)
