import time

from playwright.sync_api import expect

from core.examples.samples import SAMPLES
from tests.browser.conftest import go, press, press_twice, settled


def test_from_a_log_to_labels_by_mouse_and_by_key(tab, quick, coffee):
    quick.apply(quick.entries().adding("", coffee[:30]))
    page = tab("train")
    expect(page.get_by_text("trains on")).to_be_visible()
    press(page, "Train")
    expect(page.get_by_text("Run 1 trained in")).to_be_visible()

    go(page, "Discover")
    expect(page.get_by_text("What you will see")).to_be_visible()
    page.locator("input[type=file]").first.set_input_files(SAMPLES["coffee_shop"].log_file)
    press_twice(page, "Add 301 messages", "Added 301 messages")
    expect(page.locator(".bar")).to_have_count(3)
    page.get_by_test_id("stDataFrame").hover()
    expect(page.get_by_test_id("stDataFrame").get_by_test_id("stElementToolbar")).to_be_hidden()

    page.get_by_role("tab", name="Missing intents").click()
    press_twice(page, "Make it an intent", "Undo adding an intent")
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

    entries = quick.entries()
    assert [one.intent for one in entries.own_examples[30:]] == ["out_of_scope"]
    assert len({one.intent for one in entries.model_labelled}) == 1
