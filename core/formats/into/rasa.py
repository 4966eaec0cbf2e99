"""Edit a Rasa file or project."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Collection, Container, Iterable
from contextlib import suppress
from functools import cached_property
from typing import Any

from ...errors import TenshotError
from ...examples.entities import ListedValue, Marked, split_role, without_roles
from ...examples.example import OUT_OF_SCOPE
from ..bundle import Bundle
from ..documents import parse_yaml
from ..platforms import rasa
from ..platforms.parts import file_text, name_as_read
from ..platforms.rasa_markup import ENTITY, from_rasa_markup, to_rasa_markup
from ..platforms.rasa_replies import FALLBACK, escape_braces, unescape_braces
from ..platforms.rules import replace_controls
from ..reading import Reading
from .bot import Bot, BotExample, text_as_read
from .notes import Notes, quote, quote_all
from .rasa_blocks import ExampleBlock, RawExample, blocks_in, language_lines, new_block
from .rasa_names import Mention, group_of, mentions_in
from .yaml_file import YamlFile, child, is_blank, items, pairs, text_in, to_scalar

NO_EXPANSION = "# Keep these “quotes”: Rasa expands backslash escapes in a pure ASCII file."


class Rasa(Bot):
    rules = rasa.RULES

    def __init__(self, files: Bundle, reading: Reading, notes: Notes) -> None:
        super().__init__(files, reading, notes)
        self.yaml: dict[str, YamlFile] = {}
        for name in files:
            if len(files) == 1 or name.lower().endswith((".yml", ".yaml")):
                with suppress(TenshotError):  # such a file is searched as plain text
                    parse_yaml(text := file_text(files, name, reading), name, lambda _: None)
                    self.yaml[name] = YamlFile(text)
        # Blocks go by their kind and name, and new ones by their language too.
        self._blocks: dict[tuple[str, str], list[ExampleBlock]] = defaultdict(list)
        self._new_blocks: dict[tuple[str, str, str], list[RawExample]] = defaultdict(list)
        self._block_languages: dict[ExampleBlock, set[str]] = defaultdict(set)
        self._mentions: dict[str, list[Mention]] = defaultdict(list)
        self._new_intents: list[str] = []
        # By new name: the old one, and its mentions that wait until every group's size is known.
        self._regrouped: dict[str, tuple[str, list[Mention]]] = {}
        self._replies = dict(reading.replies)  # kept up with renames and edits
        sections = self._sections("responses")
        self._responses = {text_in(key) for _, section in sections for key, _ in pairs(section)}
        self._listed_values = {(listed.entity, listed.value) for listed in reading.values}
        self._marked_entities: dict[str, None] = {}  # in the examples that were written
        self._load_blocks_and_mentions()
        # These are named by examples themselves, rather than by a config file.
        self._metadata_languages = {example.place.language for example in self.examples} - {""}

    def _load_blocks_and_mentions(self) -> None:
        languages: dict[tuple[str, str], deque[str]] = defaultdict(deque)  # as the reader found
        for row, language in zip(self.reading.rows, self.reading.languages, strict=True):
            languages[row].append(language)
        test_files = rasa.find_test_files(self.files)
        for name, file in self.yaml.items():
            for intent, mention in mentions_in(file, with_examples=name in test_files):
                self._mentions[intent].append(mention)
            for block in () if name in test_files else blocks_in(file):
                if block.kind == "intent":
                    is_fallback = block.name == FALLBACK
                    block.name = OUT_OF_SCOPE if is_fallback else name_as_read(block.name)
                self._blocks[block.kind, block.name].append(block)
                for line in block.lines if block.kind == "intent" else ():
                    text = text_as_read(from_rasa_markup(line.raw.text).text)
                    queue = languages[text, block.name]
                    language = queue[0] if queue else line.language
                    self.examples.append(BotExample(text, block.name, language, line, bool(queue)))
                    self._block_languages[block].add(language)
                    queue.rotate(-1)

    def intent_names(self) -> Collection[str]:
        in_blocks = [name for kind, name in self._blocks if kind == "intent"]
        in_examples = [intent for _, intent in self.reading.examples]
        return [*in_blocks, *in_examples, *self._listed_intents()]

    def _listed_intents(self) -> list[str]:
        """Return the names in the domain's list of intents, after the edits so far."""
        return [name for name, found in self._mentions.items() if any(m.entry for m in found)]

    def add_intent(self, intent: str) -> None:
        self._new_intents.append(intent)

    def rename_intent(self, old: str, new: str) -> None:
        self._blocks["intent", new] = self._blocks.pop(("intent", old), [])
        for block in self._blocks["intent", new]:
            block.file.replace(child(block.node, "intent"), to_scalar(new))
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
        self._note_other_uses(old, new)

    def _redirect(self, mention: Mention, name: str) -> None:
        mention.rename(name)
        self._mentions[name].append(mention)

    def _regroup(self) -> None:
        """Let rules, which name only a group, follow an intent into a group that it is alone in."""
        names = {name for (kind, name), found in self._blocks.items() if kind == "intent" and found}
        sizes = Counter(map(group_of, {*names, *self._new_intents}))
        for new, (old, waiting) in self._regrouped.items():
            group = group_of(new)
            is_alone = "/" not in old and sizes[group] == 1 and not self._mentions[group]
            if is_alone or group == old:
                for mention in waiting:
                    self._redirect(mention, group)
            else:  # its rules stay idle, unless another intent has taken its old name
                self._unlist(old, waiting, group if old in names else None)
                self.notes.add(
                    f"Check that a rule answers {quote(group)}, which now stands for", new
                )
            if "/" in new and not self.add_response(f"utter_{new}", self._replies[new]):
                self.notes.add("Rasa needs a response with each of these names", f"utter_{new}")

    def delete_intent(self, intent: str, merged_into: str | None) -> bool:
        if any(block.size for block in self._blocks["intent", intent]):
            self.notes.add(f"{quote(intent)} stays, as its examples are in an unusual form.")
            return False
        if not (merged_into and "/" in merged_into and _changes_group(intent, merged_into)):
            self._unlist(intent, self._mentions.pop(intent, []), merged_into)
        elif group_of(merged_into) != intent:  # its rules must not answer the whole of that group
            self._unlist(intent, self._mentions.pop(intent, []), None)
        self._note_other_uses(intent, merged_into)
        return True

    def _unlist(self, intent: str, found: list[Mention], target: str | None) -> None:
        """Point the intent's uses to `target`, and take it out of the domain if none is left."""
        uses = [m for m in found if not (m.entry or m.is_response)]
        for mention in uses if target else ():
            mention.rename(target or "")
        if uses and target:
            self.notes.add(
                f"The rules and stories of {quote(intent)} now name {quote(target)}. "
                "Rasa will not train if they contradict its own, so run “rasa data validate”."
            )
        elif uses:
            files = [name for name, file in self.yaml.items() if any(m.file is file for m in uses)]
            self.notes.add(
                f"{quote(intent)} is still named in {quote_all(files)}; remove it there."
            )
            self._mentions[intent] += found
            return
        for mention in found:
            if mention.entry and not mention.file.remove_item(mention.entry):
                self.notes.add(f"{quote(intent)} is still listed in the domain; remove it there.")

    def _note_other_uses(self, old: str, new: str | None) -> None:
        word = re.compile(rb"(?<![\w-])" + re.escape(old.encode()) + rb"(?![\w-])")
        if others := [n for n in self.files if n not in self.yaml and word.search(self.files[n])]:
            self.notes.add(f"{quote(old)} also occurs in {quote_all(others)}; check it there.")
        if not any(file.sections("intents") for file in self.yaml.values()):
            task = "The domain is not in this file. There, and in any other rules or stories,"
            self.notes.add(f"{task} {'replace' if new else 'remove'} these old names", old)
        else:
            self.notes.add(
                "If your custom actions’ code names a changed intent, change it there too."
            )

    def add_example(self, marked: Marked, intent: str, language: str) -> None:
        self._insert("intent", intent, language, RawExample(self._markup(marked, "")))

    def change_example(self, example: BotExample, marked: Marked | None, intent: str) -> None:
        block, line_numbers, raw, _ = example.place
        if marked:
            raw = raw._replace(text=self._markup(marked, raw.text))
        self.remove_example(example)
        if intent == example.intent and (block.is_list or not raw.needs_list):
            block.insert(raw, line_numbers[-1])
        else:
            self._insert("intent", intent, example.language, raw)

    def remove_example(self, example: BotExample) -> None:
        example.place.block.remove(example.place)

    def _markup(self, marked: Marked, old: str) -> str:
        """Return an example's markup. A span that was in `old` keeps its group and its role."""
        self._marked_entities |= {split_role(span.entity)[0]: None for span in marked.spans}
        markup = to_rasa_markup(marked)
        if not (kept := {from_rasa_markup(found[0]): found[0] for found in ENTITY.finditer(old)}):
            return markup
        kept = {without_roles(span): text for span, text in kept.items()} | kept
        return ENTITY.sub(lambda found: kept.get(from_rasa_markup(found[0]), found[0]), markup)

    def _insert(self, kind: str, name: str, language: str, raw: RawExample) -> None:
        """Add a line to the last block of this kind and name that can take it, or to a new one."""
        is_in_metadata = language in self._metadata_languages
        for block in reversed(self._blocks[kind, name]):
            tagged = raw
            if is_in_metadata and language != block.language and not raw.other_keys:
                tagged = raw._replace(other_keys=language_lines(language))
            fits = is_in_metadata or language in self._block_languages.get(block, [language])
            if block.lines and fits and (block.is_list or not tagged.needs_list):
                block.insert(tagged)
                return
        self._new_blocks[kind, name, language].append(raw)

    def set_reply(self, intent: str, old: str, new: str) -> bool:
        if not old:
            is_used = intent in self._new_intents or "/" in intent  # or else its rule names another
            is_new = f"utter_{intent}" not in self._responses
            return is_used and is_new and self.add_response(f"utter_{intent}", new)
        same = self._variations[old]
        if len(same) != 1 or list(self.reading.replies.values()).count(old) > 1:
            return False  # other intents would change with it
        same[0][0].replace(same[0][1], _response_text(new))
        self._replies[intent] = new
        return True

    @cached_property
    def _variations(self) -> dict[str, list[tuple[YamlFile, Any]]]:
        """The file and node of every response's text, by what it says."""
        places = defaultdict(list)
        for file, section in self._sections("responses"):
            for _, variations in pairs(section):
                for node in (child(variation, "text") for variation in items(variations)):
                    places[unescape_braces(text_in(node))].append((file, node))
        return places

    def add_response(self, action: str, reply: str) -> bool:
        """Add a response unless its name is taken, and return whether that name is there now."""
        for file, node in self._sections("responses"):
            is_extensible = is_blank(node) or (pairs(node) and not node.flow_style)
            if reply and is_extensible and action not in self._responses:
                indent = "  " if is_blank(node) else file.indent(pairs(node)[0][0].start_mark.line)
                lines = [f"{to_scalar(action)}:", f"- text: {_response_text(reply)}"]
                file.insert(file.last_line(node), indent, lines)
                self._responses.add(action)
        return action in self._responses

    def _sections(self, key: str) -> list[tuple[YamlFile, Any]]:
        return [(file, node) for file in self.yaml.values() for node in file.sections(key)]

    def add_value(self, listed: ListedValue, language: str) -> bool:
        """Add a new value's forms to a lookup, which finds them, and its synonyms to their block."""
        if (listed.entity, listed.value) not in self._listed_values:
            for form in (listed.value, *listed.synonyms):
                self._insert("lookup", listed.entity, language, RawExample(form))
        for synonym in listed.synonyms:
            self._insert("synonym", listed.value, language, RawExample(synonym))
        return True

    def add_pattern(self, entity: str, pattern: str) -> None:
        self._insert("regex", entity, "", RawExample(pattern))

    def _declare(self, key: str, names: Iterable[str], known: Container[str]) -> None:
        """Add the names that are not `known` to one of the domain's lists."""
        missing = [name for name in dict.fromkeys(names) if name not in known]
        for file, node in self._sections(key):
            if node.id == "sequence":
                for name in missing:
                    file.append(node, [to_scalar(name)])
                return
        self.notes.add(f"Add to the {key} in your domain", *missing)

    def finish_edits(self) -> None:
        self._regroup()
        groups = map(group_of, [*self._new_intents, *self._regrouped])
        self._declare("intents", groups, self._listed_intents())
        entries = [entry for _, node in self._sections("entities") for entry in items(node)]
        listed = {text_in(pairs(entry)[0][0] if pairs(entry) else entry) for entry in entries}
        self._declare("entities", self._marked_entities, self.entities | listed)
        self.notes.add("No rule or story answers these yet", *self._new_intents)

    def edited_files(self) -> Bundle:
        blocks = [block for found in self._blocks.values() for block in found]
        files = {tag: block.file for block in blocks for tag in self._block_languages[block]}
        for kind, name, language in sorted(self._new_blocks, key=lambda key: key[0] != "intent"):
            last_file = blocks[-1].file if blocks else self._sections("nlu")[-1][0]
            file = files.get(language, last_file)
            tag = language if language in self._metadata_languages else ""
            lines = new_block(kind, name, tag, self._new_blocks[kind, name, language])
            file.append(file.sections("nlu")[-1], lines)
        for block in blocks:
            if block.lines and not block.size:
                block.file.remove(block.file.lines_of(block.node))
        edited = {name: file.text() for name, file in self.yaml.items() if file.is_edited}
        for name, text in edited.items():
            if text.isascii() and "\\u" in text.lower() and b"\\u" not in self.files[name].lower():
                edited[name] = f"{NO_EXPANSION}{self.yaml[name].newline}{text}"
        return self.files | {name: text.encode() for name, text in edited.items()}


def _changes_group(old: str, new: str) -> bool:
    """Return whether a new name takes an intent into or out of a retrieval group."""
    return "/" in old + new and not ("/" in old and group_of(old) == group_of(new))


def _response_text(reply: str) -> str:
    return to_scalar(escape_braces(replace_controls(reply)))
