"""Edit a Rasa file or project."""

import re
from collections import defaultdict, deque
from collections.abc import Collection, Iterable
from contextlib import suppress
from functools import cached_property

from ...errors import TenshotError
from ...examples.entities import ListedValue, Marked
from ...examples.example import OUT_OF_SCOPE
from ..bundle import Bundle
from ..documents import parse_yaml
from ..platforms import rasa
from ..platforms.parts import file_text
from ..platforms.rasa_markup import ENTITY, read_markup, write_markup
from ..platforms.rasa_replies import FALLBACK
from ..reading import Reading
from .bot import Bot, BotItem, as_read, name_as_read, quoted
from .rasa_blocks import ExampleBlock, ExampleLine, Typed, blocks_in, language_lines, new_block
from .rasa_names import Mention, mentions
from .yaml_file import YamlFile, child, items, pairs, scalar, text_in


class Rasa(Bot):
    rules, spans_hold_values = rasa.RULES, True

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
        listed = [name for name, found in self._mentions.items() if any(m.entry for m in found)]
        return [*in_blocks, *(intent for _, intent in self.reading.examples), *listed]

    def create(self, intent: str) -> None:
        self._created.append(intent)
        self._declare("intents", [intent.partition("/")[0]])

    def rename(self, old: str, new: str) -> None:
        self._blocks["intent", new] = self._blocks.pop(("intent", old), [])
        for block in self._blocks["intent", new]:
            block.file.replace(child(block.node, "intent"), scalar(new))
        for mention in self._mentions[old]:
            mention.rename(new)
        self._name_the_rest(old, new)

    def retire(self, intent: str, heir: str | None) -> bool:
        if any(block.size for block in self._blocks["intent", intent]):
            self.warn(f"{quoted([intent])} stays, as its examples are in an unusual form.")
            return False
        uses = [one for one in self._mentions[intent] if not one.entry and one.before != "utter_"]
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
        for mention in self._mentions[intent] if heir or not uses else ():
            if mention.entry and not mention.file.remove_item(mention.entry):
                self.warn(f"{quoted([intent])} is still listed in the domain; remove it there.")
        self._name_the_rest(intent, heir)
        return True

    def _name_the_rest(self, old: str, new: str | None) -> None:
        word = re.compile(rb"(?<![\w-])" + re.escape(old.encode()) + rb"(?![\w-])")
        if others := [
            n for n, data in self.files.items() if n not in self.yaml and word.search(data)
        ]:
            self.warn(f"{quoted([old])} also occurs in {quoted(others)}; check it there.")
        if not any(file.sections("intents") for file in self.yaml.values()):
            task = "The domain is not in this file. There, and in any other rules or stories,"
            self.warn(f"{task} {'replace' if new else 'remove'} these old names", old)
        elif new and "/" in old + new and old.partition("/")[0] != new.partition("/")[0]:
            self.warn(f"{quoted([old])} changed its retrieval group; check the domain and rules.")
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
        """A span that was there keeps its markup, and so its role and group."""
        kept = {read_markup(found[0]): found[0] for found in ENTITY.finditer(old)}
        self._entities |= dict.fromkeys(span.entity for span in marked.spans)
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
        responses = [(f, node) for f in self.yaml.values() for node in f.sections("responses")]
        named = [(f, key.value, value) for f, node in responses for key, value in pairs(node)]
        if old:
            texts = [(f, child(one, "text")) for f, _, value in named for one in items(value)]
            same = [(file, node) for file, node in texts if text_in(node) == old]
            if len(same) != 1 or list(self.reading.replies.values()).count(old) > 1:
                return False  # other intents would change with it
            same[0][0].replace(same[0][1], scalar(new))
            return True
        action, is_answered = f"utter_{intent}", intent not in self._created and "/" not in intent
        if is_answered or action in {key for _, key, _ in named}:
            return False
        for file, node in responses:
            if pairs(node) and not node.flow_style:
                indent = file.indent(pairs(node)[0][0].start_mark.line)
                lines = [f"{scalar(action)}:", f"- text: {scalar(new)}"]
                file.insert(file.last_line(node), indent, lines)
                return True
        return False

    def add_value(self, listed: ListedValue, language: str) -> bool:
        if listed[:2] not in {one[:2] for one in self.reading.values}:
            self._insert("lookup", listed.entity, language, Typed(listed.value))
        for synonym in listed.synonyms:
            self._insert("synonym", listed.value, language, Typed(synonym))
        return True

    def _declare(self, key: str, names: Iterable[str]) -> None:
        lists = [(f, node) for f in self.yaml.values() for node in f.sections(key)]
        entries = [one for _, node in lists for one in items(node)]
        known = {text_in(pairs(one)[0][0] if pairs(one) else one) for one in entries}
        if not (missing := [name for name in names if name not in known]):
            return
        if lists := [(file, node) for file, node in lists if node.id == "sequence"]:
            for name in missing:
                lists[0][0].append(lists[0][1], [scalar(name)])
        else:
            self.warn(f"Add to the {key} in your domain", *missing)

    def edited_files(self) -> Bundle:
        blocks = [block for found in self._blocks.values() for block in found]
        for (kind, name, language), examples in self._new.items():
            own = [block for block in blocks if language in self._languages.get(block, ())]
            file = (own or blocks)[-1].file
            tag = language if language in self._tagged else ""
            file.append(file.sections("nlu")[-1], new_block(kind, name, tag, examples))
        for block in blocks:
            if block.lines and not block.size:
                block.file.remove(block.file.lines_of(block.node))
        self._declare("entities", [name for name in self._entities if name not in self.entities])
        if self._created:
            self.warn(f"No rule or story answers {quoted(self._created)} yet.")
        return self.files | {n: f.text().encode() for n, f in self.yaml.items() if f.is_edited}
