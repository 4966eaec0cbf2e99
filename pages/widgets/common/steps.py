"""List the pages, head each one, and stop it if an earlier step has not been done."""

from collections.abc import Sequence
from html import escape
from typing import Any, NamedTuple, NoReturn

import streamlit as st

from core.drafting.request import DraftKind
from core.errors import TenshotError
from core.examples.example import Example, check_trainable
from core.recipe import Recipe, language_note
from core.workspace.project import Project
from core.workspace.runs import Run, Status, fingerprint, finished_runs, list_runs

from . import controls, session, text


class Page(NamedTuple):
    name: str
    icon: str
    purpose: str

    @property
    def file(self) -> str:
        return f"pages/{self.name.lower()}.py"

    @property
    def label(self) -> str:
        return f"{STEPS.index(self) + 1}. {self.name}" if self in STEPS else self.name


EXAMPLES = Page(
    "Examples",
    ":material/edit_note:",
    "An intent is what someone wants. Give about ten examples of each.",
)
AUGMENT = Page(
    "Augment",
    ":material/auto_awesome:",
    "Tenshot makes more practice material from your examples.",
)
MAP = Page(
    "Map",
    ":material/scatter_plot:",
    "Texts with similar meanings sit close together.",
)
TRAIN = Page("Train", ":material/model_training:", "The model learns your intents in three stages.")
TEST = Page("Test", ":material/chat:", "Write a message, and see what the model understands.")
STEPS = [EXAMPLES, AUGMENT, MAP, TRAIN, TEST]
IMPROVE = Page(
    "Improve",
    ":material/trending_up:",
    "Label real messages, and learn when the model is ready for customers.",
)
SHIP = Page("Ship", ":material/rocket_launch:", "Download a report, the model or your texts.")
LAB = Page(
    "Lab", ":material/science:", "See, teach and measure augmentation and curriculum learning."
)
PRESENT = Page("Present", ":material/slideshow:", "")
SECTIONS = {
    "": STEPS,
    "Improve and hand over": [IMPROVE, SHIP],
    "Teach and demonstrate": [LAB, PRESENT],
}
WANTED_DRAFT = "wanted_draft"


def begin(step: Page) -> Project:
    """Show the page's heading and the outcome of the last click, and return the project."""
    with st.container(horizontal=True, key="heading"):
        st.title(step.name, anchor=False, width="content")
        st.html(f'<p class="purpose">{escape(step.purpose)}</p>', width="content")
    session.show_outcome()
    return session.project()


def link(step: Page, label: str, *, primary: bool = True) -> None:
    if st.button(
        label,
        f"link_{label}",
        type="primary" if primary else "secondary",
        icon=":material/arrow_forward:",
        icon_position="right",
    ):
        st.switch_page(step.file)


def first_do(step: Page, reason: str) -> NoReturn:
    """Say which step must come first and why, and stop the page."""
    st.info(text.as_markdown(reason), icon=step.icon)
    link(step, f"Go to {step.name}")
    st.stop()


def want_drafts(kind: DraftKind, intents: Sequence[str] = ()) -> None:
    """Have the Examples page open its tab for drafts, on these choices."""
    st.session_state[WANTED_DRAFT] = kind, list(intents)


def link_to_drafts(
    label: str, kind: DraftKind, intents: Sequence[str] = (), **options: Any
) -> None:
    if st.button(label, icon=":material/auto_awesome:", **options):
        want_drafts(kind, intents)
        st.switch_page(EXAMPLES.file)


def offer_examples(project: Project, reason: str) -> None:
    """Offer the ways on from a project that has intents, but too few examples for this page."""
    st.info(reason, icon=EXAMPLES.icon)
    with st.container(horizontal=True):
        link_to_drafts("Draft examples", DraftKind.EXAMPLES, type="primary")
        link(EXAMPLES, "Write them myself", primary=False)
        if session.open_run(project):
            link(TEST, "Test it as it is", primary=False)
        else:
            link(TRAIN, "Train it as it is", primary=False)


def ready_examples(project: Project, *, names_suffice: bool = False) -> list[Example]:
    """Return the project's examples, or stop the page if there are too few to go on with."""
    entries = session.entries(project)
    if not entries.examples and not entries.descriptions:
        first_do(EXAMPLES, "Add your examples first, or load a sample project with one click.")
    try:
        check_trainable(entries.examples, entries.descriptions)
    except TenshotError as error:
        first_do(EXAMPLES, str(error))
    if not (entries.examples or names_suffice):
        offer_examples(
            project, "Your intents have only names so far, and this page needs examples."
        )
        st.stop()
    return entries.examples


def ready_run(project: Project) -> Run:
    """Return the open run, or stop the page if there is none."""
    if run := session.open_run(project):
        return run
    ready_examples(project, names_suffice=True)
    if any(other.status == Status.ACTIVE for other in list_runs(project)):
        first_do(TRAIN, "Training is under way. Come back when it has finished.")
    first_do(TRAIN, "Train a classifier first. It takes one click.")


def note_language(project: Project, recipe: Recipe) -> None:
    if words := language_note(recipe, is_chosen=bool(project.settings().get("encoder"))):
        st.caption(
            ":material/translate: Not all your examples are in English.",
            help=text.as_markdown(words),
        )


def is_current(run: Run, examples: list[Example] | None = None) -> bool:
    """Return whether the run learned all that the project holds, or these examples instead."""
    entries = session.entries(session.project())
    learned = run.recipe.descriptions, *run.recipe.annotations
    current = entries.descriptions, *entries.annotations
    is_same = all(set(old) == set(new) for old, new in zip(learned, current, strict=True))
    return is_same and run.fingerprint == fingerprint(examples or entries.examples)


def name_run(project: Project, run: Run) -> None:
    """Say whose model a page tests or hands over, and offer the latest if it is another's."""
    latest = next(iter(finished_runs(project)), run)
    if run.key == latest.key:
        st.caption(f"This is the model of **run {run.number}**, the latest.")
        return
    with controls.row():
        st.caption(
            f"This is the model of **run {run.number}**, which you reopened.", width="content"
        )
        label = f"Use the latest, run {latest.number}"
        st.button(label, icon=":material/update:", on_click=session.reopen, args=[None])


def warn_if_outdated(run: Run) -> None:
    if not is_current(run):
        st.warning(
            f"Your examples have changed since this model (run {run.number}) was trained. "
            f"Train again{', and pin the new version,' * bool(run.release)} to include the changes.",
            icon=":material/history:",
        )
