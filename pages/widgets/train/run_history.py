"""A project's runs: reopen one, or delete it to free the disk."""

from datetime import datetime

import streamlit as st

from core.workspace.runs import Run, Status

from ..common import session, text

WORDS = {Status.ACTIVE: "training", Status.DONE: "finished"}


def show(runs: list[Run], opened: Run | None) -> None:
    label = f"All runs: {len(runs)}, taking {text.megabytes(runs)} on disk"
    with st.expander(label, icon=":material/history:", key="run_history"):
        for run in runs:
            when = datetime.fromtimestamp(run.started).strftime("%d %b %Y, %H:%M")
            encoder = run.recipe.encoder.replace("\\", "/").rpartition("/")[2]
            facts = f"{when} · {encoder} · seed {run.recipe.seed} · {text.megabytes([run])}"
            with st.container(horizontal=True, vertical_alignment="center"):
                st.html(
                    f"<b>Run {run.number}</b> {WORDS.get(run.status, run.status)}"
                    f'<div class="faint">{text.typed(facts)}</div>'
                )
                if run == opened:
                    st.badge("Open now", color="violet")
                elif run.status == Status.DONE:
                    st.button("Reopen", key=f"open_{run.key}", on_click=session.reopen, args=[run])
                is_active = run.status == Status.ACTIVE
                with st.popover("Delete", disabled=is_active, key=f"menu_{run.key}"):
                    st.button(
                        f"Yes, delete run {run.number}",
                        type="primary",
                        key=f"delete_{run.key}",
                        on_click=session.action(run.delete, f"Run {run.number} was deleted."),
                    )
