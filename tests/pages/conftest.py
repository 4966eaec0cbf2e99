import pytest
from streamlit.runtime.pages_manager import PagesManager
from streamlit.testing.v1 import AppTest

from core.assets import ROOT


@pytest.fixture
def open_page(app_project, monkeypatch):
    """Runs a page of the real app, with real workers and no browser."""
    # Or AppTest would run a file of pages/ by itself, without app.py.
    monkeypatch.setattr(PagesManager, "is_pages_directory_enabled", False)

    def run(name, project, **state):
        app = AppTest.from_file(str(ROOT / "app.py"), default_timeout=90)
        for key, value in (state | {"project": str(project.id)}).items():
            app.session_state[key] = value
        app.switch_page(f"pages/{name}.py").run()
        assert not app.exception
        return app

    return run


def words_on(app):
    kinds = app.markdown, app.caption, app.info, app.warning, app.success, app.error, app.toast
    return " ".join(one.value for kind in kinds for one in kind).replace("\\", "")


def html_on(app):
    return " ".join(element.proto.body for element in app.get("html"))


def press(app, label, **state):
    """AppTest forgets the open tab and panels at each run, so `state` gives them again."""
    next(button for button in app.button if button.label == label).click()
    for key, value in state.items():
        app.session_state[key] = value
    app.run()
    assert not app.exception
