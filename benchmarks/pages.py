"""Time the waits in the browser, by the project's size. Chromium must be on the PATH."""

import argparse
import os
import shutil
import socket
import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter, sleep

from playwright.sync_api import Browser, Locator, Page, sync_playwright

from core import Example
from core.jobs import tasks
from core.progress import silent
from core.workspace import example_edits
from core.workspace.database import Database
from core.workspace.projects import create_project
from core.workspace.runs import Status, begin_run

from .splits import training_rows
from .timing import TENSHOT, print_table, sized_projects

IDLE = "[data-test-script-state=notRunning]"
SHOWN = "selector => [...document.querySelectorAll(selector)].map(node => node.textContent).join()"
SUMMARY = "[data-testid=stMain] strong"  # the Examples page starts with its counts
WARM_UP_SECONDS = 15  # for the workers to start, as they do while someone reads the first page


def prepare(home: Path, examples: list[Example]) -> None:
    """Create a project with a model, whose short training makes no difference to the pages."""
    project = create_project(Database(home))
    project.apply(example_edits.adding(project.entries(), "importing", examples[1:]))
    project.apply(example_edits.adding(project.entries(), "adding one", examples[:1]))
    recipe = replace(project.recipe(), steps=3, variants=0)
    run, lock = begin_run(project, examples, recipe)
    run.finish(Status.DONE, tasks.train(silent, "auto", examples, recipe, frozenset(), run.folder))
    lock.release()


def wait(page: Page, act: Callable[[], object], selector: str) -> float:
    """Return the seconds from the action until the selector shows something new."""
    before = page.evaluate(SHOWN, selector)
    started = perf_counter()
    act()
    changed = f"([selector, before]) => ![before, ''].includes(({SHOWN})(selector))"
    page.wait_for_function(changed, arg=[selector, before], polling=20)
    seconds = perf_counter() - started
    page.wait_for_selector(IDLE)
    sleep(1)
    return seconds


def journey(page: Page) -> dict[str, float]:
    def click(target: Locator, selector: str) -> float:
        target.hover()  # so that finding it is not timed
        page.mouse.down()
        return wait(page, page.mouse.up, selector)

    def go(name: str, selector: str = "h1") -> float:
        return click(page.get_by_test_id("stSidebarNav").get_by_role("link", name=name), selector)

    def press(name: str, selector: str) -> float:
        return click(page.get_by_test_id("stMain").locator("button", has_text=name).first, selector)

    def ask(word: str) -> float:
        page.get_by_label("What might someone say?").fill(f"what is my {word} balance")
        return wait(page, lambda: page.keyboard.press("Enter"), ".lines")

    def untick(number: int) -> float:
        return click(page.get_by_test_id("stCheckbox").nth(number), ".rejected")

    times = {"Augment, the first time": go("Augment", ".operations")}
    press("Review all", ".variant")
    times["Unticking a variant"] = median(map(untick, range(3)))
    times["Map, the first time"] = go("Map", ".st-key-map .legendtext")
    go("Test")
    sleep(3)
    times["A test message"] = median(map(ask, ["checking", "savings", "current"]))
    times["Opening Improve"] = go("Improve", "[role=tabpanel] [data-testid=stFileUploader]")
    times["Opening Examples"] = go("Examples", SUMMARY)
    times["An edit (Undo)"] = press("Undo", SUMMARY)
    go("Train")
    press("Train again", "[data-testid=stProgress]")
    go("Test")
    times["A test message, while training"] = median(map(ask, ["joint", "travel", "usual"]))
    return times


@contextmanager
def launched(browser: Browser, home: Path) -> Iterator[tuple[Page, float]]:
    """Yield the app's page once its workers are up, and the seconds that its first screen took."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    page = browser.new_page(viewport={"width": 1366, "height": 900}, reduced_motion="reduce")
    page.set_default_timeout(300_000)

    def open_app() -> None:
        while True:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    break
            sleep(0.02)
        page.goto(f"http://127.0.0.1:{port}", wait_until="commit")

    command = [str(TENSHOT), "app", "--server.headless=true", f"--server.port={port}"]
    environment = os.environ | {"TENSHOT_HOME": str(home)}
    with subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL) as app, page:
        try:
            seconds = wait(page, open_app, "h1")
            sleep(WARM_UP_SECONDS)
            yield page, seconds
        finally:
            app.kill()


def measure(browser: Browser, examples: list[Example]) -> dict[str, str]:
    with TemporaryDirectory() as home:
        prepare(Path(home), examples)
        with launched(browser, Path(home)) as (page, first_screen):
            times = {"First screen after launch": first_screen} | journey(page)
    return {name: f"{seconds:.{2 if seconds < 1 else 1}f} s" for name, seconds in times.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--sizes", nargs="+", default=["100", "1,500", "15,000"])
    options = parser.parse_args()
    projects = sized_projects(options.data) | {"1,500": training_rows(options.data, "clinc150")}
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        print_table("Examples", {size: measure(browser, projects[size]) for size in options.sizes})


if __name__ == "__main__":
    main()
