"""See what a program writes outside its folders, and whom it calls."""

import os
import re
import shutil

from huggingface_hub.constants import HF_HUB_CACHE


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
        tracing = ["-D", "-f", "--seccomp-bpf", "-e", "trace=connect,sendto", "-Ao", self._calls]
        self.prefix = ["strace", *tracing] if shutil.which("strace") else []

    def assert_no_trace(self):
        assert [path for path in self._outside.rglob("*") if path.is_file()] == []
        if self.prefix:
            addresses = re.findall(r'inet_(?:addr\(|pton\(\w+, )"(.*?)"', self._calls.read_text())
            assert set(addresses) <= {"127.0.0.1", "::1"}
