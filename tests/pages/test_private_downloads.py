import io
import re
from zipfile import ZipFile, is_zipfile

import streamlit as st

from core import Example
from core.formats.writing import FORMATS
from core.workspace import example_edits
from core.workspace.entries import TEST
from core.workspace.label_edits import flagging
from core.workspace.messages import MessageLog
from tests.conftest import until
from tests.pages.conftest import press, words_on

# Each message, and the part of its detail that is searched for, with or without its spaces.
PRIVATE = {
    "a latte, the phone for the order is 020 7946 0321": "7946 0321",
    "cancel my coffee order. 0113 496 0999": "496 0999",
    "booking 01614960888 two teas please": "1614960888",
    "one mocha for order 4539 1488 0343 6467": "0343 6467",
    "a flat white, receipt to jane.doe@gmail.com": "jane.doe",
}


def unzipped(data):
    """Yield the bytes of a file, or of each file in it, at any depth."""
    if not is_zipfile(io.BytesIO(data)):
        yield data
        return
    with ZipFile(io.BytesIO(data)) as archive:
        for name in archive.namelist():
            yield from unzipped(archive.read(name))


def upload(open_page, project, lines):
    app = open_page("improve", project)
    return (
        app.file_uploader[0].set_value(("log.txt", "\n".join(lines).encode(), "text/plain")).run()
    )


def test_numbers_that_stay_are_listed_only_if_there_are_any(open_page, trained_project):
    assert not upload(open_page, trained_project, PRIVATE).expander
    app = upload(open_page, trained_project, ["order 48213377", "where is #48213377"])
    assert [expander.label for expander in app.expander] == ["1 long number left alone"]
    assert list(app.dataframe[0].value["Number"]) == ["48213377"]
    assert "stand-ins" not in words_on(app)


def test_no_download_holds_a_logs_private_details(
    open_page, trained_project, jobs, coffee_log, monkeypatch
):
    project, messages = trained_project, MessageLog(trained_project)
    messages.add(dict.fromkeys([*PRIVATE, *coffee_log[:120]], 1))
    taken = [Example(text, "order_drink") for text in list(messages.log())[: len(PRIVATE)]]
    project.apply(example_edits.adding(project.entries(), "", taken[:3]))
    project.apply(example_edits.adding(project.entries(), "", taken[3:], TEST))
    typed = Example(f"{next(iter(PRIVATE))}, thanks", "order_drink")
    project.apply(flagging(project.entries(), typed))
    jobs.find(("train", jobs.train(project).key)).result()

    offered = {}
    monkeypatch.setattr(
        st, "download_button", lambda label, data, name, **_: offered.update({name: data})
    )
    app = open_page("ship", project)
    press(app, "Export")
    press(app, "Train the student")
    awaited = "report.html log.csv results.csv labels.csv .tenshot model.zip export.zip student.zip".split()

    def offers_all():
        assert not [problem.value for problem in (*app.run().exception, *app.error)]
        return all(any(name.endswith(ending) for name in offered) for ending in awaited)

    until(offers_all)
    files = {name: data() if callable(data) else data for name, data in offered.items()}
    files |= {key: form.write(taken, "bot", "en")[0] for key, form in FORMATS.items()}

    originals = [
        form.encode() for part in PRIVATE.values() for form in {part, part.replace(" ", "")}
    ]
    with_stand_ins = set()
    for name, data in files.items():
        for content in unzipped(data):
            assert not [original for original in originals if original in content], name
            if re.search(rb"07700 ?900|@example\.com", content):
                with_stand_ins.add(name)
    assert with_stand_ins == set(files)  # so the search does see the texts
