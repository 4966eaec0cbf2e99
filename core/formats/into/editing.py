"""Make a user's changes in a bot, and list them."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from ...examples.entities import Marked, Span, pieces_of, to_markup, without_roles
from ...examples.example import OUT_OF_SCOPE, Example
from ...examples.span_edits import reworded
from ...text.sameness import wording
from ..platforms.entity_parts import utf16_length
from .bot import Bot, BotExample
from .content import Baseline, Content, listed_forms, renamed_example, renamed_replies
from .fitting import clean_text, fit_entity_names, fit_intent_names, fit_spans
from .notes import quote

NEW_INTENT, RENAMED, MERGED, DELETED = "New intent", "Renamed", "Merged", "Deleted"
ADDED, REMOVED, REWORDED, MOVED, MARKED = "Added", "Removed", "Reworded", "Moved", "Marked"
REPLY, VALUE = "Reply", "Value"


class BotChange(NamedTuple):
    kind: str
    intent: str  # or the entity, for a value
    before: str = ""
    after: str = ""


class Editor:
    """Applies the difference between a baseline and today's content, and touches nothing else.

    An intent can have three names: in the file, in the baseline, and today.
    """

    def __init__(
        self, bot: Bot, baseline: Baseline, content: Content, languages: Collection[str] = ()
    ) -> None:
        self.bot, self.notes, self.before, self.now = bot, bot.notes, baseline.content, content
        self.changes: list[BotChange] = []
        self.expected: set[Example] = set()  # what must be there when the result is read
        self._renames, self._deleted = _renames_and_deletions(baseline, content)
        self._intents_in_file = set(bot.intent_names())
        self._baseline_names = dict(baseline.names)  # by the name in the file
        self._file_names = {name: name for name in self._intents_in_file}  # by today's name
        for file_name, baseline_name in baseline.names.items():
            if file_name in self._intents_in_file:
                self._file_names.setdefault(baseline_name, file_name)
        self._file_replies = {baseline.names.get(i, i): r for i, r in bot.reading.replies.items()}
        self._annotations = fit_entity_names(
            content.annotations, bot.rules, bot.notes, bot.entities
        )
        self._spans_before = dict(self.before.annotations.marked)
        self._spans_now = dict(self._annotations.marked)
        self._repeat_keys: set[tuple[object, str]] = set()  # each with its language
        self._removed_marks: set[tuple[str, tuple[str, str, str]]] = set()  # each with its intent
        self._vocabularies = _vocabularies(bot.examples, self.before.examples, languages)

    def run(self) -> None:
        successors, new = _match_examples(self.before.examples, self.now.examples, self._renames)
        leaving = self._rename_intents()
        self._write_values()  # first, as an entity's values decide how its marks are written
        in_file = {(example.text, example.language) for example in self.bot.examples}
        remaining = self._edit_examples(successors, leaving)
        for example in new:
            self._add(example, self.now.languages.get(example, ()))
        for example in dict.fromkeys(filter(None, successors.values())):
            stated = self.now.languages.get(example, ())
            if further := [tag for tag in stated if (example.text, tag) not in in_file]:
                self._add(example, further)
        for intent, merged_into in leaving.items():
            self._delete_intent(intent, merged_into, remaining[intent])
        self._write_replies()
        self._note_descriptions()
        self._note_exceeded_limits()
        self.bot.finish_edits()

    def _record(self, kind: str, intent: str, before: str = "", after: str = "") -> None:
        self.changes.append(BotChange(kind, intent, before, after))

    def _rename_intents(self) -> dict[str, str | None]:
        """Rename intents, and return those that are to go, each with the one it joins, if any."""
        names = {n: old for n, old in self._baseline_names.items() if n in self._intents_in_file}
        leaving: dict[str, str | None] = {n: None for n in names if names[n] in self._deleted}
        order = {old: number for number, old in enumerate(self._renames)}
        to_rename = sorted((n for n in names if names[n] in order), key=lambda n: order[names[n]])
        waiting = {name: self._renames[names[name]] for name in to_rename}
        self._file_names = {now: n for now, n in self._file_names.items() if n not in waiting}
        renamed = {}
        while waiting:
            # A name is given up before another intent takes it, unless the two swap.
            old = next((n for n, now in waiting.items() if now not in waiting), next(iter(waiting)))
            if (now := waiting.pop(old)) in self._file_names:
                leaving[old] = self._file_names[now]
                continue
            self._intents_in_file.remove(old)
            renamed[old] = new = self._take_name(now)
            if new != old:
                self.bot.rename_intent(old, new)
                self._record(RENAMED, new, old, new)
        self._baseline_names |= {new: names[old] for old, new in renamed.items()}
        for example in self.bot.examples:
            example.intent = renamed.get(example.intent, example.intent)
        return leaving

    def _take_name(self, intent: str) -> str:
        """Give the intent a free name that the platform takes, and return it."""
        name = fit_intent_names([intent], self.bot.rules, self.notes, self._intents_in_file)[intent]
        self._intents_in_file.add(name)
        self._file_names[intent] = name
        return name

    def _ensure_intent(self, intent: str) -> str:
        """Return an intent's name in the file, adding the intent if it is new."""
        if intent not in self._file_names:
            self.bot.add_intent(name := self._take_name(intent))
            self._record(NEW_INTENT, name)
        return self._file_names[intent]

    def _edit_examples(
        self, successors: dict[Example, Example | None], leaving: dict[str, str | None]
    ) -> Counter[str]:
        """Change and remove the file's examples, and return how many each intent is left with."""
        edits, remaining, found = [], Counter[str](), set()
        for example in self.bot.examples:
            old = Example(example.text, self._baseline_names.get(example.intent, example.intent))
            marked, intent = None, leaving.get(example.intent) or example.intent
            if example.is_editable and example.language in self._vocabularies and old in successors:
                found.add(old)
                if (new := successors[old]) is None:
                    self._remove(example)
                    marks = _marks(self._as_in_file(example))
                    self._removed_marks |= {(intent, mark) for mark in marks}
                    continue
                marked = self._revised(example, new.text)
                intent = self._ensure_intent(new.intent) if self._is_moved(old, new) else intent
            remaining[intent] += 1
            if marked or intent != example.intent:
                edits.append((example, marked, intent))
            elif example.is_editable:
                self._claim(example.text, intent, example.language)
        for example, marked, intent in edits:
            self._change(example, marked, intent, is_merged=intent == leaving.get(example.intent))
        for old, new in successors.items():
            if old not in found and not (new and self._needs_no_edit(old, new)):
                lead_in = "The file has these as templates or in an unusual form, so they stay"
                self.notes.add(lead_in, old.text)
                if new and new != old:
                    self._add(new, self.now.languages.get(new, ()))
        return remaining

    def _as_in_file(self, example: BotExample) -> Marked:
        return Marked(example.text, self.bot.reading.spans.get(example.text, ()))

    def _is_moved(self, old: Example, new: Example) -> bool:
        return new.intent != renamed_example(old, self._renames).intent

    def _needs_no_edit(self, old: Example, new: Example) -> bool:
        """Return whether an example is as it was, apart from its intent's new name."""
        has_same_spans = self._spans_before.get(old.text) == self._spans_now.get(new.text)
        return old.text == new.text and has_same_spans and not self._is_moved(old, new)

    def _revised(self, example: BotExample, text: str) -> Marked | None:
        """Return the example's new text and spans, or None if there is no change to write."""
        before, spans = self._spans_before.get(example.text, ()), self._spans_now.get(text, ())
        if text == example.text and spans == before:
            return None
        if not (before or spans):  # the user never saw the file's spans, and so removed none
            spans = reworded(self._as_in_file(example), text).spans
        fitted = self._fit(text, spans)
        return fitted if self.bot.rules.has_spans or text != example.text else None

    def _fit(self, text: str, spans: tuple[Span, ...]) -> Marked | None:
        """Return an example as the platform takes it, or None if it is too long."""
        rules = self.bot.rules
        cleaned = clean_text(text, rules, self.notes)
        if 0 < utf16_length(cleaned) <= rules.text_length:
            return fit_spans(Marked(text, spans), cleaned, rules, self.notes)
        limit = f"{rules.platform} takes up to {rules.text_length:,} characters"
        self.notes.add(f"Left out, as {limit}", text)
        return None

    def _remove(self, example: BotExample) -> None:
        self.bot.remove_example(example)
        self._record(REMOVED, example.intent, example.text)

    def _change(
        self, example: BotExample, marked: Marked | None, intent: str, *, is_merged: bool
    ) -> None:
        text = marked.text if marked else example.text
        is_repeat = example.is_editable and not self._claim(text, intent, example.language)
        if is_repeat and (text, intent) != (example.text, example.intent):
            self._remove(example)
            return
        self.bot.change_example(example, marked, intent)
        if intent != example.intent and not is_merged:
            self._record(MOVED, intent, f"{text} ({example.intent})", text)
        if text != example.text:
            self._record(REWORDED, intent, example.text, text)
        old = self._as_in_file(example)
        if marked and (text == example.text or _marks(old) != _marks(marked)):
            self._record(MARKED, intent, to_markup(*old), to_markup(*marked))

    def _add(self, example: Example, languages: Collection[str]) -> None:
        if not (marked := self._fit(example.text, self._spans_now.get(example.text, ()))):
            return
        intent, rules = self._ensure_intent(example.intent), self.bot.rules
        if any((intent, mark) in self._removed_marks for mark in _marks(marked)):
            lead_in = (
                "These are written as new examples, so check their entities’ roles or parameters"
            )
            self.notes.add(lead_in, marked.text)
        for language in dict.fromkeys(languages or [self._likeliest_language(marked.text)]):
            if self._claim(marked.text, intent, language):
                self.bot.add_example(marked, intent, language)
                suffix = f" ({language})" if len(self._vocabularies) > 1 else ""
                self._record(ADDED, intent, "", to_markup(*marked) + suffix)
            elif rules.repeat_key and (marked.text, intent) not in self.expected:
                lead_in = f"Left out, as {rules.platform} would count them as repeats"
                self.notes.add(lead_in, example.text)

    def _claim(self, text: str, intent: str, language: str) -> bool:
        """Count an example as being in the result, or return False if it would be a repeat."""
        example = Example(text, intent)
        key = (self.bot.rules.repeat_key or tuple)(example), language
        if key in self._repeat_keys:
            return False
        self._repeat_keys.add(key)
        self.expected.add(example)
        return True

    def _likeliest_language(self, text: str) -> str:
        words, known = set(wording(text).split()), self._vocabularies
        return max(known, key=lambda language: len(known[language] & words), default="")

    def _delete_intent(self, intent: str, merged_into: str | None, remaining: int) -> None:
        if remaining:
            self.notes.add(
                f"{quote(intent)} stays in the file, which has {remaining:,} more of its examples "
                "than were imported. Delete it on the platform if you no longer want it."
            )
            return
        if is_gone := self.bot.delete_intent(intent, merged_into):
            self._intents_in_file.remove(intent)
        if merged_into:
            self._record(MERGED, merged_into, intent, merged_into)
        elif is_gone:
            self._record(DELETED, intent, intent)

    def _write_values(self) -> None:
        """Add new values and synonyms, and note the other changes to entities' definitions."""
        for entity, forms in self.bot.add_new_values(self._annotations, self._likeliest_language):
            self._record(VALUE, entity, "", ", ".join(forms))
        before, now, in_file = self.before.annotations, self.now.annotations, self.bot.reading
        removed = sorted(form for _, form in listed_forms(before) - listed_forms(now))
        self.notes.add("The values that you removed stay in the file", *removed)
        entities = sorted(entity for entity, _ in set(now.patterns) - set(in_file.patterns))
        self.notes.add("Enter the new patterns of these entities on the platform", *entities)
        entities = sorted(entity for entity, _ in set(before.patterns) - set(now.patterns))
        self.notes.add("The patterns that you removed stay in the file", *entities)
        kinds = [kind for kind in now.built_in if kind not in in_file.built_in]
        self.notes.add("Turn on these built-in entities on the platform", *kinds)

    def _write_replies(self) -> None:
        before = renamed_replies(self.before.replies, self._renames)
        in_file = renamed_replies(self._file_replies, self._renames)
        for intent, text in self.now.replies.items():
            old, name = in_file.get(intent, ""), self._file_names.get(intent, "")
            if text in (before.get(intent), old):
                continue
            if name in self._intents_in_file and self.bot.set_reply(name, old, text):
                self._record(REPLY, name, old, text)
            else:
                cause = "The file has no simple place for these replies"
                self.notes.add(f"{cause}, so enter them on the platform", intent)
        removed = [i for i in before if i not in self._deleted and i not in self.now.replies]
        self.notes.add("The replies that you removed stay in the file", *removed)

    def _note_descriptions(self) -> None:
        before = {renamed_example(row, self._renames) for row in self.before.descriptions}
        for text, intent in self.now.descriptions:
            if (text, intent) not in before and (text or intent not in self._file_names):
                self.notes.add(
                    "Descriptions, and new intents without examples, are left out", intent
                )

    def _note_exceeded_limits(self) -> None:
        rules, sizes = self.bot.rules, Counter(intent for _, intent in self.expected)
        for count, limit, what in (
            (len(sizes), rules.intents, "intents"),
            (sizes.total(), rules.examples, "examples"),
            (max(sizes.values(), default=0), rules.examples_per_intent, "examples in one intent"),
        ):
            if count > limit:
                self.notes.add(f"The file has {count:,} {what}; {rules.platform} takes {limit:,}.")


