import time
import zipfile

from playwright.sync_api import expect

from core import load
from core.examples.samples import SAMPLES
from core.workspace import example_edits
from tests.browser.conftest import download, press_twice, settled, upload


def test_from_a_log_to_a_pinned_export_by_key(tab, quick, coffee, tmp_path):
    quick.apply(example_edits.adding(quick.entries(), "", coffee[:30]))
    page = tab("improve")  # which trains by itself
    expect(page.get_by_text("Add messages that people really sent")).to_be_visible()
    upload(page, SAMPLES["coffee_shop"].log_file)
    press_twice(page, "Add 301 messages", "Added 301 messages")
    expect(page.locator(".dots > i").first).to_be_visible()
    keyboard, started = page.context.new_cdp_session(page), time.time()

    def hit(key, seconds, outcome):
        """The keys carry their own times, however slow the machine is."""
        settled(page)
        event = {"key": key, "code": f"{'Digit' if key.isdigit() else 'Key'}{key.upper()}"}
        event |= {"windowsVirtualKeyCode": ord(key.upper()), "timestamp": started + seconds}
        for kind in ("keyDown", "keyUp"):
            keyboard.send("Input.dispatchKeyEvent", event | {"type": kind})
        expect(page.get_by_text(f"{outcome} so far")).to_be_visible()

    hit("0", 0, "1 label")
    hit("1", 0.3, "1 label")  # too soon to have read the next message
    page.get_by_role("combobox", name="Project").focus()
    hit("s", 1, "2 labels")
    page.get_by_role("combobox", name="Another intent").focus()
    hit("2", 2, "3 labels")
    third = page.locator(".question").text_content()
    hit("1", 3, "4 labels")
    hit("z", 4, "3 labels")
    page.reload()
    expect(page.locator(".question")).to_have_text(third)
    labels = quick.entries().labels
    assert [label.intent for label in labels[:2]] == ["out_of_scope", ""] and labels[2].intent

    page.get_by_role("tab", name="Ready?").click()
    expect(page.get_by_text("Of 100 messages")).to_be_visible()
    press_twice(page, "Pin and export", "This is the pinned version")
    zipfile.ZipFile(download(page, "Download the export")).extractall(tmp_path)
    assert load(tmp_path / "tenshot-export").labels == labels
