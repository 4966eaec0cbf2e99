"""Edit a Rasa file or project."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Collection, Container, Iterable
from contextlib import suppress
from functools import cached_property
from typing import Any

from ...errors import TenshotError
from ...examples.entities import ListedValue, Marked, without_roles
from ...examples.example import OUT_OF_SCOPE
from ..bundle import Bundle
from ..documents import parse_yaml
from ..platforms import rasa
from ..platforms.fitting import plain
from ..platforms.parts import file_text
from ..platforms.rasa_markup import ENTITY, read_markup, write_markup
from ..platforms.rasa_replies import FALLBACK, escape_braces, unescape_braces
from ..platforms.rasa_writer import ENTITY_RULES, NO_EXPANSION, scalar
from ..reading import Reading
from .bot import Bot, BotItem, as_read, name_as_read, quoted
from .rasa_blocks import ExampleBlock, ExampleLine, Typed, blocks_in, language_lines, new_block
from .rasa_names import Mention, group_of, mentions
from .yaml_file import YamlFile, child, items, pairs, text_in


class Rasa(Bot):
    rules, spans_hold_values = rasa.RULES, True
    entity_rules = ENTITY_RULES

    def __init__(self, files: Bundle, reading: Reading) -> None:
        super().__init__(files, reading)
        self.yaml: dict[str, YamlFile] = {}
        for name in files:
            if len(files) == 1 or name.lower().endswith((".yml", ".yaml")):
                with suppress(TenshotError):  # such a file is searched as plain text
                    parse_yaml(text := file_text(files, name, reading), name, lambda _: None)
                    self.yaml[name] = YamlFile(text)
        self._blocks: dict[tuple[str, str], list[ExampleBlock]] = defaultdict(
            list
        )  # by kind and name
        self._languages: dict[ExampleBlock, set[str]] = defaultdict(set)
        self._mentions: dict[str, list[Mention]] = defaultdict(list)
        self._new: dict[tuple[str, str, str], list[Typed]] = defaultdict(list)
        self._created: list[str] = []
        # By new name: the old one, and its mentions that wait until every group's size is known.
        self._regrouped: dict[str, tuple[str, list[Mention]]] = {}
        self._replies = dict(reading.replies)  # kept up with renames and edits
        sections = self._sections("responses")
        self._responses = {text_in(key) for _, section in sections for key, _ in pairs(section)}
        self._listed = {(value.entity, value.value) for value in reading.values}
        self._entities: dict[str, None] = {}  # those that were written
        self._tests = {place for place, _, _ in reading.skipped}
        self._find_items()

    def _find_items(self) -> None:
        languages: dict[tuple[str, str], deque[str]] = defaultdict(deque)
        for row, language in zip(self.reading.rows, self.reading.languages, strict=True):
            languages[row].append(language)
        for name, file in self.yaml.items():
            is_test_data = f"File “{name}”" in self._tests
            for intent, mention in mentions(file, with_examples=is_test_data):
                self._mentions[intent].append(mention)
            for block in () if is_test_data else blocks_in(file):
                if block.kind == "intent":
                    block.name = (
                        OUT_OF_SCOPE if block.name == FALLBACK else name_as_read(block.name)
                    )
                self._blocks[block.kind, block.name].append(block)
                for line in block.lines if block.kind == "intent" else ():
                    text = as_read(read_markup(line.typed.text).text)
                    waiting = languages[text, block.name]
                    language = waiting[0] if waiting else line.language
                    self.items.append(BotItem(text, block.name, language, line, bool(waiting)))
                    self._languages[block].add(language)
                    waiting.rotate(-1)

    def intents(self) -> Collection[str]:
        in_blocks = [name for kind, name in self._blocks if kind == "intent"]
        in_examples = [intent for _, intent in self.reading.examples]
        return [*in_blocks, *in_examples, *self._listed_intents()]

    def _listed_intents(self) -> list[str]:
        """Return the names in the domain's list of intents, after the edits so far."""
        return [name for name, found in self._mentions.items() if any(m.entry for m in found)]

    def create(self, intent: str) -> None:
        self._created.append(intent)

    def rename(self, old: str, new: str) -> None:
        self._blocks["intent", new] = self._blocks.pop(("intent", old), [])
        for block in self._blocks["intent", new]:
            block.file.replace(child(block.node, "intent"), scalar(new))
        self._replies[new] = self._replies.pop(old, "")
        is_regrouped = _changes_group(old, new)
        is_answered, waiting = f"utter_{new}" in self._responses, []
        for mention in self._mentions.pop(old, []):
            if mention.is_response and not is_answered:
                mention.rename(new)
                self._responses = self._responses - {f"utter_{old}"} | {f"utter_{new}"}
            elif mention.is_response or (is_regrouped and not mention.is_example):
                waiting.append(mention)
            else:
                self._redirect(mention, new)
        if is_regrouped:
            self._regrouped[new] = old, waiting
        self._name_the_rest(old, new)

    def _redirect(self, mention: Mention, name: str) -> None:
        mention.rename(name)
        self._mentions[name].append(mention)

    def _regroup(self) -> None:
        """Rules name only a retrieval intent's group, so they follow it only if it is alone there."""
        names = {name for (kind, name), found in self._blocks.items() if kind == "intent" and found}
        sizes = Counter(map(group_of, {*names, *self._created}))
        for new, (old, waiting) in self._regrouped.items():
            group = group_of(new)
            is_alone = "/" not in old and sizes[group] == 1 and not self._mentions[group]
            if is_alone or group == old:
                for mention in waiting:
                    self._redirect(mention, group)
            else:  # its rules stay idle, unless another intent has taken its old name
                self._unlist(old, waiting, group if old in names else None)
                self.warn(f"Check that a rule answers {quoted([group])}, which now stands for", new)
            if "/" in new and not self._add_response(new, self._replies[new]):
                self.warn("Rasa needs a response with each of these names", f"utter_{new}")

    def retire(self, intent: str, heir: str | None) -> bool:
        if any(block.size for block in self._blocks["intent", intent]):
            self.warn(f"{quoted([intent])} stays, as its examples are in an unusual form.")
            return False
        if not (heir and "/" in heir and _changes_group(intent, heir)):
            self._unlist(intent, self._mentions.pop(intent, []), heir)
        elif group_of(heir) != intent:  # its rules must not answer the whole of the heir's group
            self._unlist(intent, self._mentions.pop(intent, []), None)
        self._name_the_rest(intent, heir)
        return True

    def _unlist(self, intent: str, found: list[Mention], heir: str | None) -> None:
        """Point the intent's uses to the heir, and take it out of the domain if none is left."""
        uses = [m for m in found if not (m.entry or m.is_response)]
        for mention in uses if heir else ():
            mention.rename(heir or "")
        if uses and heir:
            self.warn(
                f"The rules and stories of {quoted([intent])} now name {quoted([heir])}. "
                "Rasa will not train if they contradict its own, so run “rasa data validate”."
            )
        elif uses:
            files = [name for name, file in self.yaml.items() if any(m.file is file for m in uses)]
            self.warn(f"{quoted([intent])} is still named in {quoted(files)}; remove it there.")
            self._mentions[intent] += found
            return
        for mention in found:
            if mention.entry and not mention.file.remove_item(mention.entry):
                self.warn(f"{quoted([intent])} is still listed in the domain; remove it there.")

    def _name_the_rest(self, old: str, new: str | None) -> None:
        word = re.compile(rb"(?<![\w-])" + re.escape(old.encode()) + rb"(?![\w-])")
        if others := [
            n for n, data in self.files.items() if n not in self.yaml and word.search(data)
        ]:
            self.warn(f"{quoted([old])} also occurs in {quoted(others)}; check it there.")
        if not any(file.sections("intents") for file in self.yaml.values()):
            task = "The domain is not in this file. There, and in any other rules or stories,"
            self.warn(f"{task} {'replace' if new else 'remove'} these old names", old)
        else:
            self.warn("If your custom actions’ code names a changed intent, change it there too.")

    def add(self, marked: Marked, intent: str, language: str) -> None:
        self._insert("intent", intent, language, Typed(self._markup(marked, "")))

    def change(self, item: BotItem, marked: Marked | None, intent: str) -> None:
        line: ExampleLine = item.node
        typed = (
            line.typed._replace(text=self._markup(marked, line.typed.text))
            if marked
            else line.typed
        )
        line.block.remove(line)
        if intent == item.intent and (line.block.is_list or not typed.needs_list):
            line.block.insert(typed, line.numbers[-1])
        else:
            self._insert("intent", intent, item.language, typed)

    def remove(self, item: BotItem) -> None:
        item.node.block.remove(item.node)

    def _markup(self, marked: Marked, old: str) -> str:
        """A span that was there keeps its markup, and so its group, and its role if it has none."""
        kept = {read_markup(found[0]): found[0] for found in ENTITY.finditer(old)}
        kept = {without_roles(span): markup for span, markup in kept.items()} | kept
        self._entities |= dict.fromkeys(span.entity for span in without_roles(marked).spans)
        typed = write_markup(marked)
        if len(read_markup(typed).spans) < len(marked.spans):
            self.warn("Rasa cannot mark words beside a bracket, as in", marked.text)
        return ENTITY.sub(lambda found: kept.get(read_markup(found[0]), found[0]), typed)

    @cached_property
    def _tagged(self) -> set[str]:
        """The languages that the examples name themselves, rather than a config file."""
        return {item.node.language for item in self.items} - {""}

    def _insert(self, kind: str, name: str, language: str, typed: Typed) -> None:
        for block in reversed(self._blocks[kind, name]):
            one = typed
            if language in self._tagged and language != block.language and not typed.extra:
                one = typed._replace(extra=language_lines(language))
            is_right = language in self._tagged or language in self._languages.get(
                block, [language]
            )
            if block.lines and is_right and (block.is_list or not one.needs_list):
                return block.insert(one)
        return self._new[kind, name, language].append(typed)

    def set_reply(self, intent: str, old: str, new: str) -> bool:
        if not old:
            is_used = intent in self._created or "/" in intent  # or else its rule names another
            is_new = f"utter_{intent}" not in self._responses
            return is_used and is_new and self._add_response(intent, new)
        same = self._variations[old]
        if len(same) != 1 or list(self.reading.replies.values()).count(old) > 1:
            return False  # other intents would change with it
        same[0][0].replace(same[0][1], _response_text(new))
        self._replies[intent] = new
        return True

    @cached_property
    def _variations(self) -> dict[str, list[tuple[YamlFile, Any]]]:
        """The places of the responses' texts, by what they say."""
        places = defaultdict(list)
        for file, section in self._sections("responses"):
            for _, variations in pairs(section):
                for node in (child(variation, "text") for variation in items(variations)):
                    places[unescape_braces(text_in(node))].append((file, node))
        return places

    def _add_response(self, intent: str, reply: str) -> bool:
        """Add `utter_<intent>` unless it is there, and return whether it is there now."""
        action = f"utter_{intent}"
        for file, node in self._sections("responses"):
            if reply and action not in self._responses and pairs(node) and not node.flow_style:
                indent = file.indent(pairs(node)[0][0].start_mark.line)
                lines = [f"{scalar(action)}:", f"- text: {_response_text(reply)}"]
                file.insert(file.last_line(node), indent, lines)
                self._responses.add(action)
        return action in self._responses

    def _sections(self, key: str) -> list[tuple[YamlFile, Any]]:
        return [(file, node) for file in self.yaml.values() for node in file.sections(key)]

    def add_value(self, listed: ListedValue, language: str) -> bool:
        if (listed.entity, listed.value) not in self._listed:
            self._insert("lookup", listed.entity, language, Typed(listed.value))
        for synonym in listed.synonyms:
            self._insert("synonym", listed.value, language, Typed(synonym))
        return True

    def _declare(self, key: str, names: Iterable[str], known: Container[str]) -> None:
        if not (missing := [name for name in dict.fromkeys(names) if name not in known]):
            return
        if lists := [(file, node) for file, node in self._sections(key) if node.id == "sequence"]:
            for name in missing:
                lists[0][0].append(lists[0][1], [scalar(name)])
        else:
            self.warn(f"Add to the {key} in your domain", *missing)

    def edited_files(self) -> Bundle:
        blocks = [block for found in self._blocks.values() for block in found]
        files = {tag: block.file for block in blocks for tag in self._languages.get(block, ())}
        for (kind, name, language), examples in self._new.items():
            file = files.get(language) or blocks[-1].file
            tag = language if language in self._tagged else ""
            file.append(file.sections("nlu")[-1], new_block(kind, name, tag, examples))
        for block in blocks:
            if block.lines and not block.size:
                block.file.remove(block.file.lines_of(block.node))
        self._regroup()
        groups = map(group_of, [*self._created, *self._regrouped])
        self._declare("intents", groups, self._listed_intents())
        entries = [entry for _, node in self._sections("entities") for entry in items(node)]
        listed = {text_in(pairs(entry)[0][0] if pairs(entry) else entry) for entry in entries}
        self._declare("entities", self._entities, self.entities | listed)
        if self._created:
            self.warn(f"No rule or story answers {quoted(self._created)} yet.")
        edited = {name: file.text() for name, file in self.yaml.items() if file.is_edited}
        for name, text in edited.items():
            if text.isascii() and "\\u" in text.lower() and b"\\u" not in self.files[name].lower():
                edited[name] = f"{NO_EXPANSION}{self.yaml[name].newline}{text}"
        return self.files | {name: text.encode() for name, text in edited.items()}


def _changes_group(old: str, new: str) -> bool:
    """Return whether a new name takes an intent into or out of a retrieval group."""
    return "/" in old + new and not ("/" in old and group_of(old) == group_of(new))


def _response_text(reply: str) -> str:
    return scalar(escape_braces(plain(reply)))
