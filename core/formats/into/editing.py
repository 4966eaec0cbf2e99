"""Make a user's changes in a bot, and list them."""

from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

from ...examples.entities import Marked, Span, pieces_of, to_markup, without_roles
from ...examples.example import OUT_OF_SCOPE, Example
from ...examples.span_edits import reworded
from ...text.sameness import wording
from ..platforms.entity_parts import moved_spans, utf16_length
from ..platforms.fitting import CONTROLS, unique
from .bot import Bot, BotItem, quoted
from .content import Baseline, Content
from .differences import languages_among, renamed_replies, successors
from .entities import entity_name, write_values

NEW_INTENT, RENAMED, MERGED, DELETED = "New intent", "Renamed", "Merged", "Deleted"
ADDED, REMOVED, REWORDED, MOVED, MARKED = "Added", "Removed", "Reworded", "Moved", "Marked"
REPLY, VALUE = "Reply", "Value"


class BotChange(NamedTuple):
    kind: str
    intent: str  # or the entity, for a value
    before: str = ""
    after: str = ""


class Editor:
    """Applies the difference between a baseline and today's content. It touches nothing else."""

    def __init__(
        self, bot: Bot, baseline: Baseline, content: Content, languages: Collection[str] = ()
    ) -> None:
        self.bot, self.before, self.now = bot, baseline.content, content
        self.changes: list[BotChange] = []
        self.expected: set[Example] = set()  # what must be there when the result is read
        self._names = dict(baseline.names)  # as in the baseline, but kept up with renames
        self._replies = {self._names.get(i, i): text for i, text in bot.reading.replies.items()}
        self._renames, self._deleted = _renames_and_deletions(baseline, content)
        self._intents = dict.fromkeys(bot.intents())
        self._places = {name: name for name in self._intents}  # today's names, to the file's
        for theirs, ours in self._names.items():
            if theirs in self._intents:
                self._places.setdefault(ours, theirs)
        self._spans_before = dict(self.before.annotations.marked)
        self._spans_now = dict(content.annotations.marked)
        self._present: set[tuple[object, str]] = set()
        self._removed_labels: set[tuple[str, tuple[str, str, str]]] = set()  # by intent
        rows = [(item.text, item.language) for item in bot.items if item.is_example]
        taken = languages or languages_among(rows, {text for text, _ in self.before.examples})
        counts = Counter(language for _, language in rows if language in taken or not taken)
        self._words: dict[str, set[str]] = {tag: set() for tag, _ in counts.most_common()}
        for text, language in rows if len(self._words) > 1 else ():
            self._words.get(language, set()).update(wording(text).split())

    def run(self) -> None:
        became, new = successors(self.before.examples, self.now.examples, self._renames)
        leaving = self._rename()
        in_file = {(item.text, item.language) for item in self.bot.items}
        staying = self._edit_items(became, leaving)
        for example in new:
            self._add(example, self.now.languages.get(example, ()))
        for example in dict.fromkeys(filter(None, became.values())):
            stated = self.now.languages.get(example, ())
            if further := [tag for tag in stated if (example.text, tag) not in in_file]:
                self._add(example, further)
        for intent, target in leaving.items():
            self._retire(intent, target, staying[intent])
        self._write_replies()
        values = write_values(
            self.bot, self.before.annotations, self.now.annotations, self._language
        )
        self.changes += [BotChange(VALUE, entity, "", ", ".join(forms)) for entity, forms in values]
        self._name_descriptions()
        self._check_limits()

    def _rename(self) -> dict[str, str | None]:
        """Return the file's intents that are to go, each with the one that it joins, if any."""
        in_file = [(name, ours) for name, ours in self._names.items() if name in self._intents]
        leaving: dict[str, str | None] = {n: None for n, ours in in_file if ours in self._deleted}
        order = {ours: number for number, ours in enumerate(self._renames)}
        in_file.sort(key=lambda names: order.get(names[1], 0))
        waiting = {name: self._renames[ours] for name, ours in in_file if ours in self._renames}
        self._places = {now: name for now, name in self._places.items() if name not in waiting}
        renamed = {}
        while waiting:
            # A name is given up before another intent takes it, unless the two swap.
            old = next((n for n, now in waiting.items() if now not in waiting), next(iter(waiting)))
            if (now := waiting.pop(old)) in self._places:
                leaving[old] = self._places[now]
                continue
            del self._intents[old]
            renamed[old] = new = self._name(now)
            if new != old:
                self.bot.rename(old, new)
                self.changes.append(BotChange(RENAMED, new, old, new))
        self._names |= {new: self._names[old] for old, new in renamed.items()}
        for item in self.bot.items:
            item.intent = renamed.get(item.intent, item.intent)
        return leaving

    def _name(self, intent: str) -> str:
        """A free name that the platform takes."""
        rules = self.bot.rules
        fold = str.casefold if rules.names_ignore_case else str
        taken = set(map(fold, [*self._intents, *rules.reserved, rules.fallback or OUT_OF_SCOPE]))
        name = rules.clean_name(" ".join(CONTROLS.sub(" ", intent).split())) or "intent"
        if intent == OUT_OF_SCOPE:
            name = intent
        elif (name := unique(name, rules.name_length, taken, fold)) != intent:
            self.bot.warn(f"{quoted([intent])} is called {quoted([name])}, to suit the file.")
        self._intents[name], self._places[intent] = None, name
        return name

    def _place(self, intent: str) -> str:
        if intent not in self._places:
            self.bot.create(name := self._name(intent))
            self.changes.append(BotChange(NEW_INTENT, name))
        return self._places[intent]

    def _edit_items(
        self, became: dict[Example, Example | None], leaving: dict[str, str | None]
    ) -> Counter[str]:
        """Returns how many items each intent is left with."""
        edits, staying, found = [], Counter[str](), set()
        for item in list(self.bot.items):
            old = Example(item.text, self._names.get(item.intent, item.intent))
            is_taken = item.is_example and item.language in self._words and old in became
            new, marked, intent = became.get(old), None, leaving.get(item.intent) or item.intent
            if is_taken:
                found.add(old)
                if new is None:
                    self.bot.remove(item)
                    self.changes.append(BotChange(REMOVED, item.intent, item.text))
                    labels = _labels(item.text, self.bot.reading.spans.get(item.text, ()))
                    self._removed_labels |= {(intent, label) for label in labels}
                    continue
                marked = self._revised(item, new.text)
                intent = self._place(new.intent) if self._is_moved(old, new) else intent
            staying[intent] += 1
            if marked or intent != item.intent:
                edits.append((item, marked, intent))
            elif item.is_example:
                self._is_new(item.text, intent, item.language)
        for item, marked, intent in edits:
            self._change(item, marked, intent, is_merged=intent == leaving.get(item.intent))
        for old, new in became.items():
            if old not in found and not (new and self._needs_no_edit(old, new)):
                reason = "The file has these as templates or in an unusual form, so they stay"
                self.bot.warn(reason, old.text)
                if new and new != old:
                    self._add(new, self.now.languages.get(new, ()))
        return staying

    def _is_moved(self, old: Example, new: Example) -> bool:
        return new.intent != self._renames.get(old.intent, old.intent)

    def _needs_no_edit(self, old: Example, new: Example) -> bool:
        """It is as it was, or went along with its intent."""
        has_same_spans = self._spans_before.get(old.text) == self._spans_now.get(new.text)
        return old.text == new.text and has_same_spans and not self._is_moved(old, new)

    def _revised(self, item: BotItem, text: str) -> Marked | None:
        """None if neither the text nor its spans have changed."""
        seen, spans = self._spans_before.get(item.text, ()), self._spans_now.get(text, ())
        if text == item.text and spans == seen:
            return None
        if not (seen or spans):  # the file's own were never shown, so nobody removed them
            spans = reworded(
                Marked(item.text, self.bot.reading.spans.get(item.text, ())), text
            ).spans
        fitted = self._fitted(text, spans)
        return fitted if self.bot.takes_spans or text != item.text else None

    def _change(self, item: BotItem, marked: Marked | None, intent: str, is_merged: bool) -> None:
        text = marked.text if marked else item.text
        is_same_place = (text, intent) == (item.text, item.intent)
        if item.is_example and not self._is_new(text, intent, item.language) and not is_same_place:
            self.bot.remove(item)
            self.changes.append(BotChange(REMOVED, item.intent, item.text))
            return
        self.bot.change(item, marked, intent)
        if intent != item.intent and not is_merged:
            self.changes.append(BotChange(MOVED, intent, f"{text} ({item.intent})", text))
        if marked:
            spans = self.bot.reading.spans.get(item.text, ())
            if text != item.text:
                self.changes.append(BotChange(REWORDED, intent, item.text, text))
            if _labels(item.text, spans) != _labels(*marked) or text == item.text:
                was = to_markup(item.text, spans)
                self.changes.append(BotChange(MARKED, intent, was, to_markup(*marked)))

    def _add(self, example: Example, languages: Collection[str]) -> None:
        if not (marked := self._fitted(example.text, self._spans_now.get(example.text, ()))):
            return
        intent = self._place(example.intent)
        if any((intent, label) in self._removed_labels for label in _labels(*marked)):
            reason = (
                "These are written as new examples, so check their entities’ roles or parameters"
            )
            self.bot.warn(reason, marked.text)
        for language in dict.fromkeys(languages or [self._language(marked.text)]):
            if self._is_new(marked.text, intent, language):
                self.bot.add(marked, intent, language)
                tag = f" ({language})" * (len(self._words) > 1)
                self.changes.append(BotChange(ADDED, intent, "", to_markup(*marked) + tag))
            elif self.bot.rules.repeat_key and (marked.text, intent) not in self.expected:
                reason = f"Left out, as {self.bot.rules.platform} would count them as repeats"
                self.bot.warn(reason, example.text)

    def _is_new(self, text: str, intent: str, language: str) -> bool:
        """It counts as present from now on."""
        example = Example(text, intent)
        key = (self.bot.rules.repeat_key or tuple)(example), language
        if key in self._present:
            return False
        self._present.add(key)
        self.expected.add(example)
        return True

    def _language(self, text: str) -> str:
        """Of the languages that were taken, the one whose examples have most of these words."""
        words = wording(text).split()
        return max(self._words, key=lambda tag: len(self._words[tag] & {*words}), default="")

    def _fitted(self, text: str, spans: tuple[Span, ...]) -> Marked | None:
        rules = self.bot.rules
        if spans and not self.bot.takes_spans:
            self.bot.warn("The file has no place for the entities marked in", text)
            spans = ()
        spans = tuple(span._replace(entity=entity_name(self.bot, span.entity)) for span in spans)
        cleaned = rules.clean_text(CONTROLS.sub(" ", text)).strip()
        marked = Marked(cleaned, moved_spans(Marked(text, spans), cleaned))
        if not 0 < utf16_length(cleaned) <= rules.text_length:
            reason = f"Left out, as {rules.platform} takes up to {rules.text_length:,} characters"
            self.bot.warn(reason, text)
            return None
        if marked.text != text:
            self.bot.warn(f"Spaces were put in these to suit {rules.platform}", text)
        return marked

    def _retire(self, intent: str, target: str | None, left: int) -> None:
        if left:
            self.bot.warn(
                f"{quoted([intent])} stays in the file, which has {left:,} more of its examples "
                "than were imported. Delete it on the platform if you no longer want it."
            )
            return
        is_gone = self.bot.retire(intent, target)
        if target:
            self.changes.append(BotChange(MERGED, target, intent, target))
        elif is_gone:
            self.changes.append(BotChange(DELETED, intent, intent))

    def _write_replies(self) -> None:
        seen = renamed_replies(self.before.replies, self._renames)
        in_file = renamed_replies(self._replies, self._renames)
        for intent, text in self.now.replies.items():
            old, place = in_file.get(intent, ""), self._places.get(intent)
            if text in (seen.get(intent), old):
                continue
            if place and self.bot.set_reply(place, old, text):
                self.changes.append(BotChange(REPLY, place, old, text))
            else:
                reason = (
                    "The file has no simple place for these replies, so enter them on the platform"
                )
                self.bot.warn(reason, intent)
        for intent in seen:
            if intent not in self._deleted and intent not in self.now.replies:
                self.bot.warn("The replies that you removed stay in the file", intent)

    def _name_descriptions(self) -> None:
        seen = {(text, self._renames.get(i, i)) for text, i in self.before.descriptions}
        for text, intent in self.now.descriptions:
            if (text, intent) not in seen and (text or intent not in self._places):
                reason = "Descriptions, and new intents without examples, are left out"
                self.bot.warn(reason, intent)

    def _check_limits(self) -> None:
        rules, sizes = self.bot.rules, Counter(intent for _, intent in self.expected)
        for count, limit, what in (
            (len(sizes), rules.intents, "intents"),
            (sizes.total(), rules.examples, "examples"),
            (max(sizes.values(), default=0), rules.examples_per_intent, "examples in one intent"),
        ):
            if count > limit:
                self.bot.warn(f"The file has {count:,} {what}; {rules.platform} takes {limit:,}.")


def _renames_and_deletions(baseline: Baseline, content: Content) -> tuple[dict[str, str], set[str]]:
    """Return the recorded renames and the intents that are gone, by their names in the baseline.

    An intent that was renamed and then deleted is only deleted. The platform's own fallback is
    never renamed or merged, so examples that join or leave it count as moved.
    """
    recorded = ((baseline.names.get(old), new) for old, new in content.renames.items())
    renames = {
        old: new for old, new in recorded if old and old != new and OUT_OF_SCOPE not in (old, new)
    }
    taken = {intent for _, intent in baseline.content.examples}
    present = {intent for _, intent in [*content.examples, *content.descriptions]} | {OUT_OF_SCOPE}
    present |= {new for old, new in renames.items() if old not in taken}
    deleted = {intent for intent in taken if renames.get(intent, intent) not in present}
    return {old: new for old, new in renames.items() if old not in deleted}, deleted


def _labels(text: str, spans: tuple[Span, ...]) -> list[tuple[str, str, str]]:
    """Return each marked value. Roles are left out, as a mark without one keeps the file's."""
    return [piece for piece in pieces_of(*without_roles(Marked(text, spans))) if piece[1]]
