import pytest
from streamlit.runtime.pages_manager import PagesManager
from streamlit.testing.v1 import AppTest

from core.assets import ROOT


@pytest.fixture
def open_page(app_project, monkeypatch):
    """Return a function that runs a page of the real app, with real workers and no browser."""
    # Or AppTest would run a file of pages/ by itself, without app.py.
    monkeypatch.setattr(PagesManager, "is_pages_directory_enabled", False)

    def run(name, project, **state):
        app = AppTest.from_file(str(ROOT / "app.py"), default_timeout=90)
        with_state(app, **state, project=str(project.id)).switch_page(f"pages/{name}.py").run()
        assert not app.exception
        return app

    return run


def words_on(app):
    kinds = app.markdown, app.caption, app.info, app.warning, app.success, app.error, app.toast
    return " ".join(element.value for kind in kinds for element in kind).replace("\\", "")


def html_on(app):
    return " ".join(element.proto.body for element in app.get("html"))


def with_state(app, **state):
    """Give the app its open tab and panels again, which AppTest forgets at each run."""
    for key, value in state.items():
        app.session_state[key] = value
    return app


def press(app, label, **state):
    next(button for button in app.button if button.label == label).click()
    assert not with_state(app, **state).run().exception
