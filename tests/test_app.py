import re
import subprocess
import sys
import tomllib
from collections import Counter

from core.assets import ROOT

FIRST_SCREEN = """
import sys
from streamlit.testing.v1 import AppTest
from core.jobs.manager import JobManager

JobManager.warm_up = lambda *_: None  # its downloads are not under test
app = AppTest.from_file("app.py", default_timeout=60).run()
assert not app.exception, app.exception
assert app.title[0].value == "Examples"
print(*sorted({"torch", "transformers", "sklearn", "nltk", "pandas"} & sys.modules.keys()), end="")
"""


def test_the_first_screen_needs_no_heavy_library():
    assert subprocess.check_output([sys.executable, "-c", FIRST_SCREEN], cwd=ROOT) == b""


def test_the_app_is_private_by_default():
    config = tomllib.loads((ROOT / ".streamlit" / "config.toml").read_text())
    assert config["server"]["address"] == "127.0.0.1"
    assert config["browser"]["gatherUsageStats"] is False


def test_no_two_classes_share_a_name():
    sources = [*ROOT.glob("core/**/*.py"), *ROOT.glob("pages/**/*.py")]
    names = Counter(
        name
        for path in sources
        for name in re.findall(r"^class (\w+)", path.read_text("utf-8"), re.M)
    )
    assert [name for name, uses in names.items() if uses > 1] == []
