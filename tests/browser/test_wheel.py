import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest
from playwright.sync_api import expect

from core.assets import ROOT
from core.examples.samples import SAMPLES
from tests.browser.conftest import Server


def install_wheel(folder):
    """Into a new environment, which borrows this one's libraries but cannot see the checkout."""
    litter = shutil.ignore_patterns(".venv*", ".git", ".*_cache", "*.egg-info", "build", "tests")
    source = shutil.copytree(ROOT, folder / "source", ignore=litter)
    subprocess.run([sys.executable, "-m", "build", "-wnx", "-o", folder, source], check=True)
    shutil.rmtree(source)
    venv.create(folder / "env")
    paths = sysconfig.get_paths("venv", {"base": folder / "env", "platbase": folder / "env"})
    Path(paths["purelib"], "borrowed.pth").write_text(str(Path(pytest.__file__).parents[1]))
    [wheel] = folder.glob("*.whl")
    pip = [Path(paths["scripts"], "python"), "-m", "pip", "install", "--no-deps", "-I", wheel]
    subprocess.run(pip, check=True, cwd=folder)
    return Path(paths["scripts"], "tenshot")


def test_the_wheel_trains_predicts_and_starts_the_app(context, small_encoder, tmp_path):
    tenshot, examples = install_wheel(tmp_path), SAMPLES["coffee_shop"].examples_file
    train = [tenshot, "train", examples, "-o", "model", "--encoder", small_encoder]
    subprocess.run(train, cwd=tmp_path, check=True)
    predict = [tenshot, "predict", "model", "when do you open"]
    assert subprocess.check_output(predict, cwd=tmp_path).startswith(b"opening_hours")
    server = Server(tmp_path, tenshot)
    server.start()
    try:
        with context.new_page() as page:
            page.goto(server.url)
            page.get_by_role("button", name="Coffee shop").click()
            expect(page.get_by_text("60 examples of 6 intents", exact=True)).to_be_visible()
    finally:
        server.kill()