def _renames_and_deletions(baseline: Baseline, content: Content) -> tuple[dict[str, str], set[str]]:
    """Return the recorded renames and the intents that are gone, by their names in the baseline.

    An intent that was renamed and then deleted is only deleted. The platform's fallback is
    never renamed or merged, so examples that join or leave it count as moved.
    """
    recorded = ((baseline.names.get(old), new) for old, new in content.renames.items())
    renames = {
        old: new for old, new in recorded if old and old != new and OUT_OF_SCOPE not in (old, new)
    }
    imported = {intent for _, intent in baseline.content.examples}
    present = {intent for _, intent in [*content.examples, *content.descriptions]} | {OUT_OF_SCOPE}
    present |= {new for old, new in renames.items() if old not in imported}
    deleted = {intent for intent in imported if renames.get(intent, intent) not in present}
    return {old: new for old, new in renames.items() if old not in deleted}, deleted


def _match_examples(
    before: Sequence[Example], after: Sequence[Example], renames: Mapping[str, str]
) -> tuple[dict[Example, Example | None], list[Example]]:
    """Return what each earlier example is now, or None if it was removed, and the new examples.

    Only the same words make the same example. A text that is merely alike may mean the opposite,
    so it must not inherit the other's language, entity roles or metadata.
    """
    present, renamed = set(after), {old: renamed_example(old, renames) for old in before}
    successors: dict[Example, Example | None] = {o: n for o, n in renamed.items() if n in present}
    unchanged = set(successors.values())
    new = dict.fromkeys(example for example in after if example not in unchanged)
    by_text = {example.text: example for example in reversed(new)}
    for old in renamed:
        if old not in successors and (moved := by_text.pop(old.text, None)):
            successors[old] = moved
            del new[moved]
    by_wording = {(wording(example.text), example.intent): example for example in reversed(new)}
    for old, (text, intent) in renamed.items():
        if old not in successors:
            successors[old] = retyped = by_wording.pop((wording(text), intent), None)
            if retyped:
                del new[retyped]
    return successors, list(new)


def _vocabularies(
    in_file: Iterable[BotExample], imported: Sequence[Example], languages: Collection[str]
) -> dict[str, set[str]]:
    """Return the words of each language that may change, the commonest language first.

    Unless `languages` names them, they are those of the imported examples. A text of several
    languages, such as “OK”, counts only if there is no other.
    """
    rows = [(example.text, example.language) for example in in_file if example.is_editable]
    if not languages:
        languages_of = defaultdict(set)
        for text, language in rows:
            languages_of[text].add(language)
        found = [languages_of[text] for text, _ in imported]
        languages = set().union(*[tags for tags in found if len(tags) == 1] or found)
    counts = Counter(language for _, language in rows if language in languages or not languages)
    vocabularies: dict[str, set[str]] = {language: set() for language, _ in counts.most_common()}
    for text, language in rows if len(vocabularies) > 1 else ():
        vocabularies.get(language, set()).update(wording(text).split())
    return vocabularies


def _marks(marked: Marked) -> list[tuple[str, str, str]]:
    """Return the marked pieces without roles, as a mark without one keeps the file's."""
    return [piece for piece in pieces_of(*without_roles(marked)) if piece[1]]
