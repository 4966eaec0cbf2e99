"""Plan edits that label real messages, and that flag wrong answers."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace

from ..errors import TenshotError
from ..examples.example import Example
from ..model.traffic import MODEL, PICKED, SESSION_SOURCES, Label, check_label_count
from ..text.sameness import wording
from ..text.stand_ins import replace_details
from .entries import CHECKED_FLAG, FLAG, FLAGS, LABEL_PARTS, Change, Edit, Entries, Entry
from .example_edits import deleting

LABELLING, SKIPPING, FLAGGING, CORRECTING, MODEL_LABELLING = STEPS = (
    *("the label", "the skip", "the flag", "the correction"),
    "the language model’s labels",
)


def labelling(entries: Entries, step: str, labels: Iterable[Label]) -> Edit:
    """Return an edit that gives these labels, in place of any that their messages have.

    A message that the session asked about stays in its sample, and no model overrules a person.
    """
    earlier = _by_wording(entries, LABEL_PARTS)
    changes, added, typed = {}, [], []
    for text, intent, source in labels:
        if "|" in intent and intent not in entries.intents:
            raise TenshotError(f"“{intent}” names several intents; give the main one.")
        spelled = intent and entries.names.spelled(intent)
        if key := earlier.get(wording(text)):
            entry = entries.by_id[key]
            was = LABEL_PARTS[entry.part]
            if was != MODEL and (source == MODEL or entry.intent == spelled):
                continue
            source = was if was in SESSION_SOURCES else source
            changes[key] = Change(entry, None)
        added.append(Entry(text, spelled, f"{source}-label"))
        typed += [intent] * bool(intent)
    check_label_count(len(earlier) - len(changes) + len(added))
    return Edit(step, changes, added, entries.by_id, note=entries.names.note(typed))


def correcting(entries: Entries, message: Example) -> Edit:
    """Return an edit that labels a typed message, with stand-ins for its private details."""
    label = Label(replace_details(message.text), message.intent, PICKED)
    return labelling(entries, CORRECTING, [label])


def unlabelling(entries: Entries, step: str, texts: Iterable[str]) -> Edit:
    ids = _by_wording(entries, LABEL_PARTS)
    return deleting(entries, step, [ids[key] for key in map(wording, texts) if key in ids])


def flagging(entries: Entries, message: Example, *, is_checked: bool = False) -> Edit:
    """Return an edit that flags a message and, if its intent is given, corrects it at once.

    Until it is checked, a flag does not overrule the answer to a session's question.
    """
    intent = message.intent and entries.names.spelled(message.intent)
    flag = Entry(replace_details(message.text), intent, CHECKED_FLAG if is_checked else FLAG)
    asked = {
        wording(text) for text, intent, by in entries.labels if intent and by in SESSION_SOURCES
    }
    corrects = intent and (is_checked or wording(flag.text) not in asked)
    edit = correcting(entries, message) if corrects else Edit("", seen_ids=entries.by_id)
    earlier = _by_wording(entries, FLAGS).get(wording(flag.text))
    changes = {earlier: Change(entries.by_id[earlier], flag)} if earlier else {}
    return replace(
        edit,
        label=LABELLING if is_checked else FLAGGING,
        changes={**edit.changes, **changes},
        added=[*edit.added, *[flag] * (not earlier)],
    )


def unflagging(entries: Entries, text: str) -> Edit:
    """Return an edit that removes a flag, and the correction that came with it."""
    ids = [key for key, row in entries.rows(*FLAGS, f"{PICKED}-label").items() if row.text == text]
    return deleting(entries, SKIPPING, ids)


def flag_of(entries: Entries, message: str) -> Entry | None:
    key = _by_wording(entries, FLAGS).get(wording(replace_details(message)))
    return entries.by_id[key] if key else None


def _by_wording(entries: Entries, parts: Collection[str]) -> Mapping[str, int]:
    return {wording(entry.text): key for key, entry in entries.rows(*parts).items()}
