"""Read the selected points, relabel the examples among them, and reject the variants."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import streamlit as st

from core.augment.variant import Rejection
from core.figures.style import Colours
from core.maps.points import Point, PointKind
from core.workspace import example_edits
from core.workspace.entries import MODEL_LABELLED, TRAINING, Change, Edit, Entries
from core.workspace.project import Project, UndoStep

from ..common import controls, intent_box, session, text, undo
from . import finding

RELABELLING = "relabelling"
PLURALS = {PointKind.MIX: "mixes"}


class RejectionStep(NamedTuple):
    """The tab keeps each click's rejections, as the project's history holds only edits."""

    variants: tuple[Rejection, ...]
    follows: UndoStep | None


def show(project: Project, points: Sequence[Point], colours: Colours) -> None:
    entries = session.entries(project)
    kinds = Counter(point.kind for point in points)
    counts = (text.counted(kinds[k], k, PLURALS.get(k, "")) for k in PointKind if kinds[k])
    with controls.row(wrap=False):
        st.markdown(f"**{', '.join(counts)}**", width="stretch")
        controls.state_button("Clear", {finding.PICKED: [], finding.WORDS: ""}, type="tertiary")

    present = set(entries.examples)
    changed = {p for p in points if p.kind == PointKind.EXAMPLE and p.example not in present}
    with st.container(height=260 if len(points) > 2 else "content", border=True):
        text.lines(_line(point, colours, point in changed) for point in points)

    chosen = {point.example for point in points if point.kind == PointKind.EXAMPLE}
    ids = [
        key
        for key, entry in entries.by_id.items()
        if entry.part in (TRAINING, MODEL_LABELLED) and entry[:2] in chosen
    ]
    if ids:
        _relabel_button(project, entries, ids, len(chosen) - len(changed))
    if variants := tuple((p.source, p.text) for p in points if p.kind == PointKind.VARIANT):
        _reject_button(project, variants)
    if changed:
        st.caption("Those that have changed since this run are left as they are now.")
    if kinds[PointKind.MIX]:
        st.caption("A mix is made from its two parents, so change those.")
    if kinds[PointKind.NAME]:
        st.caption("Names and descriptions are changed on **Examples**.")


def undo_buttons(project: Project) -> None:
    """Show Undo for whichever came last, a rejection or a relabelling."""
    steps = _rejection_steps(project)
    if not steps or steps[-1].follows != project.history().undo:
        undo.buttons(project, lambda label: label == RELABELLING, "tertiary")
        return
    step = steps[-1]

    def restore() -> None:
        if steps and steps[-1] is step:
            project.set_rejected(steps.pop().variants, False)

    done = f"Restored {text.counted(len(step.variants), 'variant')}."
    style = {"icon": ":material/undo:", "type": "tertiary"}
    controls.button("Undo rejecting", restore, step, len(steps), done=done, **style)


def _line(point: Point, colours: Colours, is_changed: bool) -> str:
    about = {
        PointKind.EXAMPLE: "changed since this run" * is_changed,
        PointKind.VARIANT: f"variant of {text.typed(text.excerpt(point.source))}",
        PointKind.NAME: "name or description",
        PointKind.MIX: "mix",
    }[point.kind]
    intent = text.intent(point.intent, colours)
    return f'{text.typed(point.text)}<div class="faint">{intent}<div>{about}</div></div>'


def _relabel_button(project: Project, entries: Entries, ids: list[int], count: int) -> None:
    key = session.key_for("relabel", project.id, *((row, entries.by_id[row]) for row in ids))

    def relabel(intent: str) -> None:
        edit = _relabelling(entries, ids, intent)
        moved = text.counted(len({seen[:2] for seen, _ in edit.changes.values()}), "example")
        session.save(project, edit, f"Relabelled {moved} as {text.excerpt(intent)}.")

    box = f"{key}_intent"
    intent_box.show("The right intent", entries.intents, box, label_visibility="collapsed")
    intent_box.warn_if_new(entries, box)
    label = f"Relabel {text.counted(count, 'example')}"
    st.button(label, key=key, width="stretch", on_click=intent_box.saving(box, relabel))


def _relabelling(entries: Entries, ids: list[int], intent: str) -> Edit:
    """Return the edit that relabels the rows, and makes model-labelled ones the user's."""
    edit = example_edits.moving(entries, RELABELLING, ids, intent)
    changes = {
        key: Change(seen, wanted._replace(part=TRAINING))
        for key, (seen, wanted) in edit.changes.items()
        if wanted and wanted != seen
    }
    return replace(edit, changes=changes)


def _reject_button(project: Project, variants: tuple[Rejection, ...]) -> None:
    def reject() -> None:
        rejected = project.rejections()
        if new := tuple(dict.fromkeys(row for row in variants if row not in rejected)):
            project.set_rejected(new, True)
            _rejection_steps(project).append(RejectionStep(new, project.history().undo))
            session.announce(f"Rejected {text.counted(len(new), 'variant')}.")

    label = f"Reject {text.counted(len(variants), 'variant')}"
    controls.button(label, reject, project.id, variants, width="stretch")


def _rejection_steps(project: Project) -> list[RejectionStep]:
    steps: list[RejectionStep] = st.session_state.setdefault(f"map_rejectings_{project.id}", [])
    return steps
