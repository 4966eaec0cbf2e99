import os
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

PATIENCE_MS = 90_000
expect.set_options(timeout=PATIENCE_MS)


class Server:
    """The real `tenshot` command, run away from the checkout."""

    def __init__(self, folder):
        self.folder, self.home = folder, folder / "home"
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            self.port = probe.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"

    def start(self):
        command = [Path(sys.executable).with_name("tenshot"), "app", "--server.headless=true"]
        # Offline, which also shows that the journey needs no network once the encoder is cached.
        self.process = subprocess.Popen(
            [*command, f"--server.port={self.port}"],
            cwd=self.folder,
            env=os.environ | {"HF_HUB_OFFLINE": "1", "TENSHOT_HOME": str(self.home)},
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


@pytest.fixture(scope="session")
def running_server(tmp_path_factory, encoder):
    """Shared, as starting its workers takes longer than most tests."""
    server = Server(tmp_path_factory.mktemp("server"))
    server.start()
    yield server
    server.kill()


@pytest.fixture
def server(running_server):
    """It opens on a new, empty project, which is the latest to have changed."""
    create_project(Database(running_server.home))
    return running_server


@pytest.fixture(scope="session")
def browser():
    installed = shutil.which("chromium") or shutil.which("google-chrome")
    if not installed:
        subprocess.run([sys.executable, "-m", "playwright", "install", "chromium"], check=True)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=installed)


@pytest.fixture
def tab(browser, server):
    """Opens tabs on the app. None of them may call any other host."""
    context = browser.new_context(viewport={"width": 1366, "height": 1000})
    context.set_default_timeout(PATIENCE_MS)
    requests = []
    context.on("request", lambda request: requests.append(request.url))

    def open_tab(path=""):
        page = context.new_page()
        page.goto(f"{server.url}/{path}")
        return page

    yield open_tab
    context.close()
    assert all(url.startswith((server.url, "blob:", "data:")) for url in requests)
