import re
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from core.workspace.database import Database
from core.workspace.projects import create_project
from tests.watch import Watch

TENSHOT = Path(sys.executable).with_name("tenshot")
PATIENCE_MS = 60_000
expect.set_options(timeout=PATIENCE_MS)
REPORT_EXCEPTIONS = """new MutationObserver(() => {
    const shown = document.querySelector("[data-testid=stException]");
    if (shown) throw new Error(shown.textContent);
}).observe(document, {childList: true, subtree: true})"""
# When the slider interrupts Play, Plotly rejects its own promise, with no reason and no harm.
ALLOW_INTERRUPTING = """addEventListener("unhandledrejection", (event) => {
    if (event.reason === undefined && document.querySelector(".slider-label")) event.preventDefault();
})"""


class Server:
    """The real `tenshot` command, run away from the checkout."""

    def __init__(self, folder, program=TENSHOT):
        self.folder, self.home, self.program = folder, folder / "home", program
        self.watch = Watch(folder)
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            self.port = probe.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"

    def start(self):
        command = [*self.watch.prefix, self.program, "app", "--server.headless=true"]
        # Offline, which also shows that the journey needs no network once the encoder is cached.
        self.process = subprocess.Popen(
            [*command, f"--server.port={self.port}"],
            cwd=self.folder,
            env=self.watch.environment | {"HF_HUB_OFFLINE": "1", "TENSHOT_HOME": str(self.home)},
        )
        for _ in range(600):
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", self.port)) == 0:
                    return
            time.sleep(0.1)
        pytest.fail("the app did not start")

    def kill(self):
        self.process.kill()
        self.process.wait()


def settled(page):
    """Wait until the script has run and no panel is opening, as that scrolls what it holds."""
    expect(page.locator("[data-test-script-state=notRunning]")).to_be_attached()
    page.wait_for_function(
        "!document.getAnimations().some(motion => motion.effect.target.matches('details'))"
    )


def button(page, name):
    """Return the first button with this label, or with one that starts so."""
    label = re.compile(rf"^\s*([a-z_0-9]+)?\s*{re.escape(name)}")
    return page.locator("button:visible", has_text=label).first


def press(page, name):
    button(page, name).click()


def press_twice(page, name, outcome):
    """A double click at its worst: the page shows the first click's outcome before the second.

    The clicks carry their own times, 300 ms apart, however slow the machine is.
    """
    settled(page)
    box, earlier, mouse = {}, None, page.context.new_cdp_session(page)
    while box != earlier:  # a panel that is opening moves its buttons, and may scroll the page
        earlier = box
        button(page, name).click(trial=True)
        page.wait_for_timeout(50 if box else 0)
        box = button(page, name).bounding_box()
    place = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
    started = time.time() - 0.5  # so that the test's next click is a new one

    def click(when):
        for kind in ("mousePressed", "mouseReleased"):
            event = {"type": kind, "button": "left", "clickCount": 1, "timestamp": when}
            mouse.send("Input.dispatchMouseEvent", event | place)

    click(started)
    expect(page.get_by_text(outcome).first).to_be_visible()
    settled(page)
    click(started + 0.3)


def choose(page, label, option):
    box = page.get_by_role("combobox", name=label)
    box.wait_for()
    settled(page)  # a list closes when the page moves
    box.click()
    box.fill(option)  # typing keeps the list open, also in a menu that is still moving
    page.get_by_role("option", name=option).first.click()


def go(page, name):
    page.get_by_test_id("stSidebarNav").get_by_role("link", name=name).click()
    expect(page.get_by_role("heading", name=name, exact=True)).to_be_visible()


def open_sources(page):
    """Unfold the panel of the Examples page."""
    page.get_by_text("Upload a file, paste lines").click()
    expect(page.get_by_text("Download a template")).to_be_visible()
    settled(page)


def upload(page, file, data=None):
    """Put a file on disk, or `data` under the name `file`, in the page's first upload box."""
    content = file if data is None else {"name": file, "mimeType": "", "buffer": data}
    page.locator("input[type=file]").first.set_input_files(content)


def ask(page, message):
    """Send a message on the Test page, and return the place of its verdict."""
    page.get_by_label("What might someone say?").fill(message)
    page.keyboard.press("Enter")
    return page.locator(".verdict")


def download(page, name):
    with page.expect_download() as started:
        press(page, name)
    return started.value.path()


@pytest.fixture(scope="session")
def running_server(tmp_path_factory, encoder):
    """Shared, as starting its workers takes longer than most tests."""
    server = Server(tmp_path_factory.mktemp("server"))
    server.start()
    yield server
    server.kill()
    server.watch.assert_no_trace()


@pytest.fixture
def server(running_server):
    """It opens on a new, empty project, which is the latest to have changed."""
    running_server.project = create_project(Database(running_server.home))
    return running_server


@pytest.fixture
def quick(server, small_encoder):
    """The project, on an encoder that trains several times faster."""
    server.project.change_settings(encoder=small_encoder)
    return server.project


@pytest.fixture(scope="session")
def browser():
    installed = shutil.which("chromium") or shutil.which("google-chrome")
    if not installed:
        subprocess.run([sys.executable, "-m", "playwright", "install", "chromium"], check=True)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=installed, args=["--disable-gpu"])


@pytest.fixture
def context(browser):
    """No page in it may have an uncaught JavaScript error, or show a Python exception."""
    context = browser.new_context(viewport={"width": 1366, "height": 1000}, reduced_motion="reduce")
    context.set_default_timeout(PATIENCE_MS)
    context.add_init_script(REPORT_EXCEPTIONS)
    context.add_init_script(ALLOW_INTERRUPTING)
    errors = []

    def give_up(event):  # at once, and not when the next step times out
        errors.append(event.error.stack or event.error.message)
        event.page.close()

    context.on("weberror", give_up)
    yield context
    context.close()
    assert not errors, errors[0]


@pytest.fixture
def tab(context, server):
    """Opens tabs on the app. None may call any other host."""
    requests = []
    context.on("request", lambda request: requests.append(request.url))

    def open_tab(path=""):
        page = context.new_page()
        page.goto(f"{server.url}/{path}")
        return page

    yield open_tab
    assert all(url.startswith((server.url, "blob:", "data:")) for url in requests)
