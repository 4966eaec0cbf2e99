"""Whose examples the Lab works on: the project's, or a sample's."""

from typing import NamedTuple

import streamlit as st

from core.errors import TenshotError
from core.examples.example import Example, intents_of
from core.examples.samples import SAMPLES
from core.lab.experiment import Data
from core.workspace.project import Project

OWN = "own"
FIRST_SAMPLE = "online_store"  # the hardest, on which methods can differ most


class Source(NamedTuple):
    title: str
    examples: list[Example]
    test: list[Example]
    is_own: bool = False

    @property
    def data(self) -> Data:
        try:
            return Data.of(self.examples, self.test)
        except TenshotError as error:
            raise TenshotError(f"{error} Or choose a sample above.") from error


def choose(project: Project) -> Source:
    entries = project.entries()
    titles = {OWN: "This project’s examples"} if len(intents_of(entries.own_examples)) > 1 else {}
    titles |= {
        key: f"Sample: {SAMPLES[key].title}" for key in dict.fromkeys([FIRST_SAMPLE, *SAMPLES])
    }
    key = st.selectbox(
        "Examples",
        titles,
        format_func=titles.__getitem__,
        label_visibility="collapsed",
        width=230,
        key=f"lab_source_{project.id}",
        persist_state="session",
    )
    if key == OWN:
        return Source(project.name, entries.own_examples, entries.fair_test_set, is_own=True)
    return Source(SAMPLES[key].title, SAMPLES[key].examples(), SAMPLES[key].test_set())
