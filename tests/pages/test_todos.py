from core.workspace.entries import TEST
from core.workspace.messages import MessageLog
from tests.pages.conftest import press, words_on

FAILING = "sing a song", "music"


def test_a_failed_message_is_learned_only_by_leaving_the_test_set(open_page, trained_project):
    trained_project.apply(trained_project.entries().adding("", [FAILING], TEST))
    app = open_page("quality", trained_project)
    press(app, "Fix it")
    press(app, "Move 1 out of the test set")
    entries = trained_project.entries()
    assert (entries.test_set, entries.examples[-1]) == ([], FAILING)
    assert "Failed in the test" not in words_on(app)
    press(app, "Undo a fix \\(test set\\)")
    assert trained_project.entries().test_set == [FAILING]


def test_dismissing_can_be_undone(open_page, app_project, coffee):
    app_project.apply(app_project.entries().adding("", coffee[:3] + coffee[10:13]))
    app = open_page("quality", app_project)
    press(app, "Dismiss")
    press(app, "Dismiss")
    press(app, "Undo dismissing")
    assert len(app_project.settings()["dismissed"]) == 1
    assert "1 thing to do" in words_on(app)


def test_a_message_of_the_log_is_labelled_in_the_list(open_page, trained_project, jobs):
    MessageLog(trained_project).add({"how tall is a giraffe": 4})
    app = open_page("quality", trained_project)
    jobs._jobs["discover", trained_project.id][1].result()
    press(app.run(), "Label 1 of them")
    press(app, "Off topic")
    assert trained_project.entries().examples[-1] == ("how tall is a giraffe", "out_of_scope")
    assert "Unsure in the log" not in words_on(app)
