import re
import time
import zipfile

from playwright.sync_api import expect

from core import load
from core.examples.samples import SAMPLES
from tests.browser.conftest import go, press, press_twice, settled


def test_from_a_log_to_a_new_intent_to_a_shipped_model(tab, tmp_path):
    page = tab()
    press(page, "Load coffee shop")
    press(page, "Skip to training")
    expect(page.get_by_text("trains on")).to_be_visible()
    press(page, "Train")
    expect(page.get_by_text("Run 1 trained in")).to_be_visible()

    go(page, "Discover")
    expect(page.get_by_text("What you will see")).to_be_visible()
    log = SAMPLES["coffee_shop"].log_file.read_bytes() + b"wifi password\n" * 9  # the largest group
    file = {"name": "log.txt", "mimeType": "text/plain", "buffer": log}
    page.locator("input[type=file]").first.set_input_files(file)
    press_twice(page, "Add 310 messages", "Added 310 messages")
    expect(page.locator(".bar")).to_have_count(6)

    page.get_by_role("tab", name="Missing intents").click()
    name = page.get_by_label("Proposed name").first
    expect(name).to_have_value(re.compile("wifi"))
    name.fill("wifi")
    press_twice(page, "Make it an intent", "10 model-labelled examples")
    page.get_by_role("tab", name="Suggested examples").click()
    press_twice(page, "Accept these 10", "20 model-labelled examples")
    press_twice(page, "Reject these", "Undo rejecting suggestions")
    press_twice(page, "Undo rejecting suggestions", "Undo accepting suggestions")
    page.get_by_role("tab", name="Label").click()
    expect(page.locator(".verdict")).to_be_visible()
    keyboard, started = page.context.new_cdp_session(page), time.time() - 1
    for key, delay, step in [
        ("0", 0, "your label"),
        ("1", 0.3, "your label"),
        ("s", 1, "the skip"),
    ]:
        settled(page)
        event = {"key": key, "code": f"{'Digit' if key.isdigit() else 'Key'}{key.upper()}"}
        event |= {"windowsVirtualKeyCode": ord(key.upper()), "timestamp": started + delay}
        for kind in ("keyDown", "keyUp"):
            keyboard.send("Input.dispatchKeyEvent", event | {"type": kind})
        expect(page.get_by_text(f"Undo {step}")).to_be_visible()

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
    press_twice(page, "Export", "the work goes on")
    with page.expect_download() as started:
        press(page, "Download the export")
    zipfile.ZipFile(started.value.path()).extractall(tmp_path)
    assert load(tmp_path / "tenshot-export").predict("is there wifi here")[0].intent == "wifi"

    go(page, "Quality")
    expect(page.get_by_text("that the model labelled: 20")).to_be_visible()
    go(page, "Examples")
    page.get_by_text("20 model-labelled examples").click()
    press_twice(page, "Remove them all", "61 examples of 6 intents")
    expect(page.get_by_test_id("stException")).to_have_count(0)
