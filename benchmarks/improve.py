"""Label a log by key in Chromium, pin the result, and score that on a held-back half."""

import argparse
import shutil
from pathlib import Path
from random import Random
from statistics import median, quantiles
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser, Page, sync_playwright

from core import OUT_OF_SCOPE, Example, evaluate, load, read_examples
from core.examples.log import tally
from core.text.sameness import wording
from core.workspace import example_edits
from core.workspace.database import Database
from core.workspace.messages import MessageLog
from core.workspace.projects import create_project
from core.workspace.releases import list_releases

from .pages import launched, wait
from .timing import print_table

KEYS, LARGE_LOG = 80, 20_000


def label(page: Page, truth: dict[str, str]) -> float:
    """Answer the question that is shown, and return the seconds until the next one is."""
    intent = truth[wording(page.locator(".question").text_content() or "")]
    offered = page.locator(".st-key-label_question button p").all_text_contents()[:5]
    key = "0" if intent == OUT_OF_SCOPE else "Enter"
    if intent in offered:
        key = str(offered.index(intent) + 1)
    elif intent != OUT_OF_SCOPE:
        page.get_by_role("combobox", name="Another intent").fill(intent)
    return wait(page, lambda: page.keyboard.press(key), ".question")


def measure(
    browser: Browser, examples: list[Example], log: list[Example], held_back: list[Example]
) -> dict[str, str]:
    with TemporaryDirectory() as home:
        project = create_project(Database(Path(home)))
        project.apply(example_edits.adding(project.entries(), "importing", examples))
        MessageLog(project).add(tally(row.text for row in log), keep_details=True)
        truth = {wording(text): intent for text, intent in log}
        with launched(browser, Path(home)) as (page, _):
            wait(page, page.get_by_role("link", name="Improve").click, ".question")
            seconds = [label(page, truth) for _ in range(KEYS)]
            card = wait(page, page.get_by_role("tab", name="Ready?").click, ".outcomes")
            shown = page.get_by_test_id("stMetricValue").inner_text()
            likely = page.get_by_text("Probably").first.inner_text()
            wait(page, page.get_by_role("button", name="Pin and export").click, "h1")
        [pinned] = list_releases(project)
        first = load(pinned.folder)
        scores = [evaluate(model, held_back) for model in (first, first.with_labels(pinned.labels))]
    times = median(seconds), quantiles(seconds, n=10)[-1], max(seconds)
    return {
        "A key: median, ninth decile, longest": ", ".join(f"{1000 * t:.0f}" for t in times) + " ms",
        "Opening Ready?": f"{card:.1f} s",
        "The card's score": f"{shown} ({likely.lower().rstrip('.')})",
        "On the held-back half: before, after": ", ".join(f"{s.handled:.1%}" for s in scores),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data

    def rows(*names: str) -> list[Example]:
        return [row for name in names for row in read_examples(data / f"{name}.csv")]

    shop, bank = rows("sofmattress/test", "sofmattress/oos_test"), rows("banking77/train_10")
    inside = sorted({*rows("banking77/train_full", "banking77/valid", "banking77/test")} - {*bank})
    outside = [Example(row.text, OUT_OF_SCOPE) for row in rows("clinc150/train_full")]
    large = [*inside, *Random(0).sample(outside, LARGE_LOG + 2000 - len(inside))]
    shop, large = (Random(0).sample(traffic, len(traffic)) for traffic in (shop, large))
    projects = {
        "sofmattress": (rows("sofmattress/train_subset"), shop[::2], shop[1::2]),
        "77 intents, 20,000 messages": (bank, large[:LARGE_LOG], large[LARGE_LOG:]),
    }
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        print_table("", {name: measure(browser, *parts) for name, parts in projects.items()})


if __name__ == "__main__":
    main()
