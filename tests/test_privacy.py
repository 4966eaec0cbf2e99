"""Whatever a library would do by itself, a journey leaves no trace and calls no one."""

import os
import re
import shutil
import subprocess
import sys

from huggingface_hub.constants import HF_HUB_CACHE

from core.examples.samples import SAMPLES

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


class Watch:
    """An empty home and temporary folder, and a record of connections where strace is installed."""

    def __init__(self, folder):
        self._outside, self._calls = folder / "outside", folder / "calls.txt"
        self._outside.mkdir()
        places = ["HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "TMPDIR", "TEMP", "TMP"]
        # This process has set the first already, and some libraries keep quiet when CI is set.
        hidden = re.compile("ORT_|XDG_|CI$|.*TELEMETRY|TORCHINDUCTOR")
        self.environment = {name: v for name, v in os.environ.items() if not hidden.match(name)}
        self.environment |= dict.fromkeys(places, str(self._outside))
        self.environment["HF_HUB_CACHE"] = HF_HUB_CACHE
        tracing = ["-D", "-f", "--seccomp-bpf", "-e", "trace=connect,sendto", "-o", self._calls]
        self.prefix = ["strace", *tracing] if shutil.which("strace") else []

    def assert_no_trace(self):
        assert [path for path in self._outside.rglob("*") if path.is_file()] == []
        if self.prefix:
            addresses = re.findall(r'inet_(?:addr\(|pton\(\w+, )"(.*?)"', self._calls.read_text())
            assert set(addresses) <= {"127.0.0.1", "::1"}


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
