"""Whatever a library would do by itself, a journey leaves no trace and calls no one."""

import subprocess
import sys

from core.examples.samples import SAMPLES
from tests.watch import Watch

JOURNEY = """
import os, subprocess, sys
START = dict(os.environ)
from core.cli.main import main
examples, test, log, encoder, work = sys.argv[1:]
for command in (
    ["train", examples, "--per-intent=3", "--encoder", encoder, "-o", f"{work}/model"],
    ["evaluate", f"{work}/model", test],
    ["discover", f"{work}/model", log],
    ["convert", examples, "-o", f"{work}/examples.xlsx"],
    ["download", "--preset=fast"],
    ["export", f"{work}/model", "-o", f"{work}/export"],
):
    assert main(command) == 0
exported = "from tenshot_model import load; print(load().predict('a latte'))"
subprocess.run([sys.executable, "-c", exported], cwd=f"{work}/export", env=START, check=True)
"""


def test_the_commands_and_an_export_leave_no_trace(small_encoder, tmp_path, pytestconfig):
    watch, coffee = Watch(tmp_path), SAMPLES["coffee_shop"]
    files = [coffee.examples_file, coffee.test_file, coffee.log_file, small_encoder, tmp_path]
    subprocess.run(
        [*watch.prefix, sys.executable, "-c", JOURNEY, *files],
        cwd=pytestconfig.rootpath,
        env=watch.environment,
        check=True,
    )
    watch.assert_no_trace()
