"""Choose whether the Lab works on the project's examples or on a sample's."""

from typing import NamedTuple

import streamlit as st

from core.errors import TenshotError
from core.examples.example import OUT_OF_SCOPE, Example, count_by_intent, intents_of
from core.examples.samples import SAMPLES, TEACHING_SAMPLE
from core.lab.experiment import Data
from core.model.traffic import as_examples
from core.workspace.project import Project

from ..common import session

PROJECT = "project"


class Source(NamedTuple):
    title: str
    examples: list[Example]
    test: list[Example]
    is_project: bool = False

    @property
    def data(self) -> Data:
        try:
            return Data.of(self.examples, self.test)
        except TenshotError as error:
            raise TenshotError(f"{error} Or choose a sample above.") from error


def choose(project: Project) -> Source:
    entries = session.entries(project)
    # An intent that was made from the log has only its labelled messages.
    written = count_by_intent(entries.human_examples)
    examples = entries.human_examples + [
        row for row in as_examples(entries.labels) if row.intent not in (*written, OUT_OF_SCOPE)
    ]
    titles = {PROJECT: "This project’s examples"} if len(intents_of(examples)) > 1 else {}
    titles |= {
        key: f"Sample: {SAMPLES[key].title}" for key in dict.fromkeys([TEACHING_SAMPLE, *SAMPLES])
    }
    key = session.in_address("examples", list(titles))
    st.selectbox(
        "Examples",
        titles,
        format_func=titles.__getitem__,
        label_visibility="collapsed",
        width=230,
        key="examples",
        persist_state="session",
    )
    if key == PROJECT:
        return Source(project.name, examples, entries.fair_test_set, is_project=True)
    return of_sample(key)


def of_sample(key: str) -> Source:
    return Source(SAMPLES[key].title, SAMPLES[key].examples(), SAMPLES[key].test_set())
