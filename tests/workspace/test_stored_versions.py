"""Stored data keeps opening. The fixtures hold a toy encoder, and are never regenerated."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from core import load
from core.formats.into.content import Content
from core.lab.results import standings
from core.workspace import example_edits, originals
from core.workspace.archive import import_project
from core.workspace.checks import stored_check
from core.workspace.database import Database
from core.workspace.experiments import list_experiments
from core.workspace.label_edits import flag_of
from core.workspace.messages import MessageLog
from core.workspace.projects import list_projects
from core.workspace.releases import list_releases
from core.workspace.runs import Status, list_runs

FIXTURES = Path(__file__).parents[1] / "fixtures"


def share(answer):
    """The best intent's part of all the intents' chances, which releases up to 0.6 gave."""
    return answer.confidence / sum(answer.confidences)


@pytest.fixture(params=["workspace", "project file"])
def open_stored(request, home):
    def opened(version):
        if request.param == "workspace":
            return list_projects(Database(shutil.copytree(FIXTURES / version / "workspace", home)))[
                0
            ]
        with (FIXTURES / version / "project.tenshot").open("rb") as file:
            return import_project(Database(home), file)

    return opened


def test_version_1_opens_whole(open_stored):
    stored = open_stored("version_1")
    assert (list_experiments(stored), MessageLog(stored).log()) == ([], {})
    entries = stored.entries()
    assert (stored.name, stored.recipe().seed) == ("Café", 7)
    assert (len(entries.examples), entries.test_set) == (4, [("refund me", "refund")])
    assert stored.rejections() == {("where is my order", "where my order")}
    assert stored_check(stored).check.scores.examples == 4
    [run] = list_runs(stored)
    assert (run.status, run.examples(), len(run.history().losses)) == (
        Status.DONE,
        entries.examples,
        30,
    )
    [answer] = load(run.folder).predict("where is my parcel")
    assert (answer.intent, answer.strictness) == ("track", 0.1)
    assert (share(answer), sum(answer.confidences)) == pytest.approx((0.9729, 0.9948), abs=1e-3)
    stored.undo(stored.history().undo)
    assert not stored.entries().test_set


def test_version_2_opens_whole(open_stored):
    stored = open_stored("version_2")
    assert stored.entries().descriptions == [("wants a person", "help")]
    replay, race = list_experiments(stored)
    assert (race.status, replay.status) == (Status.CANCELLED, Status.DONE)
    assert [len(one.runs) for one in standings(race.plan(), race.outcomes())] == [2, 1]
    [recorded] = replay.outcomes().values()
    assert [frame.step for frame in recorded.replay.frames] == [0, 1, 2, 3]
    [run] = list_runs(stored)
    [answer] = load(run.folder).predict("where is my parcle")
    assert (answer.intent, share(answer)) == ("track", pytest.approx(0.9675, abs=1e-3))


def test_a_version_2_model_keeps_its_own_network_and_head():
    [answer] = load(FIXTURES / "version_2" / "paper-model").predict("where is my parcle")
    assert (answer.intent, share(answer)) == ("track", pytest.approx(0.5298, abs=1e-3))


def test_version_3_opens_whole(open_stored):
    stored = open_stored("version_3")
    messages = MessageLog(stored)
    assert (messages.size()[:2], messages.dismissed()) == ((111, 113), ["Hello"])
    assert stored.entries().model_labelled == [("refund my order", "refund")]
    [run] = list_runs(stored)
    model = load(run.folder)
    assert (run.history().self_labelled, model.self_labelled) == (86, 86)
    assert share(model.predict("my parcle back")[0]) == pytest.approx(0.5721, abs=1e-3)


@pytest.mark.parametrize(
    ("kind", "in_scope"), [("exported", 0.626), ("int8", 0.626), ("student", 0.949)]
)
def test_each_kind_of_version_3_model_answers(kind, in_scope):
    [answer] = load(FIXTURES / "version_3" / kind).predict("my parcle back")
    assert (answer.best, sum(answer.confidences)) == ("refund", pytest.approx(in_scope, abs=5e-3))


def test_version_4_opens_whole(open_stored):
    stored = open_stored("version_4")
    assert stored.entries().test_set == [("where is my parcel and refund me", "track|refund")]
    assert MessageLog(stored).dismissed() == ["Hello"]
    [run] = list_runs(stored)
    assert "context" in run.recipe.operations
    assert stored_check(stored).check.recipe == run.recipe
    for folder in (run.folder, FIXTURES / "version_4" / "exported"):
        [answer] = load(folder).predict("my parcle back")
        assert (answer.intent, sum(answer.confidences)) == (
            "track",
            pytest.approx(0.9869, abs=1e-3),
        )


def test_version_5_opens_whole(open_stored):
    stored = open_stored("version_5")
    entries = stored.entries()
    assert entries.replies == {"track": "On its way."}
    assert entries.count_model_written(entries.test_set) == 1
    assert [len(part) for part in entries.annotations] == [2, 1, 1, 1]
    assert MessageLog(stored).log() == {"mail a@b.org": 2}
    [kept] = originals.kept_files(stored)
    assert b"# Parcels" in originals.load(stored, kept)[0].data
    [run] = list_runs(stored)
    assert (run.recipe.annotations, run.history().additions[1].drawn) == (entries.annotations, 22)
    for folder in (run.folder, FIXTURES / "version_5" / "exported"):
        model, text = load(folder), "where is my box AB1234 of 3"
        [answer], [as_typed] = model.predict(text), model.scorer.score_roughly([text]).shares
        assert (answer.intent, as_typed.max()) == ("track", pytest.approx(0.7893, abs=1e-3))
        assert [one[:2] for one in answer.entities] == [
            *(("thing", "box"), ("order_number", "AB1234"), ("number", "3"))
        ]
    assert answer.reply == "On its way."


@pytest.mark.parametrize("kind", ["trained", "exported"])
def test_a_version_6_model_answers_in_int8(kind):
    model = load(FIXTURES / "version_6" / kind)
    [answer] = model.predict("my parcle back")
    assert (answer.intent, share(answer)) == ("track", pytest.approx(0.7263, abs=1e-3))
    assert model.encoder.in_int8()


def test_a_version_7_model_keeps_what_it_learned_from_labels():
    model = load(FIXTURES / "version_7" / "trained")
    assert model.labels == [
        ("where is my money", "refund", "random"),
        ("my order", "out_of_scope", "random"),
        ("send my parcel", "track", "picked"),
    ]
    unlabelled, off_topic = model.predict(["my parcle back", "my order"])
    assert (unlabelled.intent, unlabelled.confidence) == ("refund", pytest.approx(0.520, abs=5e-3))
    assert off_topic.intent is None


def test_a_version_5_project_records_renames_from_now_on(open_stored):
    stored = open_stored("version_5")
    stored.apply(example_edits.renaming(stored.entries(), "renaming", "track", "parcel"))
    entries, [run], [kept] = stored.entries(), list_runs(stored), originals.kept_files(stored)
    assert entries.new_names(run) == {"track": "parcel"}
    updated = originals.write_back(stored, kept, entries, Content(entries.examples))
    assert ("Renamed", "parcel", "track", "parcel") in updated.changes


def test_a_phone_number_that_version_5_missed_gets_a_stand_in(home):
    shutil.copytree(FIXTURES / "version_5" / "workspace", home)
    with closing(sqlite3.connect(home / "workspace.sqlite", isolation_level=None)) as connection:
        connection.execute("""UPDATE projects SET settings = '{"kept_details": false}'""")
        connection.execute("UPDATE messages SET text = 'about my order 020 7946 0123'")
    [(text, count)] = MessageLog(list_projects(Database(home))[0]).log().items()
    assert (text.startswith("about my order 0"), "7946" in text, count) == (True, False, 2)


def test_version_7_opens_whole(open_stored):
    stored = open_stored("version_7")
    entries, [run], [kept] = stored.entries(), list_runs(stored), originals.kept_files(stored)
    assert entries.test_set == [("where is it, and refund me", "parcel|money_back")]
    assert entries.new_names(run) == {"refund": "money_back", "return": "money_back"}
    assert load(run.folder).intents == ["parcel", "refund", "return"]
    updated = originals.write_back(stored, kept, entries, Content(entries.examples))
    assert {change[:3] for change in updated.changes} >= {("Renamed", "parcel", "track")}
    assert b"- intent: track\n" not in updated.data


def test_test_rows_that_version_7_picked_stay_but_make_no_score(home):
    shutil.copytree(FIXTURES / "version_7" / "workspace", home)
    steps = ["your label (test set)", "the flagged answer (test set)", "importing a file", "", ""]
    with closing(sqlite3.connect(home / "workspace.sqlite", isolation_level=None)) as connection:
        for key, step in enumerate(steps, 100):  # the last two are older than the undo history
            text = f"text {key}"
            connection.execute(
                "INSERT INTO entries VALUES (?, 1, ?, 'a', 'test', 0, '')", [key, text]
            )
            if step:
                connection.execute(
                    "INSERT INTO edits VALUES (?, 1, ?, 0, ?)", [key, step, f'{{"{key}": null}}']
                )
            if key in (102, 103):
                connection.execute(
                    "INSERT INTO messages VALUES (?, 1, ?, ?, 1, 0)", [key, text, text]
                )
    entries = list_projects(Database(home))[0].entries()
    assert len(entries.test_set) == 6
    assert [row.text for row in entries.fair_test_set[1:]] == ["text 102", "text 104"]


def test_version_8_opens_whole(open_stored):
    stored = open_stored("version_8")
    entries, [pinned] = stored.entries(), list_releases(stored)
    assert entries.labels == [
        ("where is my money", "money_back", "random"),
        ("hm", "", "doubtful"),
        ("my order", "out_of_scope", "model"),
        ("send my parcel", "parcel", "picked"),
    ]
    assert flag_of(entries, "send my parcel").part == "flag"
    assert (len(entries.test_set), len(entries.fair_test_set)) == (2, 1)
    assert (pinned.title, pinned.strictness(), len(pinned.labels)) == ("“First”", 0.7, 3)
    model = load(pinned.folder).with_labels(pinned.labels)
    assert entries.new_names(pinned)[model.predict("where is my money")[0].best] == "money_back"
