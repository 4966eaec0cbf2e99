"""Regenerate synonyms.json from WordNet 3.0.

    python assets/build_synonyms.py /usr/share/wordnet

The folder holds WordNet's database files, such as Debian's wordnet-base and wordnet-sense-index.
"""

import json
import shutil
import sys
import tempfile
from functools import cache
from pathlib import Path
from typing import Any

import nltk
from nltk.corpus.reader.wordnet import WordNetCorpusReader

PARTS_OF_SPEECH = "nvar"
SENSES_OF_WORD = 2
SENSES_OF_SYNONYM = 4
LEXICOGRAPHER_FILES = 45


class LocalWordNet(WordNetCorpusReader):  # type: ignore[misc]
    def map_wn(self, version: str = "wordnet") -> None:
        """Skip the mapping to other WordNet versions, which needs a download."""


@cache
def senses(wordnet: Any, word: str, part: str) -> dict[Any, int]:
    """Return each sense of the word, the most usual first, with its uses in WordNet's corpus."""
    return {lemma.synset(): lemma.count() for lemma in wordnet.lemmas(word, part)}


def is_plain(word: str) -> bool:
    return word.isascii() and word.isalpha() and word.islower() and len(word) > 2


def synonyms(wordnet: Any, word: str, part: str) -> list[list[str]]:
    """Return, for each usual sense of the word, the other words that often have that sense."""
    return [
        [
            other
            for other in sense.lemma_names()
            if other != word
            and is_plain(other)
            and sense in list(senses(wordnet, other, part))[:SENSES_OF_SYNONYM]
            and any(senses(wordnet, other, part).values())
        ]
        for sense in list(senses(wordnet, word, part))[:SENSES_OF_WORD]
    ]


def build(wordnet: Any) -> dict[str, dict[str, list[list[str]]]]:
    """Return the synonyms by word, part of speech (the most usual first) and sense."""
    table = {}
    for word in sorted(set(filter(is_plain, wordnet.all_lemma_names()))):
        known = {part: found for part in PARTS_OF_SPEECH if (found := senses(wordnet, word, part))}
        uses = {part: sum(found.values()) for part, found in known.items()}
        if any(uses.values()):
            parts = sorted(uses, key=lambda part: -uses[part])
            entry = {part: synonyms(wordnet, word, part) for part in parts}
            if any(map(any, entry.values())):
                table[word] = entry
    return table


def main(source: str) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = shutil.copytree(source, Path(scratch, "wordnet"))
        # nltk insists on this file, but the names in it are never used here.
        names = (f"{n:02}\tfile{n}\t0\n" for n in range(LEXICOGRAPHER_FILES))
        (folder / "lexnames").write_text("".join(names))
        nltk.data.path.append(str(folder))
        table = build(LocalWordNet(str(folder), None))
    target = Path(__file__).with_name("synonyms.json")
    target.write_text(json.dumps(table, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main(sys.argv[1])
