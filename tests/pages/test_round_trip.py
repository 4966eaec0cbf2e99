from core.workspace import example_edits
from tests.pages.conftest import press, words_on
from tests.workspace.test_originals import imported


def test_the_imported_file_is_the_default_and_its_changes_are_listed(open_page, app_project):
    imported(app_project)
    entries = app_project.entries()
    app_project.apply(example_edits.renaming(entries, "renaming", "Say Hi", "greet"))
    app = open_page("ship", app_project)
    press(app, "Examples")
    assert "1 intent renamed." in words_on(app)
    assert app.dataframe[0].value.values.tolist() == [["Renamed", "greet", "Say Hi", "greet"]]
    assert "The domain is not in this file" in app.warning[0].value
    assert "Download the file" in [button.label for button in app.get("download_button")]
